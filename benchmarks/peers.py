"""The benchmark's policies for two other engines: Cedar, and Rego that scans every rule.

Both are asked only which rules match, with deny over ask over allow. That is less than Handrail
works out, so the comparison leans their way.
"""

import json
import re

import cedarpy
from policies import entries

SCAN = b"""package scan

matching contains rule.decision if {
	some rule in data.rules
	rule.scope in input.scopes
	rule.kind == input.kind
	glob.match(rule.pattern, null, input.target)
}

decision := "deny" if {
	"deny" in matching
} else := "ask" if {
	"ask" in matching
} else := "allow"
"""


def _rules(size):
    for scope, rule, decision, _ in entries(size):
        kind, pattern = rule.replace(" path ", " ").split(" ", 1)
        pattern = re.sub(r"\*+", "*", pattern.removeprefix("./"))
        yield {"scope": scope, "kind": kind, "pattern": pattern, "decision": decision}


def _flat(request):
    kind = next(key for key in request if key not in ("agent", "space"))
    scopes = ["", f"agent {request['agent']}", f"space {request['space']}"]
    return {"kind": kind, "target": request[kind], "scopes": scopes}


def scan_files(size):
    return {"scan.rego": SCAN, "data.json": json.dumps({"rules": list(_rules(size))}).encode()}


scan_input = _flat


class Cedar:
    """In process, with the policies parsed once."""

    def __init__(self, size):
        self._policies = cedarpy.PolicySet.from_str("\n".join(map(self._policy, _rules(size))))

    @staticmethod
    def _policy(rule):
        effect = "permit" if rule["decision"] == "allow" else "forbid"
        scope = f'context.scopes.contains("{rule["scope"]}") && ' if rule["scope"] else ""
        return (
            f'{effect}(principal, action == Action::"{rule["kind"]}", resource) '
            f'when {{ {scope}context.target like "{rule["pattern"]}" }};'
        )

    @staticmethod
    def request(request):
        flat = _flat(request)
        return {
            "principal": 'Agent::"a"',
            "action": f'Action::"{flat["kind"]}"',
            "resource": 'Workspace::"w"',
            "context": flat,
        }

    def decide(self, request):
        result = cedarpy.is_authorized(request, self._policies, [])
        assert not result.diagnostics.errors, result.diagnostics.errors
        return result.decision
