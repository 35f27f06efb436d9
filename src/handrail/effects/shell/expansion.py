"""From words as written to the arguments that a command gets."""

import re
from collections.abc import Iterable
from itertools import islice

from handrail.effects.catalogue.variables import loads_code
from handrail.effects.shell.braces import expand_braces, has_braces
from handrail.effects.shell.context import Walk
from handrail.effects.shell.fields import Piece, PieceKind, fields, joined, piece
from handrail.effects.shell.limits import (
    MAX_BYTES,
    MAX_WORDS,
    TOO_LARGE,
    TOO_MANY_WORDS,
    ZSH_ONLY,
    Unsupported,
)
from handrail.effects.shell.parameters import ParameterExpander
from handrail.effects.shell.state import State
from handrail.effects.shell.syntax import (
    NAME,
    Arithmetic,
    Assignment,
    Parameter,
    Part,
    ProcessSubstitution,
    Redirect,
    Sequence,
    Simple,
    Substitution,
    Text,
    Word,
    bare,
    outline,
    word_of,
)
from handrail.effects.shell.values import INHERITED, MANY, either, render
from handrail.effects.shell.variables import assign, assign_element, exported_variables, index
from handrail.model.effects import UNKNOWN

PIPE_PATH = "/dev/fd/63"

_LEADING_TILDE = re.compile(r"^(~[^/:]*)")
_LISTED_TILDE = re.compile(r"(?:^|(?<=:))(~[^/:]*)")
_LATER_TILDE = re.compile(r"(?<=:)(~[^/:]*)")
_LIKE_ASSIGNMENT = re.compile(rf"{NAME}\+?=")
_SPECIAL = re.compile(r"[{~*?\[(]|^=[^=~]")
_PROGRAM_PATH = re.compile(r"=[^\s/=~][^\s/=]*")
_FIRST_NAME = re.compile(r"/(\w[\w.-]*)(?!.*\.\.)")
_OPEN_RANGE = re.compile(r"\{[\w-]*\.\.$|^\.\.[\w-]*(\}|$)")


