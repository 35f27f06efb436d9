"""A Codex `.rules` file."""

import ast
import itertools
import math
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from handrail.language.words import MAX_ALTERNATIVES
from handrail.model.errors import InputError
from handrail.model.vocabulary import Decision, Subject
from handrail.onboarding.drafts import Draft
from handrail.onboarding.importers.entries import SourceExample, SourceRule
from handrail.onboarding.importers.starlark import (
    ComputedStatement,
    Constant,
    StarlarkCall,
    read_calls,
)
from handrail.patterns.glob import WILD

_PARAMETERS = {
    "prefix_rule": ("pattern", "decision", "match", "not_match", "justification"),
    "network_rule": ("host", "protocol", "decision", "justification"),
}
_DECISIONS = {
    "allow": Decision.ALLOW,
    "prompt": Decision.ASK,
    "forbidden": Decision.DENY,
    "deny": Decision.DENY,
}


def read_codex(text: str, path: Path) -> list[SourceRule]:
    """Convert each statement of a rules file."""
    calls = read_calls(text, path)
    entries = [_entry(call, path) for call in calls]
    if not any(isinstance(call, ComputedStatement) and _may_restrict(call) for call in calls):
        return entries
    note = "a rule that could not be read may be stricter; spell that one out, and import again"
    return [
        replace(entry, drafts=(), note=note, examples=())
        if any(draft.decision is Decision.ALLOW for draft in entry.drafts)
        else entry
        for entry in entries
    ]


def _may_restrict(statement: ComputedStatement) -> bool:
    """Tell whether a statement could make a rule that is not plainly an allow."""
    for node in ast.walk(statement.tree):
        match node:
            case ast.Call(ast.Name(function), arguments, keywords) if function in _PARAMETERS:
                given = dict(zip(_PARAMETERS[function], arguments, strict=False))
                given |= {keyword.arg or "decision": keyword.value for keyword in keywords}
                decision = ast.unparse(given.get("decision", ast.Constant("allow")))
                if decision != "'allow'" or any(isinstance(a, ast.Starred) for a in arguments):
                    return True
            case ast.Assign(value=ast.Name(function)) if function in _PARAMETERS:
                return True
    return False


def _entry(call: StarlarkCall | ComputedStatement, path: Path) -> SourceRule:
    if isinstance(call, ComputedStatement):
        return SourceRule(ast.unparse(call.tree), note="only running it would show what it says")
    if call.function not in _PARAMETERS:
        return SourceRule(call.source, note=f"Handrail has nothing like `{call.function}`")
    try:
        given = _bound(call)
        decision, reason = _decision(given.get("decision", "allow")), given.get("justification", "")
        if not isinstance(reason, str):
            raise ValueError("`justification` must be a string")
        if call.function == "network_rule":
            return _network_rule(call.source, given, decision, reason)
        return _prefix_rule(call.source, given, decision, reason)
    except ValueError as error:  # Codex would refuse the file too
        raise InputError(f"{path}:{call.line}: {error}") from None


def _bound(call: StarlarkCall) -> dict[str, Constant]:
    names = _PARAMETERS[call.function]
    if call.keywords.keys() - set(names) or len(call.arguments) > len(names):
        raise ValueError(f"`{call.function}` takes only {', '.join(names)}")
    given = dict(zip(names, call.arguments, strict=False)) | call.keywords
    return {name: value for name, value in given.items() if value is not None}


def _decision(word: Constant) -> Decision:
    if not isinstance(word, str) or word not in _DECISIONS:
        raise ValueError("`decision` must be allow, prompt or forbidden")
    return _DECISIONS[word]


def _prefix_rule(
    source: str, given: dict[str, Constant], decision: Decision, reason: str
) -> SourceRule:
    pattern = given.get("pattern")
    if not isinstance(pattern, list) or not pattern:
        raise ValueError("`pattern` must be a list of words")
    choices = [[word] if isinstance(word, str) else _words(word, "pattern") for word in pattern]
    if math.prod(map(len, choices)) > MAX_ALTERNATIVES:
        raise ValueError(f"this pattern is over the limit of {MAX_ALTERNATIVES:,} alternatives")
    if decision is Decision.ALLOW and any(WILD in word for words in choices for word in words):
        return SourceRule(source, note="it holds a character that a policy cannot")
    prefixes = dict.fromkeys(itertools.product(*choices))
    return SourceRule(
        source,
        [Draft(Subject.COMMAND, (*prefix, WILD), decision, reason) for prefix in prefixes],
        examples=[*_examples(given, "match"), *_examples(given, "not_match")],
    )


def _network_rule(
    source: str, given: dict[str, Constant], decision: Decision, reason: str
) -> SourceRule:
    host = given.get("host")
    if not isinstance(host, str) or re.search(f"[*/{WILD}]", host):
        raise ValueError("`host` must be the name of one host")
    host = re.sub(r"^([^:]*):\d+$", r"\1", host)  # Codex drops the port too
    return SourceRule(source, [Draft(Subject.NETWORK, (host,), decision, reason)])


def _examples(given: dict[str, Constant], key: str) -> Iterator[SourceExample]:
    examples = given.get(key, [])
    if not isinstance(examples, list):
        raise ValueError(f"`{key}` must be a list of commands")
    for example in examples:
        words = shlex.split(example) if isinstance(example, str) else example
        yield SourceExample(key, tuple(_words(words, key)))


def _words(value: object, key: str) -> list[str]:
    if not isinstance(value, list) or not value or not all(isinstance(w, str) for w in value):
        raise ValueError(f"each item of `{key}` must be a string or a list of strings, not empty")
    return [str(word) for word in value]
