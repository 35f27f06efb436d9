package handrail.facts_test

import data.testdata.fixtures

run(text, extras) := fixtures.conditional([fixtures.command(text, extras)], {})

test_no_branch_matches_no_glob if run("git commit", {"facts": {"branch": ""}}) == "allow"

test_mode if {
	fixtures.conditional([fixtures.command("make", {})], {}) == "allow"
	fixtures.conditional([fixtures.command("make", {})], {"mode": "plan"}) == "deny"
}

test_option if {
	run("uv run x", {}) == "deny"
	run("uv run --frozen x", {}) == "allow"
	run("uv run \ufffd", {"options": ["\ufffd"]}) == "ask"
}

test_cwd if {
	run("npm test", {}) == "deny"
	run("npm test", {"cwd": "/home/dev/project/packages/a"}) == "allow"
	fixtures.conditional([object.remove(fixtures.command("npm test", {}), ["cwd"])], {}) == "ask"
}

test_matches_a_command if {
	run("aws ec2 describe-images", {}) == "allow"
	fixtures.conditional_verdict([fixtures.command("aws ec2 terminate", {})], {}).source == "workspace"
	fixtures.conditional_verdict([fixtures.command("aws ec2 \ufffd", {})], {}).source == "default"
}

test_a_program_in_an_unknown_folder_may_match if {
	in_folder := fixtures.command("\ufffd/aws ec2 describe-x", {"programs": ["aws", "\ufffd/aws"]})
	fixtures.conditional_verdict([in_folder], {}).source == "default"
}

test_matches_a_path if {
	fixtures.conditional([fixtures.path("write", "docs/a.md")], {}) == "allow"
	fixtures.conditional([fixtures.path("write", "docs/a.py")], {}) == "deny"
	fixtures.conditional([fixtures.unknown("write")], {}) == "ask"
}

test_matches_a_host if {
	fixtures.conditional([fixtures.host("api.example.com", {"port": 443})], {}) == "allow"
	fixtures.conditional([fixtures.host("api.example.com", {"port": 80})], {}) == "deny"
	fixtures.conditional([fixtures.host("www.example.com", {"port": 443})], {}) == "deny"
	fixtures.conditional([fixtures.host("api.example.com", {"port": null})], {}) == "ask"
	fixtures.conditional([fixtures.host(null, {})], {}) == "ask"
}

call(name, facts) := fixtures.conditional([object.union(fixtures.tool(name), {"facts": facts})], {})

test_matches_a_tool if call("hub_delete", {"args": {"owner": "acme"}}) == "ask"

test_arg if {
	call("hub_list", {"args": {"owner": "acme"}}) == "allow"
	call("hub_list", {"args": {"owner": "rival"}}) == "deny"
	call("hub_list", {"args": {}}) == "deny"
	call("hub_list", {}) == "ask"
}

test_worktree if {
	fixtures.conditional([fixtures.path("write", "/home/dev/other/a")], {}) == "deny"
	fixtures.conditional([fixtures.path_with("write", "/home/dev/other/a", {"worktree": true})], {}) == "allow"
}

test_used_in_the_session if {
	host := fixtures.host("example.org", {})
	fixtures.conditional([host], {}) == "allow"
	fixtures.conditional_verdict([host], {"used": ["secret_access"]}).source == "workspace"
	fixtures.conditional_verdict([host], {"used": null}).source == "default"
}

test_used_earlier_in_the_action if {
	[secret, host] := [fixtures.path("read", ".env"), fixtures.host("example.org", {})]
	fixtures.conditional([secret, host], {}) == "ask"
	fixtures.conditional([host, secret], {}) == "allow"
}

test_a_presumed_effect_may_have_been_used if {
	secret := fixtures.path_with("read", ".env", {"presumed": true})
	verdict := fixtures.conditional_verdict([secret, fixtures.host("example.org", {})], {})
	[verdict.decision, verdict.effects[1].source] == ["ask", "default"]
}

test_used_by_the_same_command if {
	host := fixtures.host("example.org", {"cause": 0})
	secret := fixtures.path_with("read", ".env", {"cause": 0})
	fixtures.conditional([fixtures.command("curl", {}), host, secret], {}) == "ask"
}

test_an_effect_is_not_its_own_earlier_use if {
	fixtures.conditional([fixtures.action("pr_create")], {}) == "ask"
	fixtures.conditional([fixtures.action("pr_create"), fixtures.action("pr_create")], {}) == "deny"
}

test_a_possible_use_is_unknown if {
	verdict := fixtures.conditional_verdict([fixtures.unknown("read"), fixtures.host("example.org", {})], {})
	[verdict.decision, verdict.source] == ["ask", "default"]
}