class Expander(ParameterExpander):
    """The expansion of one command's words, with the state that it leaves."""

    def __init__(self, walk: Walk, state: State) -> None:
        super().__init__(walk, state)
        self.piped: list[str] = []
        """What each `<(…)` so far will give."""
        self.arrays: dict[str, tuple[str, ...]] = {}
        """The elements of each `name=(…)` among the arguments."""

    def words(self, words: Iterable[Word | Assignment]) -> list[str]:
        """Expand words to arguments."""
        arguments: list[str] = []
        room = MAX_WORDS
        for word in words:
            if isinstance(word, Assignment):
                arguments += self._declared(word, arguments)
            elif len(word) == 1 and isinstance(word[0], Text) and _is_plain(word[0]):
                arguments.append(word[0].text)
            else:
                made = self._fields(word, room)
                room = max(room - max(len(made) - 1, 0), 2)
                arguments += made
        self.walk.spend(len(arguments) / 16 + sum(map(len, arguments)) / 2000)
        return arguments

    def pieces(self, word: Word, *, listed: bool = False) -> list[Piece]:
        """Expand a word without splitting it. If `listed`, a tilde also counts after a colon."""
        pieces: list[Piece] = []
        size = 0
        for position, part in enumerate(word):
            if isinstance(part, Text) and not part.quoted and "~" in part.text:
                pieces += self._tildes(part.text, position, len(word), listed=listed)
                continue
            made = self._temporary_folder(part, word[position + 1 : position + 2]) or self._part(
                part
            )
            if not isinstance(part, Text) and any(UNKNOWN in render(piece.text) for piece in made):
                self.walk.unknown_words.append(outline(part))
            length = sum(len(item.text) for item in made)
            self.walk.spend(length / 2000 + len(made) / 16)
            if not isinstance(part, Text):
                if (size := size + length) > MAX_BYTES:
                    self.walk.collector.opaque(TOO_LARGE)
                if size > MAX_BYTES or (length > 100 and not self.walk.affords_more()):
                    made = [Piece(MANY, PieceKind.QUOTED)]
            pieces += made
        return pieces

    def assign(self, assignment: Assignment, flags: str = "") -> None:
        """Expand an assignment's value and set the variable."""
        name = assignment.name
        value = self._value(assignment)
        if assignment.subscript is None:
            self.state = assign(
                self.walk, self.state, name, value, append=assignment.append, flags=flags
            )
        else:
            subscript = self.text(assignment.subscript)
            _, self.state = index(self.walk, self.state, name, subscript)
            self.state = assign_element(self.walk, self.state, name, value)

    def _value(self, assignment: Assignment, *, keys: bool = False) -> str | tuple[str, ...]:
        if assignment.elements is None:
            return joined(self.pieces(assignment.value, listed=True))
        keyed = [word for word in assignment.elements if _starts_with(word, "[")]
        values = self.words(word for word in assignment.elements if not _starts_with(word, "["))
        for word in keyed:
            key = self.text(word).rpartition("]=")[0]
            if keys or "A" in self.state.variable(assignment.name).flags:
                self.state = self.walk.rescan(key, self.state)
            else:
                self.calculate(key)
        return (MANY,) if keyed else tuple(values)

    def _declared(self, assignment: Assignment, before: list[str]) -> list[str]:
        """Expand an assignment that is an argument of `export` or its like."""
        subscript = "" if assignment.subscript is None else f"[{self.text(assignment.subscript)}]"
        start = assignment.name + subscript + ("+=" if assignment.append else "=")
        if has_braces(assignment.value):
            return self.words([(Text(start, quoted=True), *assignment.value)])
        value = self._value(assignment, keys=any(re.match("-[a-z]*A", word) for word in before[:4]))
        if isinstance(value, tuple):
            self.arrays[assignment.name] = value
            value = UNKNOWN
        return [start + value]

    def _fields(self, word: Word, room: int) -> list[str]:
        made: list[str] = []
        try:
            alternatives = self._alternatives(word)
            for alternative in alternatives:
                pieces = self._with_program_path(self.pieces(alternative))
                if len(alternatives) > 1:
                    pieces = self._after_braces(pieces)
                made += islice(fields(self.walk, self.state, pieces), room + 1)
                if len(made) > room:
                    raise Unsupported(TOO_MANY_WORDS)
        except Unsupported as error:
            self.walk.collector.opaque(error.reason)
            if not made:
                self.pieces(word)  # for the commands in it
            made = [*made[:1], MANY, MANY]
        self.walk.spend(len(made) / 4)
        return [  # a long run of `MANY` says no more than two of them
            field
            for at, field in enumerate(made)
            if at < 2 or any(near is not MANY for near in made[at - 2 : at + 1])
        ]

    def _with_program_path(self, pieces: list[Piece]) -> list[Piece]:
        """Expand `=git` to the path of `git`, as zsh does."""
        text = joined(pieces)
        written = bool(pieces) and pieces[0].kind is PieceKind.WRITTEN and pieces[0].text[:1] == "="
        if written and _PROGRAM_PATH.fullmatch(text) and self.walk.dialect.is_zsh():
            return [Piece(f"{UNKNOWN}/{text[1:]}", PieceKind.QUOTED)]
        return pieces

    def _with_bounds(self, word: Word) -> Word:
        """Expand `$n` before the range in `{1..$n}` is read, as zsh does."""
        dots = any(isinstance(part, Text) and _OPEN_RANGE.search(part.text) for part in word)
        if len(word) == 1 or not dots or not self.walk.dialect.is_zsh():
            return word
        parts = list(word)
        for position, part in enumerate(word):
            if not isinstance(part, Text) and (bound := joined(self._part(part))).isalnum():
                parts[position] = Text(bound)
        return word_of(parts)

    def _after_braces(self, pieces: list[Piece]) -> list[Piece]:
        """Adjust one alternative of a brace expansion for zsh.

        zsh keeps an empty alternative, and spreads an array before it reads braces.
        """
        if any(kind is PieceKind.BOUNDARY for _, kind in pieces) and self.walk.dialect.is_zsh():
            self.walk.collector.opaque(ZSH_ONLY)
        if not joined(pieces) and self.walk.dialect.is_zsh():
            return [Piece("", PieceKind.QUOTED)]
        return pieces

    def _alternatives(self, word: Word) -> list[Word]:
        if not has_braces(word):
            return [word]
        if not self.walk.affords_more():
            return [(Text(MANY), *word)]
        word = self._with_bounds(word)
        try:
            words = expand_braces(word)
        except Unsupported:
            self.walk.spend(MAX_WORDS / 4)
            raise
        self.walk.spend(len(words) / 8)
        if words == [word]:
            return words
        # What braces make is never taken for an assignment, so `x=~` keeps its tilde.
        return [
            made if not made or _starts_with(made, "~") else (Text(""), *made) for made in words
        ]

    def _temporary_folder(self, part: Part, following: Word) -> list[Piece] | None:
        """Take the environment's `$TMPDIR` for /tmp, where it does no harm if it is unset."""
        if not isinstance(part, Parameter) or part.name != "TMPDIR":
            return None
        if part.prefix or part.subscript or self.state.variable("TMPDIR").values != (INHERITED,):
            return None
        match part.operator, part.operands, following:
            case ":-", [[Text("/tmp" | "/var/tmp" | "/tmp/")]], _:
                is_safe = True
            case "", _, [Text(text)] if name := _FIRST_NAME.match(text):
                # Without the variable, `$TMPDIR/etc` is /etc, and `$TMPDIR/$name` could be.
                in_root = self.walk.collector.files.entries("/")
                is_safe = not any(entry.lower().startswith(name[1].lower()) for entry in in_root)
            case _:
                is_safe = False
        self.walk.collector.guessed_temporary |= is_safe
        return [Piece("/tmp", PieceKind.QUOTED)] if is_safe else None

    def _part(self, part: Part) -> list[Piece]:
        match part:
            case Text(text, quoted):
                return [Piece(text, PieceKind.QUOTED if quoted else PieceKind.WRITTEN)]
            case Parameter():
                return self.parameter(part)
            case Arithmetic(expression):
                return [piece(self.calculate(self.text(expression)), part.quoted)]
            case Substitution(Sequence([Simple([], [name], [redirect])]), quoted) if bare(
                name
            ) == "cat" and self._is_text(redirect):
                return [piece(self.text(redirect.target).rstrip("\n"), quoted)]
            case Substitution(body, quoted):
                outputs = self.walk.capture(body, self.state)
                self.state = self.state.drained()
                texts = (output.replace("\0", "").rstrip("\n") for output in outputs)
                return [piece(either(texts), quoted)]
            case ProcessSubstitution(body, direction):
                self.state = self.state.drained()
                output = either(self.walk.capture(body, self.state))
                if direction == "<":
                    self.piped.append(output)
                else:
                    self.state = self.state.printed(UNKNOWN)
                return [Piece(PIPE_PATH, PieceKind.QUOTED)]

    def _is_text(self, redirect: Redirect) -> bool:
        """Return whether `$(cat <<X … X)` is only a way to quote, with `cat` what it seems."""
        assigns = any(
            isinstance(part, Arithmetic | Parameter) and not _only_reads(part)
            for part in redirect.target
        )
        replaced = "cat" in self.state.functions or loads_code(exported_variables(self.state))
        document = redirect.operator in ("<<", "<<-") and not redirect.descriptor
        return document and not assigns and not replaced

    def _tildes(self, text: str, position: int, parts: int, *, listed: bool) -> list[Piece]:
        pieces = []
        if position == 0 and not listed and (name := _LIKE_ASSIGNMENT.match(text)):
            if self.walk.dialect.is_zsh():
                return [Piece(text, PieceKind.WRITTEN)]
            pieces, text, listed = [Piece(name[0], PieceKind.WRITTEN)], text[name.end() :], True
        if position and not listed:
            return [Piece(text, PieceKind.WRITTEN)]
        pattern = _LATER_TILDE if position else _LISTED_TILDE if listed else _LEADING_TILDE
        runs = pattern.split(text)
        for at, run in enumerate(runs):
            runs_on = at == len(runs) - 2 and not runs[-1] and position < parts - 1
            if at % 2 and not runs_on and not _SPECIAL.search(run, 1):
                pieces.append(Piece(self.state.tilde(run), PieceKind.QUOTED))
            elif run:
                pieces.append(Piece(run, PieceKind.WRITTEN))
        return pieces


def _is_plain(part: Text) -> bool:
    return part.quoted or not _SPECIAL.search(part.text)


def _only_reads(part: Part) -> bool:
    return isinstance(part, Parameter) and not (part.operator or part.subscript or part.prefix)


def _starts_with(word: Word, prefix: str) -> bool:
    return isinstance(word[0], Text) and not word[0].quoted and word[0].text.startswith(prefix)
