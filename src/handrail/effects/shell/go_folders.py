"""`$(go env GOPATH)` and the like, which are taken for their usual places."""

from dataclasses import dataclass

from handrail.effects.shell.state import ExitStates, State

_USUAL_PLACES = {"GOROOT": "/usr/local/go", "GOPATH": "~/go", "GOMODCACHE": "~/go/pkg/mod"}
_MOVES_THEM = (*_USUAL_PLACES, "GOENV", "HOME", "PATH")


@dataclass
class GoFolders:
    """One reading's answers from `go env`. If it is asked, the line is read again without Go."""

    is_installed: bool
    was_asked: bool = False

    def answer(self, words: list[str], state: State) -> ExitStates | None:
        """Return the outcome of a command that prints one of the folders, and None for others."""
        if words[:-1] != ["go", "env"] or words[-1] not in _USUAL_PLACES:
            return None
        if any(map(state.changed, _MOVES_THEM)):
            return None
        self.was_asked = True
        if not self.is_installed:
            return ExitStates(failed=[state])
        place = _USUAL_PLACES[words[-1]].replace("~", state.home)
        return ExitStates([state.printed(f"{place}\n")])
