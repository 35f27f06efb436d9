"""Regions of hosts and of tools."""

from collections.abc import Iterator
from dataclasses import replace

from handrail.analysis.clauses import Clause
from handrail.analysis.regions.domain import Domain, Shelf
from handrail.analysis.regions.unify import filled, unify_globs
from handrail.analysis.targets import Example, Target, Traits
from handrail.model.request import Request
from handrail.model.vocabulary import Subject
from handrail.patterns import glob
from handrail.patterns.glob import WILD
from handrail.patterns.hosts import HostPattern, Network, parse_host

_REACHES_OUT = Traits(Subject.NETWORK, frozenset({"network_egress"}))
_ANY_HOST = f"{WILD}.example"


class Hosts(Domain[HostPattern]):
    """Two sets of hosts are disjoint, or one holds the other. So are two sets of ports."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        hosts = (clause.pattern.hosts for clause in shelf.clauses)
        self._ranges = list(dict.fromkeys(each for each in hosts if not isinstance(each, str)))

    def regions(self, clause: Clause) -> list[HostPattern]:
        return [clause.pattern]

    def meet(self, region: HostPattern, clause: Clause) -> list[HostPattern]:
        port = region.port or clause.pattern.port
        shared = (replace(each, port=port) for each in (region, clause.pattern))
        return [each for each in shared if region.contains(each) and clause.pattern.contains(each)]

    def targets(self, region: HostPattern) -> Iterator[Target]:
        if isinstance(region.hosts, str):
            yield self._named(region.hosts, region.port)
            return
        for address in self._edges(region.hosts):
            host = replace(parse_host(address), port=region.port)
            text = f"[{address}]" if ":" in address and not host.port else str(host)
            examples = [Example(Request(network=text))]
            yield Target(_REACHES_OUT, self._matched(host, address), examples.copy)

    def _named(self, name: str, port: int | None) -> Target:
        def matching(host: str) -> tuple[Clause, ...]:
            return self._matched(HostPattern(host, port), host)

        def examples() -> Iterator[Example]:
            spellings = (_ANY_HOST, name) if name == WILD else (name,)
            for host in (each for text in spellings for each in filled(text, matching)):
                if matching(host) == matching(name):
                    yield Example(Request(network=str(HostPattern(host, port))))

        return Target(_REACHES_OUT, matching(name), examples)

    def _matched(self, host: HostPattern, text: str) -> tuple[Clause, ...]:
        return tuple(each for each in self.shelf.candidates(text) if each.pattern.contains(host))

    def _edges(self, network: Network) -> list[str]:
        """The start of each stretch into which smaller ranges cut this one."""
        inner = [r for r in self._ranges if r.prefixlen > network.prefixlen and r[0] in network]
        after = [each[-1] + 1 for each in inner if each[-1] != network[-1]]
        starts = [*after, network[0], *(each[0] for each in inner)]
        return list(dict.fromkeys(map(str, starts)))


def could_be_own_tool(name: str) -> bool:
    """An agent's own tool needs no declaration, and wildcards pass over it."""
    return WILD not in name and not name.startswith("mcp__")


class Tools(Domain[str]):
    """Declarations cut these regions just as rules do."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def regions(self, clause: Clause) -> list[str]:
        return [clause.pattern.name]

    def meet(self, region: str, clause: Clause) -> tuple[str, ...]:
        return unify_globs(region, clause.pattern.name)

    def targets(self, region: str) -> Iterator[Target]:
        matched = self._matched(region)
        yield Target(
            Traits(Subject.TOOL),
            matched,
            lambda: (Example(Request(tool=name)) for name in filled(region, self._matched)),
        )
        if could_be_own_tool(region):
            exact = tuple(c for c in matched if c.pattern.name == region)
            examples = [Example(Request(tool=region), own_tool=True)]
            yield Target(Traits(Subject.TOOL, neutral=True), exact, examples.copy, minor=True)

    def _matched(self, name: str) -> tuple[Clause, ...]:
        candidates = self.shelf.candidates(name)
        return tuple(each for each in candidates if glob.matches(each.pattern.name, name))
