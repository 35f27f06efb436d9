"""OPA's Wasm interface under wasmtime, with a deadline and a memory bound on each call."""

import atexit
import ctypes
import math
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import cast

import wasmtime

from handrail.model.errors import OpaError

MEMORY_BYTES = 1 << 31
"""For a policy and one decision together. With more, addresses would come back negative."""

_PAGE_BYTES = 1 << 16
_SPARE_PAGES = 4
"""OPA declares too little memory for a module whose data ends just past a page's end."""
_INPUT_BYTES = 1 << 16
"""The buffer that ordinary inputs share."""
_LEAST_GARBAGE, _MOST_GARBAGE = 1 << 20, 8 << 20
"""Evaluation frees nothing, so the heap is reset once it has grown by so many bytes. That drops
the compiled regexes too, and so a policy with more of them gets more room."""
_LOAD_SECONDS = 60
_TICK_SECONDS = 0.25

# OPA's own `opa_eval` resets the heap each time, and so compiles each regex again. These steps
# keep it, and are joined in Wasm because each call from Python costs a fifth of a decision.
_DRIVER = """
(module
  (import "opa" "opa_heap_ptr_get" (func $heap (result i32)))
  (import "opa" "opa_heap_ptr_set" (func $reset (param i32)))
  (import "opa" "opa_json_parse" (func $parse (param i32 i32) (result i32)))
  (import "opa" "opa_json_dump" (func $dump (param i32) (result i32)))
  (import "opa" "opa_eval_ctx_new" (func $context (result i32)))
  (import "opa" "opa_eval_ctx_set_data" (func $set_data (param i32 i32)))
  (import "opa" "opa_eval_ctx_set_input" (func $set_input (param i32 i32)))
  (import "opa" "opa_eval_ctx_set_entrypoint" (func $set_entrypoint (param i32 i32)))
  (import "opa" "opa_eval_ctx_get_result" (func $result (param i32) (result i32)))
  (import "opa" "eval" (func $eval (param i32) (result i32)))
  (global $data (mut i32) (i32.const 0))
  (global $floor (mut i32) (i32.const 0))
  (global $ceiling (mut i32) (i32.const 0))

  (func $document (param $text i32) (param $size i32) (result i32) (local $value i32)
    (local.set $value (call $parse (local.get $text) (local.get $size)))
    (if (i32.eqz (local.get $value)) (then unreachable))
    (local.get $value))

  (func (export "load") (param $text i32) (param $size i32) (param $garbage i32)
    (global.set $data (call $document (local.get $text) (local.get $size)))
    (global.set $floor (call $heap))
    (global.set $ceiling (i32.add (global.get $floor) (local.get $garbage)))
    (call $reset (global.get $floor)))

  (func (export "evaluate") (param $text i32) (param $size i32) (result i32)
    (local $context i32) (local $answer i32)
    (local.set $context (call $context))
    (call $set_entrypoint (local.get $context) (i32.const 0))
    (call $set_data (local.get $context) (global.get $data))
    (call $set_input (local.get $context) (call $document (local.get $text) (local.get $size)))
    (drop (call $eval (local.get $context)))
    (local.set $answer (call $dump (call $result (local.get $context))))
    (if (i32.gt_u (call $heap) (global.get $ceiling)) (then (call $reset (global.get $floor))))
    (local.get $answer)))
"""


