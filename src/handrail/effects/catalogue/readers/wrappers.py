"""Programs that build another command line."""

import re
from dataclasses import replace

from msgspec import structs

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.context import CommandContext
from handrail.effects.catalogue.library import reads_each
from handrail.effects.catalogue.manifests import packages_of
from handrail.effects.catalogue.readers import interpreters, packages, sql
from handrail.effects.listing import Listed
from handrail.effects.secrets import ANY_VARIABLE
from handrail.model.effects import UNKNOWN

MAX_RUNS = 256
_DELIMITERS = {"\\n": "\n", "\\t": "\t", "\\0": "\0"}


def shell(context: CommandContext) -> None:
    """Run a shell's `-c` text, its script or its standard input."""
    parsed = context.parsed
    arguments = parsed.arguments[1:] if parsed.arguments[:1] == ["-"] else parsed.arguments
    if parsed.has("--rcfile", "-i"):  # start-up files run too
        context.traits.discard("transparent")
    if any(
        given.values != (parsed.words[given.place],)
        for given in parsed.occurrences("-o", "-O", "+o", "+O")
    ):
        context.opaque("has clustered options that shells read in different ways")
    if parsed.surely("-n") and not parsed.has("+n", "+o", "-i"):
        roles.REST["rest"](context, arguments)
    elif parsed.has("-c"):
        context.shell(arguments[0] if arguments else "", arguments[1:])
    elif parsed.has("-s") or not arguments:
        roles.shell_script(context, "-", arguments)
    else:
        roles.shell_script(context, arguments[0], arguments[1:])
        roles.REST["rest"](context, arguments[1:])


def env(context: CommandContext) -> None:
    """Run the words that `env -S` splits its value into. With no command, `env` prints all."""
    if (text := context.parsed.value("-S")) is not None:
        words = roles.split_words(re.sub(r"\$\{\w+\}", UNKNOWN, text).replace("\\_", " "))
        context.run(["env", *words, *context.parsed.arguments])
    elif not context.found.runs and not context.parsed.has("-i"):
        context.found.revealed.add(ANY_VARIABLE)


def unset(context: CommandContext, name: str) -> None:
    """Hide a variable from what is run. `*` is all that the line set, and an unknown name any."""
    names = {"*": [*context.variables], UNKNOWN: [*context.variables, "HOME"]}
    lost = names.get(UNKNOWN if UNKNOWN in name else name, {name} & {*context.variables, "HOME"})
    context.call = structs.replace(
        context.call,
        assignments=tuple(pair for pair in context.call.assignments if pair[0] not in lost),
        exported={**context.call.exported, **dict.fromkeys(lost, UNKNOWN)},
    )


def xargs(context: CommandContext) -> None:
    """Run the command with each batch of the items on standard input."""
    parsed = context.parsed
    words = parsed.arguments or ["echo"]
    items = _items(context, words[0])
    context = replace(context, call=structs.replace(context.call, stdin=None))
    if parsed.has("-I", "-i", "-J"):
        mark = parsed.value("-I", "-i", "-J") or "{}"
        for item in items if 0 < len(items) <= MAX_RUNS else [UNKNOWN]:
            context.run([_placed(item, word, mark) for word in words])
        return
    size = parsed.value("-n") or ""
    step = int(size) if re.fullmatch("[1-9][0-9]{0,5}", size) else len(items) or 1
    if len(items) > MAX_RUNS * step or (parsed.has("-L", "-l", "-s") and len(items) > 1):
        items = [UNKNOWN]
    for start in range(0, len(items) or 1, step):
        # Twice, or `xargs grep` would take all that is unknown for its pattern.
        batch = [*items, *items] if items == [UNKNOWN] else items[start : start + step]
        context.run([*words, *batch])


def _placed(item: str, word: str, mark: str) -> str:
    text = word.replace(mark, item)
    if isinstance(item, Listed) and word.count(mark) == 1:
        return Listed(text, item.listing.between(*word.split(mark)))
    return text


def _items(context: CommandContext, program: str) -> list[str]:
    parsed = context.parsed
    text = context.text(parsed.value("-a") or "-", roles.MAX_LIST_BYTES)
    delimiter = "\0" if parsed.has("-0") else parsed.value("-d") or ""
    delimiter = _DELIMITERS.get(delimiter, delimiter)
    if isinstance(text, Listed) and reads_each(program) and text[-1] == (delimiter or "\n"):
        name = text.listing.one() if delimiter else text.listing.one(unless=r"[\s'\"]")
        return [Listed(UNKNOWN, name)]
    if text is None or UNKNOWN in text or len(delimiter) > 1:
        return [UNKNOWN]
    if delimiter:
        return [item for item in text.split(delimiter) if item]
    if parsed.has("-I", "-i"):
        return [" ".join(roles.split_words(line)) for line in text.splitlines() if line.strip()]
    return roles.split_words(text)


def tee(context: CommandContext) -> None:
    """Note the text that each file gets, in case it is run."""
    written = context.collector.written
    record = written.append if context.parsed.has("--append") else written.write
    for path in filter(None, map(context.locate, context.parsed.arguments)):
        record(path, UNKNOWN if context.call.stdin is None else context.call.stdin)


def python(context: CommandContext) -> None:
    """Run the module in `python -m pip` as the program `pip`."""
    if module := context.parsed.value("-m"):
        program = module.removesuffix(".__main__")
        interpreters.module(context, program)
        context.run([program, *context.parsed.arguments], on_behalf=True)
    elif context.parsed.script:
        sql.django(context)


def after_dashes(context: CommandContext) -> None:
    """Run the words after `--`, as in `mise exec node@20 -- npm test`."""
    if context.parsed.dashes is not None:
        context.run(context.parsed.arguments[context.parsed.dashes :], on_behalf=True)


def yarn(context: CommandContext) -> None:
    """Read `yarn` alone as an install, and `yarn workspace NAME …` as `yarn …` elsewhere."""
    parsed = context.parsed
    verb = parsed.entry.names[0]
    if verb != "yarn":
        words = parsed.arguments[1:] if verb == "workspace" else parsed.arguments
        members = parsed.arguments[:1] if verb == "workspace" else ["*"]
        folders = [folder for folder, _ in packages_of(context, members)]
        is_placed = verb == "workspace" and len(folders) == 1 and UNKNOWN not in "".join(members)
        context.within(folders[0] if is_placed else UNKNOWN).run(["yarn", *words], on_behalf=True)
        if script := words[1:] if words[:1] == ["run"] else words:
            packages.run_script(context, script[0], script[1:], members)
    elif not parsed.arguments and "-v" not in parsed.words:
        context.found.classes |= {"package_install", "network_egress"}
