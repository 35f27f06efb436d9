"""Seeded policies and requests of any size, shaped like those that teams write."""

import random

_AREAS = ["billing", "search", "accounts", "catalog", "mobile", "reports"]
_AGENTS = ["reviewer", "builder", "releaser", "scout"]
_SPACES = ["staging", "release"]

# A rule, and a request that it matches. Few programs and folders, so that many rules share each.
_ANCHORED = [
    ("write path ./services/{area}/module{n}/**", "write", "services/{area}/module{n}/src/a.py"),
    ("write path ./docs/page{n}.md", "write", "docs/page{n}.md"),
    ("read path ./config/{area}/site{n}/*.ini", "read", "config/{area}/site{n}/main.ini"),
    ("delete path ./build/target{n}/**", "delete", "build/target{n}/a.o"),
    ("command make target{n} *", "command", "make target{n} -j4"),
    ("command npm run task{n}:*", "command", "npm run task{n}:unit"),
    ("command git push origin topic{n}/*", "command", "git push origin topic{n}/fix"),
    ("command kubectl get pods -n team{n}", "command", "kubectl get pods -n team{n}"),
    ("network api{n}.{area}.example.com", "network", "api{n}.{area}.example.com"),
    ("tool mcp__{area}__call{n}_*", "tool", "mcp__{area}__call{n}_list"),
]
_FLOATING = [
    ("write path **/generated{n}/**", "write", "services/{area}/generated{n}/a.py"),
    ("read path **/*.ext{n}", "read", "services/{area}/data.ext{n}"),
    ("network *.zone{n}.example.com", "network", "www.zone{n}.example.com"),
    ("command * --unsafe{n}", "command", "make all --unsafe{n}"),
]
_BROAD = [
    "write path ./services/** ask",
    "write path ../** deny: outside workspace",
    "command git push * ask: external state change",
    "network * deny: domain not approved",
]


def entries(size, seed=0):
    """Each rule's scope, subject and pattern, and decision, with a request that it matches."""
    chance = random.Random(seed)
    for n in range(size - len(_BROAD)):
        rule, key, target = chance.choice(_FLOATING if n % 20 == 19 else _ANCHORED)
        names = {"area": chance.choice(_AREAS), "n": n}
        scope = chance.choices(
            ["", f"agent {chance.choice(_AGENTS)}", f"space {chance.choice(_SPACES)}"], [7, 2, 1]
        )[0]
        decision = chance.choices(["allow", "ask", "deny"], [5, 2, 3])[0]
        yield scope, rule.format(**names), decision, {key: target.format(**names)}


def policy_text(size, seed=0):
    """`size` rules over every subject and three kinds of scope; 5% start with a wildcard."""
    scopes = {"": list(_BROAD)}
    for scope, rule, decision, _ in entries(size, seed):
        scopes.setdefault(scope, []).append(f"{rule} {decision}")
    blocks = [
        "\n".join([f"{scope} {{", *rules, "}"] if scope else rules)
        for scope, rules in scopes.items()
    ]
    return "\n".join(blocks) + "\n"


def requests(size, count, seed=0):
    """Requests for `policy_text(size, seed)`, each aimed at one of its rules."""
    chance = random.Random(seed + 1)
    aims = [request for *_, request in entries(size, seed)]
    return [
        {**chance.choice(aims), "agent": chance.choice(_AGENTS), "space": chance.choice(_SPACES)}
        for _ in range(count)
    ]
