"""The folders that ship beside the code: `grammar` and `rego`."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_IN_WHEEL = PACKAGE / "_assets"

ASSETS = _IN_WHEEL if _IN_WHEEL.is_dir() else PACKAGE.parent.parent
