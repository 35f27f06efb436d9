"""Programs that build another command line."""

import re
from dataclasses import replace

from handrail.effects.catalogue import roles
from handrail.effects.catalogue.findings import Use
from handrail.effects.listing import Listed, reads_each
from handrail.model.effects import UNKNOWN

MAX_RUNS = 256
_DELIMITERS = {"\\n": "\n", "\\t": "\t", "\\0": "\0"}


def shell(use: Use) -> None:
    parsed = use.parsed
    arguments = parsed.arguments[parsed.arguments[:1] == ["-"] :]
    if parsed.has("--rcfile", "-i"):  # start-up files run too
        use.traits.discard("transparent")
    if any(
        given.values != (parsed.words[given.place],)
        for given in parsed.each("-o", "-O", "+o", "+O")
    ):
        use.opaque("has clustered options that shells read in different ways")
    if parsed.surely("-n") and not parsed.has("+n", "+o", "-i"):
        roles.REST["rest"](use, arguments)
    elif parsed.has("-c"):
        use.shell(arguments[0] if arguments else "", arguments[1:])
    elif parsed.has("-s") or not arguments:
        roles.shell_script(use, "-", arguments)
    else:
        roles.shell_script(use, arguments[0], arguments[1:])
        roles.REST["rest"](use, arguments[1:])


def env(use: Use) -> None:
    """`env -S 'git push'` splits its value into more words for itself."""
    if (text := use.parsed.value("-S")) is not None:
        words = roles.split_words(re.sub(r"\$\{\w+\}", UNKNOWN, text).replace("\\_", " "))
        use.run(["env", *words, *use.parsed.arguments])


def unset(use: Use, name: str) -> None:
    """What is run may not get this variable. `*` is all that the line set; unknown is any."""
    names = {"*": [*use.variables], UNKNOWN: [*use.variables, "HOME"]}
    lost = names.get(UNKNOWN if UNKNOWN in name else name, {name} & {*use.variables, "HOME"})
    use.call = replace(
        use.call,
        assignments=tuple(pair for pair in use.call.assignments if pair[0] not in lost),
        exported={**use.call.exported, **dict.fromkeys(lost, UNKNOWN)},
    )


def xargs(use: Use) -> None:
    parsed = use.parsed
    words = parsed.arguments or ["echo"]
    items = _items(use, words[0])
    use = replace(use, call=replace(use.call, stdin=None))
    if parsed.has("-I", "-i", "-J"):
        mark = parsed.value("-I", "-i", "-J") or "{}"
        for item in items if 0 < len(items) <= MAX_RUNS else [UNKNOWN]:
            use.run([_placed(item, word, mark) for word in words])
        return
    size = parsed.value("-n") or ""
    step = int(size) if re.fullmatch("[1-9][0-9]{0,5}", size) else len(items) or 1
    if len(items) > MAX_RUNS * step or (parsed.has("-L", "-l", "-s") and len(items) > 1):
        items = [UNKNOWN]
    for start in range(0, len(items) or 1, step):
        batch = items[start : start + step]
        # Twice, or `xargs grep` would take all that is unknown for its pattern.
        use.run([*words, *batch * (2 if items == [UNKNOWN] else 1)])


def _placed(item: str, word: str, mark: str) -> str:
    text = word.replace(mark, item)
    if isinstance(item, Listed) and word.count(mark) == 1:
        return Listed(text, item.listing.between(*word.split(mark)))
    return text


def _items(use: Use, program: str) -> list[str]:
    parsed = use.parsed
    text = use.text(parsed.value("-a") or "-", roles.MAX_LIST_BYTES)
    delimiter = "\0" if parsed.has("-0") else parsed.value("-d") or ""
    delimiter = _DELIMITERS.get(delimiter, delimiter)
    if isinstance(text, Listed) and reads_each(program) and text[-1] == (delimiter or "\n"):
        name = text.listing.one() if delimiter else text.listing.one(unless=r"[\s'\"]")
        return [Listed(UNKNOWN, name)]
    if text is None or UNKNOWN in text:
        return [UNKNOWN]
    if delimiter:
        return (
            [item for item in text.split(delimiter) if item] if len(delimiter) == 1 else [UNKNOWN]
        )
    if parsed.has("-I", "-i"):
        return [" ".join(roles.split_words(line)) for line in text.splitlines() if line.strip()]
    return roles.split_words(text)


def python(use: Use) -> None:
    """`python -m pip` is `pip`."""
    if module := use.parsed.value("-m"):
        program = module.removesuffix(".__main__")
        use.run([program, *use.parsed.arguments], on_behalf=True)


def after_dashes(use: Use) -> None:
    """`mise exec node@20 -- npm test`."""
    if use.parsed.dashes is not None:
        use.run(use.parsed.arguments[use.parsed.dashes :], on_behalf=True)


def yarn(use: Use) -> None:
    """Alone it installs; `yarn workspace NAME …` is `yarn …` elsewhere."""
    parsed = use.parsed
    verb = parsed.entry.names[0]
    if verb != "yarn":
        use.within(UNKNOWN).run(["yarn", *parsed.arguments[verb == "workspace" :]], on_behalf=True)
    elif not parsed.arguments and "-v" not in parsed.words:
        use.found.classes |= {"package_install", "network_egress"}
