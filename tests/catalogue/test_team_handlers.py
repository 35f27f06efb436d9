"""Each built-in reader, role and normaliser, on a team's entry that it was not written for."""

import pytest

from handrail.effects.call import Call, no_shell
from handrail.effects.catalogue import Catalogue
from handrail.effects.catalogue.apply import ROLES
from handrail.effects.catalogue.check import read_catalogue
from handrail.effects.catalogue.entries import REST_ROLES
from handrail.effects.catalogue.normalise import NORMALISERS
from handrail.effects.catalogue.readers import READERS
from handrail.effects.collector import EffectCollector
from handrail.effects.environment import SUITE_WORKSPACE, Environment
from handrail.model.effects import UNKNOWN, Command

KEYS = [
    *(f"reader: {name}" for name in READERS),
    *(f"respell: {name}" for name in NORMALISERS),
    *(f"operands: {name}" for name in sorted(REST_ROLES)),
    *(f"operands: {name}..., with: {{--to=: {name}}}" for name in ROLES),
]
ARGUMENTS = [
    *("", "a", "a b", "a b c", "+a:b :c tag d", "-", "-- a", "a --", "--to a", "--to=", "--to"),
    *("--data a", "-X", "-e -f -i -o -c -m", "-rf a/b ../c", "@a", "a=b", "https://example.com/a"),
    *("-exec a ;", "-delete", "--delete --force a", UNKNOWN, f"a {UNKNOWN}", f"-{UNKNOWN} a"),
]


@pytest.mark.parametrize("key", KEYS)
def test_a_built_in_handler_works_on_any_entry(tmp_path, key):
    path = tmp_path / "programs.yaml"
    entry = f"does: none, options: --data= --delete --force -X= -delete -exec=;, {key}"
    path.write_text(f"version: 1\nprograms:\n  ship: {{{entry}, commands: {{run: {{{entry}}}}}}}\n")
    catalogue = Catalogue(read_catalogue(path))

    for arguments in ARGUMENTS:
        for words in (("ship", *arguments.split()), ("ship", "run", *arguments.split())):
            collector = EffectCollector(Environment())
            catalogue.run(Call(words, SUITE_WORKSPACE), collector, no_shell)
            commands = [effect for effect in collector.effects if isinstance(effect, Command)]

            assert commands[0].programs == ("ship",)
            assert catalogue.describe(Call(words, None, is_pattern=True))
