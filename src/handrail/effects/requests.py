"""A request's effects."""

from handrail.effects.catalogue import Catalogue
from handrail.effects.ledger import Ledger
from handrail.effects.shell import walk_line
from handrail.effects.walk import EVERYTHING
from handrail.effects.world import World
from handrail.model.effects import ClassUse, Effect, ToolCall
from handrail.model.request import Request
from handrail.model.vocabulary import Subject


def effects_of(request: Request, world: World, catalogue: Catalogue) -> list[Effect]:
    ledger = Ledger(world)
    record_request(request, ledger, catalogue)
    return ledger.effects


def record_request(request: Request, ledger: Ledger, catalogue: Catalogue) -> None:
    home = ledger.world.home
    cwd = ledger.absolute(expand_home(request.cwd, home), ledger.world.workspace)
    if cwd is None:
        ledger.opaque("the working directory is not a path")
        cwd = ledger.world.workspace
    cwd = cwd.removesuffix("/.") or "/"
    if request.command is not None:
        walk_line(request.command, cwd, ledger, catalogue)
    if request.write is not None:
        ledger.path(Subject.WRITE, expand_home(request.write, home), cwd)
    if request.read is not None:
        ledger.path(Subject.READ, expand_home(request.read, home), cwd)
    if request.delete is not None:
        ledger.path(Subject.DELETE, expand_home(request.delete, home), cwd, reach=EVERYTHING)
    if request.network is not None:
        ledger.host(request.network)
    if request.tool is not None:
        ledger.add(ToolCall(request.tool))
    if request.action:
        ledger.add(ClassUse(request.action))


def expand_home(path: str, home: str) -> str:
    return home + path[1:] if path == "~" or path.startswith("~/") else path
