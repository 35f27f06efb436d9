"""JSON Lines in, one verdict a line out."""

import codecs
import json
from collections.abc import Iterable, Iterator, Mapping

from handrail.model.errors import InputError
from handrail.model.request import Request
from handrail.model.verdict import Verdict
from handrail.opa.judge import Judge


def decide_lines(
    judge: Judge, lines: Iterable[bytes], defaults: Mapping[str, object], *, explain: bool = False
) -> Iterator[Verdict]:
    """Each is answered before the next is read. A bad line is denied, so that order is kept."""
    for number, line in enumerate(lines, start=1):
        if not line.removeprefix(codecs.BOM_UTF8).strip():
            continue
        try:
            value = json.loads(line.decode("utf-8-sig"), object_pairs_hook=_without_repeats)
            request = Request.parse({**defaults, **value} if isinstance(value, dict) else value)
        except (ValueError, RecursionError, InputError) as error:
            yield Verdict.refusal(f"line {number}: {error}", "send one JSON request a line")
        else:
            yield judge.decide(request, explain=explain)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise InputError("a key is repeated")
    return value
