"""`gh api` and `glab api`: a request that changes something has the class of what it changes."""

import re

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.findings import Use
from handrail.model.effects import UNKNOWN

_BY_PATH = {
    r"/(pulls|merge_requests)/?$": "pr_create",
    r"/(pulls|merge_requests)/.": "pr_publish",
    r"/(issues|labels|milestones|projects/\d+/columns)(/|$)": "tracker_write",
    r"/(git/refs|contents|merges|merge-upstream|releases|repository/\w+)(/|$)": "git_push",
}
_BY_MUTATION = {
    r"\bcreatePullRequest\b|\bmergeRequestCreate\b": "pr_create",
    r"\b(?!create)[a-z]+(PullRequest|ReviewThread)\w*\s*\(": "pr_publish",
    r"\bmergeRequest(?!Create)\w+\s*\(": "pr_publish",
    r"\b[a-z]+(Issue|Comment|Label|ProjectV2|Note|Assignee)\w*\s*\(": "tracker_write",
    r"\b((create|update|delete)Refs?|createCommitOnBranch|mergeBranch)\b": "git_push",
}


def api(use: Use) -> None:
    parsed, found = use.parsed, use.found
    path = "/" + re.split("[?#]", "".join(parsed.arguments[:1]))[0]
    if "://" in path:
        roles.url(use, path[1:])
    fields = parsed.values("--field", "--raw-field")
    method = parsed.value("--method") or ("POST" if fields or parsed.has("--input") else "GET")
    if path.rstrip("/").endswith("/graphql"):
        query = "".join(field for field in fields if field.startswith("query="))
        if parsed.has("--input") or query.startswith(("query=@", f"query={UNKNOWN}")):
            found.possible.update(_BY_MUTATION.values())
        elif re.search(r"\bmutation\b", query):
            found.classes.update(c for names, c in _BY_MUTATION.items() if re.search(names, query))
    elif method not in ("GET", "HEAD"):
        named = next((c for pattern, c in _BY_PATH.items() if re.search(pattern, path)), None)
        if named:
            (found.possible if UNKNOWN in method else found.classes).add(named)
        elif UNKNOWN in path:
            found.possible.update(_BY_PATH.values())


def project(use: Use, text: str) -> None:
    """`[HOST/]OWNER/REPO`, or a URL."""
    if "://" in text or "@" in text:
        roles.repository(use, text)
    elif named := re.match(r"([^/]+\.(?:[A-Za-z][^/]*|\d+\.\d+\.\d+(?::\d+)?))/[^/]+/", text):
        use.host(named[1], 443)
