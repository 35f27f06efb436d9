"""The parser is compared with two others: bash's own, and tree-sitter's."""

import random
import subprocess
from pathlib import Path

import tree_sitter
import tree_sitter_bash
import yaml
from msgspec import Struct, structs

from handrail.effects.shell import syntax
from handrail.effects.shell.dialects import Dialect
from handrail.effects.shell.parser import parse

EVERYDAY = Path(__file__).parent.parent / "onboarding" / "everyday.yaml"
MISREAD = {"!", "time", "function", "{", "}", "if", "then", "elif", "else", "fi", "while", "until"}
MISREAD |= {"for", "do", "done", "case", "esac"}
"""Keywords that tree-sitter takes for programs after `!`."""
SHAPES = [
    *("@ ; @", "@ & @", "@ && @", "@ || @", "@ | @", "@ \n @", "! @", "( @ )", "{ @ ; }"),
    *("if @ ; then @ ; fi", "if @ ; then @ ; elif @ ; then @ ; else @ ; fi", "f () { @ ; }"),
    *("while @ ; do @ ; done", "until @ \n do @ \n done > out", "for v in 1 2 ; do @ ; done"),
    *("case w in p ) @ ;; q | r ) @ ; esac", "echo $( @ )", "function g { @ ; }"),
]


def nodes(tree):
    yield tree
    children = structs.astuple(tree) if isinstance(tree, Struct) else tree
    if isinstance(children, list | tuple):
        for child in children:
            yield from nodes(child)


def programs(line):
    """Return the first words of the line's commands, or None if it is refused."""
    found = list(nodes(parse(line, 0, Dialect(zsh=False))))
    if any(isinstance(node, syntax.Unreadable) for node in found):
        return None
    commands = [node for node in found if isinstance(node, syntax.Simple) and node.words]
    return [syntax.bare(command.words[0]) for command in commands]


def composed(chance, depth=3):
    if not depth or chance.random() < 0.3:
        return f"c{chance.randrange(100)}"
    first, *rest = chance.choice(SHAPES).split("@")
    return first + "".join(composed(chance, depth - 1) + text for text in rest)


def test_it_finds_the_commands_that_tree_sitter_finds():
    language = tree_sitter.Language(tree_sitter_bash.language())
    query = tree_sitter.Query(language, "(command_name (word) @name)")
    chance = random.Random(1)
    lines = [*yaml.safe_load(EVERYDAY.read_text()), *(composed(chance) for _ in range(300))]
    compared = 0
    for line in lines:
        root = tree_sitter.Parser(language).parse(line.encode()).root_node
        if not root.has_error and (ours := programs(line)) is not None:
            names = tree_sitter.QueryCursor(query).captures(root).get("name", [])
            assert {name.text.decode() for name in names} - MISREAD <= set(ours), line
            compared += 1
    assert compared > 0.9 * len(lines)


def test_it_accepts_what_bash_accepts():
    chance = random.Random(1)
    accepted = []
    for _ in range(300):
        tokens = composed(chance).split(" ")
        if chance.random() < 0.6:
            tokens.pop(chance.randrange(len(tokens)))
        line = " ".join(tokens)
        if "!" in line or "$(" in line:  # bash's versions differ on a lone `!` and on `$( fi )`
            continue
        accepted.append(subprocess.run(["bash", "-nc", line], capture_output=True).returncode == 0)
        assert (programs(line) is not None) == accepted[-1], line
    assert min(accepted.count(True), accepted.count(False)) > 30
