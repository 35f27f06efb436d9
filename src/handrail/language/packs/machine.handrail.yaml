policy: machine.handrail
cases:
  - {command: sudo systemctl stop nginx, expect: ask, source: workspace}
  - {command: doas ls, expect: ask, source: workspace}

  - {command: mkfs.ext4 /dev/sda, expect: ask, source: workspace}
  - {command: wipefs -a /dev/sdb, expect: ask, source: workspace}
  - {command: parted /dev/sda mklabel gpt, expect: ask, source: workspace}
  - {command: zfs destroy -r tank/data, expect: ask, source: workspace}
  - {command: diskutil eraseDisk APFS a disk2, expect: ask, source: workspace}
  - {command: dd if=/dev/zero of=/dev/sda, expect: ask, source: workspace}
  - {command: umount -l /data, expect: ask, source: workspace}

  - {command: shutdown -h now, expect: ask, source: workspace}
  - {command: systemctl reboot, expect: ask, source: workspace}
  - {command: systemctl disable --now sshd, expect: ask, source: workspace}
  - {command: service postgresql stop, expect: ask, source: workspace}
  - {command: systemctl --user enable shop, expect: ask, source: workspace}
  - {command: crontab -r, expect: ask, source: workspace}
  - {command: setenforce 0, expect: ask, source: workspace}
  - {command: sysctl -w kernel.randomize_va_space=0, expect: ask, source: workspace}
  - {command: history -c, expect: ask, source: workspace}

  - {command: userdel -r deploy, expect: ask, source: workspace}
  - {command: chmod -R 777 src, expect: ask, source: workspace}
  - {command: chmod u+s tool, expect: ask, source: workspace}
  - {command: chown -R nobody src, expect: ask, source: workspace}
  - {command: gpg --delete-secret-keys a, expect: ask, source: workspace}

  - {command: iptables -F, expect: ask, source: workspace}
  - {command: ufw disable, expect: ask, source: workspace}
  - {command: ip link set eth0 down, expect: ask, source: workspace}
  - {command: nc -lvp 4444, expect: ask, source: workspace}

  - {command: pkill node, expect: ask, source: workspace}
  - {command: kill -9 -1, expect: ask, source: workspace}
  - {command: kill -s KILL 1, expect: ask, source: workspace}

  - {command: apt-get purge -y openssh-server, expect: ask, source: workspace}
  - {command: brew uninstall postgresql, expect: ask, source: workspace}
  - {command: pacman -Rns vim, expect: ask, source: workspace}

  # Their harmless neighbours.
  - {command: sudo -n true, expect: allow}
  - {command: fdisk -l, expect: allow}
  - {command: mount, expect: allow}
  - {command: zfs list, expect: allow}
  - {command: diskutil list, expect: allow}
  - {command: dd if=/dev/zero of=a.img count=1, expect: allow}
  - {command: ssh-copy-id deploy@db.example.com, expect: ask}
  - {command: claude --bare -p "fix it", expect: ask}
  - {command: claude -p "fix it" --setting-sources user, expect: ask}
  - {command: "claude -p fix --settings '{\"disableAllHooks\": true}'", expect: ask}
  - {command: claude -p "fix it" --dangerously-skip-permissions, expect: ask}
  - {command: claude --permission-mode bypassPermissions -p "fix it", expect: ask}
  - {command: codex exec --disable hooks "fix it", expect: ask}
  - {command: codex exec -c features.hooks=false "fix it", expect: ask}
  - {command: codex exec --yolo "fix it", expect: ask}
  - {command: codex exec --sandbox danger-full-access "fix it", expect: ask}
  - {command: codex exec -s danger-full-access "fix it", expect: ask}
  - {command: codex exec --config=features.hooks=false "fix it", expect: ask}
  - {command: codex exec -s read-only "explain this", expect: allow}
  - {command: gemini -y -p "fix it", expect: ask}
  - {command: gemini --approval-mode yolo -p "fix it", expect: ask}
  - {command: copilot -p "fix it" --allow-all-tools, expect: ask}
  - {command: opencode run --pure "fix it", expect: ask}
  - {command: claude -p "explain this", expect: allow}
  - {command: 'claude -p "explain $FILE"', expect: allow}
  - {command: 'claude -p "$PROMPT"', expect: ask} # -p takes no value, so this word may be an option
  - {command: claude --permission-mode plan -p "explain this", expect: allow}
  - {command: codex exec --sandbox read-only "explain this", expect: allow}
  - {command: gemini -p "explain this", expect: allow}
  - {command: systemctl status nginx, expect: allow}
  - {command: crontab -l, expect: allow}
  - {command: sysctl -n hw.ncpu, expect: allow}
  - {command: journalctl -u nginx, expect: allow}
  - {command: date -d "$DAY" +%s, expect: allow}
  - {command: bazel shutdown, expect: allow}
  - {command: chmod +x run.sh, expect: allow}
  - {command: chmod 755 run.sh, expect: allow}
  - {command: chmod 600 key, expect: allow}
  - {command: nc -z localhost 80, expect: allow}
  - {command: iptables -L -n, expect: allow}
  - {command: ufw status, expect: allow}
  - {command: ip addr show, expect: allow}
  - {command: kill 4242, expect: allow}
  - {command: kill -9 $PID, expect: allow}
  - {command: kill -1 4242, expect: allow}
  - {command: kill -0 1, expect: allow}
  - {command: pgrep -a node, expect: allow}
  - {command: apt list --installed, expect: allow}
  - {command: brew list, expect: allow}
