"""The script by which installed hooks reach this user's Handrail.

Settings are shared with the team, so they hold no path of this machine. They name this script,
and failing that `handrail` on PATH, which writes it.
"""

import shlex
import sys
from pathlib import Path

from handrail.enforce import relay
from handrail.model.documents import write_atomically

_FROM_HOME = ".local/state/handrail/launch"
"""Not by XDG_STATE_HOME, which an agent that is started from a desktop may not have."""

FIND = f'handrail=~/{_FROM_HOME}; [ -x "$handrail" ] || handrail=handrail; "$handrail"'
"""Shell text that stands for the program in a hook."""

# The relay is imported rather than run, so that its compiled form is kept.
_SCRIPT = """#!/bin/sh
# Written by `handrail install`. Hooks run it in place of `handrail`.
python={python}
folder={folder}
[ -x "$python" ] && [ -f "$folder/relay.py" ] || exec handrail "$@"
[ "$1" = hook ] && [ "$2" != --stop ] || exec "$python" -E -P -m handrail "$@"
exec "$python" -I -S -c 'import sys
sys.path.append(sys.argv[1])
import relay
relay.main(sys.argv[3:])
relay.posix._exit(0)' "$folder" "$@"
"""


def launcher_path() -> Path:
    return Path.home() / _FROM_HOME


def launcher_is_current() -> bool:
    path = launcher_path()
    return (
        path.is_file() and path.read_bytes() == _script() and path.stat().st_mode & 0o777 == 0o700
    )


def write_launcher() -> None:
    if launcher_is_current():
        return
    path = launcher_path()
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.parent.chmod(0o700)
    write_atomically(path, _script())
    path.chmod(0o700)


def _script() -> bytes:
    folder = str(Path(relay.__file__).parent)
    script = _SCRIPT.format(python=shlex.quote(sys.executable), folder=shlex.quote(folder))
    return script.encode(errors="surrogateescape")
