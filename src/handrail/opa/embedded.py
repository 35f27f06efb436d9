"""The engine that runs OPA's Wasm build of the library in this process."""

import json
import threading
from collections.abc import Callable, Sequence

import msgspec
from msgspec import Struct

from handrail.compiler.bundle import POLICY_DATA, VOCABULARY_DATA, Bundle
from handrail.compiler.profile import Profile
from handrail.model.effects import Json
from handrail.model.errors import InputError, OpaError
from handrail.model.verdict import Verdict
from handrail.opa.engine import TIMEOUT_SECONDS, Engine, time_for
from handrail.opa.native import native_module
from handrail.opa.wasm import WasmInstance


class _ResultSetItem(Struct, frozen=True):
    result: Verdict


_RESULT_SET = msgspec.json.Decoder(tuple[_ResultSetItem])


class EmbeddedOpa(Engine):
    """Holds one policy as the library's data. Calls take turns.

    A policy that imports Rego goes to a private server, which has every built-in function.
    """

    def __init__(self, *, timeout: float = TIMEOUT_SECONDS) -> None:
        self._timeout = timeout
        self._bundle: Bundle | None = None
        self._start: Callable[[], WasmInstance] | None = None
        self._instance: WasmInstance | None = None
        self._server: Engine | None = None
        self._lock = threading.RLock()

    def serve(self, bundle: Bundle | None) -> Profile:
        """Get ready to decide by this bundle, and return its profile."""
        if bundle is None:
            raise InputError("there is no policy to decide by")
        with self._lock:
            if bundle is self._bundle or bundle == self._bundle:
                return bundle.profile
            module = None if bundle.profile.modules else native_module(bundle)
            if module is None:
                from handrail.opa.servers import LocalOpa

                self._bundle = self._start = self._instance = None
                self._server = self._server or LocalOpa(timeout=self._timeout)
                return self._server.serve(bundle)
            self.close()
            self._start = lambda: WasmInstance(module, _data(bundle))
            self._bundle, self._instance = bundle, self._start()
            return bundle.profile

    def decide(self, input: Json) -> Verdict:
        """Decide in this process, or ask the server if the bundle needed one."""
        with self._lock:
            if self._server:
                return self._server.decide(input)
            if self._start is None:
                raise OpaError("OPA was closed while the action was being judged")
            # An instance that fails is not put back, since its heap may be in any state.
            instance, self._instance = self._instance or self._start(), None
            answer = instance.evaluate(_encode(input), time_for([input], self._timeout))
            self._instance = None if instance.bloated else instance
        try:
            return _RESULT_SET.decode(answer)[0].result
        except ValueError:
            raise OpaError("OPA's answer is not a Handrail verdict") from None

    def decide_by(self, bundle: Bundle | None, input: Json) -> Verdict:
        """Serve a bundle and decide by it, with no other thread in between."""
        with self._lock:
            self.serve(bundle)
            return self.decide(input)

    def decide_each(self, inputs: Sequence[Json]) -> list[Verdict]:
        """Decide several inputs, in order."""
        server = self._server
        return server.decide_each(inputs) if server else super().decide_each(inputs)

    def close(self) -> None:
        """Drop the Wasm instance, and stop the server if there is one."""
        with self._lock:
            if self._server:
                self._server.close()
            self._bundle = self._start = self._instance = self._server = None


def _data(bundle: Bundle) -> bytes:
    documents = bundle.files[POLICY_DATA], bundle.files[VOCABULARY_DATA]
    return b'{"handrail":{"policy":%b,"vocabulary":%b}}' % documents


def _encode(input: Json) -> bytes:
    """Encode an input. A lone surrogate becomes U+FFFD, as it does in a server."""
    try:
        # msgspec refuses subclasses of `str`, such as the paths that `find` has found.
        return msgspec.json.encode(input, enc_hook=str.__str__)
    except UnicodeEncodeError:
        units = json.dumps(input, ensure_ascii=False).encode("utf-16", "surrogatepass")
        return units.decode("utf-16", "replace").encode()
