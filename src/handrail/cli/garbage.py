"""How often Python looks for cycles, which it does by scanning every object that is alive."""

import gc


def collect_rarely() -> None:
    """Suit a verb that soon ends. A policy is very many objects, and all live to that end."""
    gc.set_threshold(2_000_000, 1, 1)


def collect_often() -> None:
    """Suit a verb that goes on and leaves cycles behind. What is alive by now is left alone."""
    gc.freeze()
    gc.set_threshold(30_000, 1, 1)