class WasmRuntime:
    """What all instances in a process share: wasmtime, and the clock for their deadlines."""

    def __init__(self) -> None:
        config = wasmtime.Config()
        config.epoch_interruption = True
        config.memory_may_move = False
        config.parallel_compilation = False  # its pool of threads would hang a forked process
        self.engine = wasmtime.Engine(config)
        self.driver = wasmtime.Module(self.engine, _DRIVER)
        atexit.register(self.driver.close)
        self._clock: threading.Thread | None = None
        self._lock = threading.Lock()

    def set_deadline(self, store: wasmtime.Store, seconds: float) -> None:
        """Make the store's code trap once so many seconds have passed."""
        with self._lock:
            if not (self._clock and self._clock.is_alive()):  # a fork has no threads
                self._clock = threading.Thread(target=self._tick, daemon=True)
                self._clock.start()
        store.set_epoch_deadline(math.ceil(seconds / _TICK_SECONDS) + 1)

    def _tick(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            self.engine.increment_epoch()


_FIRST_USE = threading.Lock()
_runtime = cache(WasmRuntime)


def runtime() -> WasmRuntime:
    """Return the process's one runtime."""
    with _FIRST_USE:
        return _runtime()


class _Store(wasmtime.Store):
    def __del__(self, exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not exiting():  # by then wasmtime's own functions may be gone
            self.close()


class WasmInstance:
    """A module that OPA built, with its data. One thread at a time may use it, until it fails."""

    def __init__(self, module: wasmtime.Module, data: bytes) -> None:
        garbage = min(max(_LEAST_GARBAGE, 2 * len(data)), _MOST_GARBAGE)
        self._runtime = runtime()
        self._store = store = _Store(self._runtime.engine)
        self._runtime.set_deadline(store, _LOAD_SECONDS)
        [needed] = (i.type for i in module.imports if isinstance(i.type, wasmtime.MemoryType))
        try:
            limits = wasmtime.Limits(needed.limits.min + _SPARE_PAGES, MEMORY_BYTES // _PAGE_BYTES)
            self._memory = wasmtime.Memory(store, wasmtime.MemoryType(limits))
        except wasmtime.WasmtimeError as error:
            raise OpaError(f"OPA could not reserve its memory: {_last_line(error)}") from None
        try:
            linker = wasmtime.Linker(store.engine)
            linker.define(store, "env", "memory", self._memory)
            linker.define_unknown_imports_as_traps(module)  # the library needs no host function
            opa = linker.instantiate(store, module)
            linker.define_instance(store, "opa", opa)
            driver = linker.instantiate(store, self._runtime.driver)
            self._malloc = self._function(opa, "opa_malloc")
            self._evaluate = self._function(driver, "evaluate")
            self._input = self._copy_in(bytes(_INPUT_BYTES))
            self._function(driver, "load")(store, self._copy_in(data), len(data), garbage)
        except (wasmtime.Trap, wasmtime.WasmtimeError, IndexError) as error:
            raise self._failure(error, _LOAD_SECONDS) from None
        self._start = ctypes.addressof(self._memory.data_ptr(store).contents)
        self._loaded_bytes = self._memory.data_len(store)

    @property
    def bloated(self) -> bool:
        """Whether a large input has grown the memory, which only a new instance gives back."""
        return self._memory.data_len(self._store) > self._loaded_bytes + 2 * _MOST_GARBAGE

    def evaluate(self, input: bytes, seconds: float) -> bytes:
        """Evaluate the module's entry point, from JSON to JSON."""
        self._runtime.set_deadline(self._store, seconds)
        try:
            if len(input) <= _INPUT_BYTES:
                address = self._input
                ctypes.memmove(self._start + address, input, len(input))
            else:
                address = self._copy_in(input)
            return ctypes.string_at(self._start + self._evaluate(self._store, address, len(input)))
        except (wasmtime.Trap, wasmtime.WasmtimeError, IndexError) as error:
            raise self._failure(error, seconds, len(input)) from None

    def _function(self, instance: wasmtime.Instance, name: str) -> wasmtime.Func:
        return cast(wasmtime.Func, instance.exports(self._store)[name])

    def _copy_in(self, content: bytes) -> int:
        address: int = self._malloc(self._store, len(content))
        self._memory.write(self._store, content, address)
        return address

    def _failure(self, error: Exception, seconds: float, wanted: int = 0) -> OpaError:
        if isinstance(error, wasmtime.Trap) and error.trap_code is wasmtime.TrapCode.INTERRUPT:
            return OpaError(f"OPA did not answer within {seconds:.0f} s")
        if self._memory.data_len(self._store) + wanted > MEMORY_BYTES * 0.9:
            return OpaError(f"OPA needed more than its {MEMORY_BYTES >> 20} MB of memory")
        cause = "it aborted" if "opa_abort`" in str(error) else _last_line(error)
        return OpaError(f"OPA failed: {cause}")


def _last_line(error: Exception) -> str:
    """Return the cause, which wasmtime puts after the backtrace."""
    return str(error).strip("\0\n ").rpartition("\n")[2].strip()
