"""From shell text to effects, by following it as bash would, without running anything.

`scanner` and `grammar` make a tree of the text. `control` follows each way through the tree with a
`State`, `expansion` works out the words, and each command goes to a builtin or to the catalogue.
"""

from handrail.effects.shell.walker import walk_line

__all__ = ["walk_line"]
