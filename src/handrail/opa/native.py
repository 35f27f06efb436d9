"""The library as native code: built once by OPA and wasmtime, and kept in the user's cache."""

import atexit
import os
import threading
from contextlib import suppress
from pathlib import Path

import wasmtime

from handrail.compiler.bundle import Bundle
from handrail.model.binary import installed_opa
from handrail.model.disk_cache import DiskCache, digest
from handrail.opa.wasm import runtime

_FORMAT = 2
"""Raise this when the way of building changes."""
_CACHE = DiskCache("engine")

_loaded: dict[str, wasmtime.Module | None] = {}
_loading = threading.Lock()


def native_module(bundle: Bundle) -> wasmtime.Module | None:
    """Return the bundle's Rego as a module, or None if this OPA's build cannot be relied on."""
    sources = {name: text for name, text in bundle.files.items() if name.endswith(".rego")}
    # The name of its record has wasmtime's version, which `importlib.metadata` is slow to give.
    records = [path.name for path in Path(wasmtime.__file__).parents[1].glob("wasmtime-*")]
    code = digest(_FORMAT, sorted(sources.items()), records, os.uname().machine)
    opa = installed_opa()
    name = f"{code}-{digest(opa and _identity(opa))}"
    with _loading:
        if name not in _loaded:
            # With no OPA at hand, what any OPA built will do.
            names = [name] if opa else _CACHE.names(f"{code}-")
            cached = next(filter(None, map(_read, names)), None)
            _loaded[name] = module = cached or _build(Bundle(sources, bundle.profile), name)
            if module:  # later than this, wasmtime's own functions may be gone
                atexit.register(module.close)
        return _loaded[name]


def _identity(program: Path) -> object:
    """Tell one version of a program from another without running it."""
    try:
        status = program.stat()
    except OSError:
        return program
    return status.st_size, status.st_mtime_ns


def _read(name: str) -> wasmtime.Module | None:
    with suppress(wasmtime.WasmtimeError):
        if code := _CACHE.read(name):
            return wasmtime.Module.deserialize(runtime().engine, code)
    return None


def _compile(library: Bundle) -> wasmtime.Module | None:
    from handrail.opa.build import KEEPS_EVERY_REGEX, MODULE, for_wasm

    wasm = for_wasm(library).files[MODULE]
    return wasmtime.Module(runtime().engine, wasm) if KEEPS_EVERY_REGEX in wasm else None


def _build(library: Bundle, name: str) -> wasmtime.Module | None:
    if module := _compile(library):
        _CACHE.write(name, bytes(module.serialize()))
    return module
