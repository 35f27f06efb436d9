"""What two patterns have in common, as patterns.

Whatever matches both is an instance of one of their unifiers. Fill a unifier's wildcards with text
that no rule mentions, and the result matches only the rules that all its instances match.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from handrail.patterns import glob
from handrail.patterns.glob import ONE_WORD, WILD

MAX_UNIFIERS = 256
MAX_LENGTH = 300

Parts = tuple[str, ...]
Meet = Callable[[str, str], Sequence[str]]


class BudgetExceeded(Exception):
    """The question has passed its budget."""


def unify(ours: Sequence[str], theirs: Sequence[str], gap: str, meet: Meet) -> list[Parts]:
    """Unify two sequences. `gap` is any number of parts, and `meet` unifies two other parts."""
    if _ends_clash(ours, theirs, gap, meet):
        return []
    if len(ours) + len(theirs) > MAX_LENGTH:
        raise BudgetExceeded
    return _Unification(ours, theirs, gap, meet).of_tails(0, 0)


def overlap(ours: Sequence[str], theirs: Sequence[str], gap: str, meet: Meet) -> bool:
    """Tell whether two sequences have a unifier. If each has a gap, only their ends can clash."""
    if gap in ours and gap in theirs:
        return not _ends_clash(ours, theirs, gap, meet)
    return bool(unify(ours, theirs, gap, meet))


def _ends_clash(ours: Sequence[str], theirs: Sequence[str], gap: str, meet: Meet) -> bool:
    """Tell whether two sequences differ before the first gap or after the last, as most do."""
    for step in (1, -1):
        for mine, other in zip(ours[::step], theirs[::step], strict=False):
            if gap in (mine, other):
                break
            if mine != other and not meet(mine, other):
                return True
    return False


class _Unification:
    """The unifiers of two sequences' tails, each worked out once."""

    def __init__(self, ours: Sequence[str], theirs: Sequence[str], gap: str, meet: Meet) -> None:
        self._ours, self._theirs, self._gap, self._meet = (*ours, None), (*theirs, None), gap, meet
        self._known: dict[tuple[int, int], list[Parts]] = {}

    def of_tails(self, i: int, j: int) -> list[Parts]:
        """Return the unifiers of ours from position `i` on, and theirs from `j` on."""
        if (found := self._known.get((i, j))) is None:
            found = self._by_first_parts(i, j)
            if len(found) > MAX_UNIFIERS:
                raise BudgetExceeded
            found = self._known[i, j] = list(dict.fromkeys(found))
        return found

    def _by_first_parts(self, i: int, j: int) -> list[Parts]:
        mine, other, gap = self._ours[i], self._theirs[j], self._gap
        rest, before = self.of_tails, self._before
        if mine == other == gap:
            return before(gap, rest(i + 1, j) + rest(i, j + 1))
        if mine == gap:
            return rest(i + 1, j) + ([] if other is None else before(other, rest(i, j + 1)))
        if other == gap:
            return rest(i, j + 1) + ([] if mine is None else before(mine, rest(i + 1, j)))
        if mine is None or other is None:
            return [()] if mine == other else []
        shared = self._meet(mine, other)
        return [parts for part in shared for parts in before(part, rest(i + 1, j + 1))]

    def _before(self, part: str, tails: list[Parts]) -> list[Parts]:
        """Put a part before each tail. Two gaps in a row are one."""
        if part != self._gap:
            return [(part, *tail) for tail in tails]
        return [tail if tail[:1] == (part,) else (part, *tail) for tail in tails]


def shortest_unifier(ours: Parts, theirs: Parts, gap: str) -> Parts | None:
    """Return the shortest sequence of globs that both match, if there is one."""
    return min(unify(ours, theirs, gap, unify_globs), key=len, default=None)


@lru_cache(maxsize=1 << 16)
def unify_globs(ours: str, theirs: str) -> Parts:
    """Return globs that together match the texts that both of these match, longest first."""
    if glob.matches(ours, theirs):
        return (theirs,)
    if glob.matches(theirs, ours):
        return (ours,)
    if WILD not in ours or WILD not in theirs:
        return ()
    if ONE_WORD in (ours, theirs) and "-" in (ours[0], theirs[0]):
        return ()
    ours, theirs = ours.replace(ONE_WORD, WILD), theirs.replace(ONE_WORD, WILD)
    head = min(ours.partition(WILD)[0], theirs.partition(WILD)[0], key=len)
    if not (ours.startswith(head) and theirs.startswith(head)):
        return ()
    found = unify(ours[len(head) :], theirs[len(head) :], WILD, lambda a, b: a if a == b else "")
    return tuple(sorted((head + "".join(chars) for chars in found), key=len, reverse=True))
