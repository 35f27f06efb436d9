"""JSON Lines in, one verdict a line out."""

import codecs
import json
from collections.abc import Iterable, Iterator, Mapping

from handrail.model.documents import without_repeats
from handrail.model.errors import HandrailError, InputError, OpaError
from handrail.model.request import Request
from handrail.model.verdict import Verdict
from handrail.opa.judge import Judge


def decide_lines(
    judge: Judge, lines: Iterable[bytes], defaults: Mapping[str, object], *, explain: bool = False
) -> Iterator[Verdict]:
    """Answer each line before reading the next. One that fails is denied, so that order is kept.

    If OPA failed on any line, that error is raised once all have their answers.
    """
    failure = None
    for number, line in enumerate(lines, start=1):
        if not line.removeprefix(codecs.BOM_UTF8).strip():
            continue
        try:
            value = json.loads(line.decode("utf-8-sig"), object_pairs_hook=without_repeats)
            request = Request.parse({**defaults, **value} if isinstance(value, dict) else value)
        except (ValueError, RecursionError, InputError) as error:
            yield Verdict.refusal(f"line {number}: {error}", "send one JSON request a line")
            continue
        try:
            verdict = judge.decide(request, explain=explain)
        except Exception as error:
            failure = failure or (error if isinstance(error, OpaError) else None)
            why = error if isinstance(error, HandrailError) else f"it failed with {error!r}"
            verdict = Verdict.refusal(f"line {number}: {why}", "send it again, or a simpler one")
        yield verdict
    if failure:
        raise failure
