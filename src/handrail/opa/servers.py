"""OPA as a server: one that Handrail starts, or one that is running already."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace

from handrail.compiler.bundle import POLICY_DATA, Bundle
from handrail.compiler.profile import Profile
from handrail.model.effects import Json
from handrail.model.errors import InputError, OpaError
from handrail.model.verdict import Verdict, strictest_verdict
from handrail.model.vocabulary import Source
from handrail.opa.client import EvaluationError, OpaConnection
from handrail.opa.engine import TIMEOUT_SECONDS, Engine
from handrail.opa.inputs import inputs_known_to
from handrail.opa.process import OpaProcess


class OpaServer(Engine):
    """An engine that is asked over HTTP."""

    client: OpaConnection
    _profile: Profile | None = None
    """Of the bundle in force."""

    def decide(self, input: Json) -> Verdict:
        """Ask the server for its verdict."""
        if self._profile and self._profile.modules:
            # One query reports one failure, so a subagent's own modules get a query to themselves.
            alone = {key: value for key, value in input.items() if key != "parent"}
            for given in (alone, input) if "parent" in input else (input,):
                verdict = self._decide_strictly(given, self._profile)
                if verdict and (given is input or verdict.source is Source.ERROR):
                    return verdict
        return Verdict.from_json(self.client.query("handrail", "decision", input))

    def _decide_strictly(self, input: Json, profile: Profile) -> Verdict | None:
        """Deny if a module fails. None if only the library did, where that stands for undefined."""
        try:
            return Verdict.from_json(self.client.query("handrail", "decision", input, strict=True))
        except EvaluationError as failure:
            if failure.module is None:
                return None
            name = dict(enumerate(profile.modules)).get(failure.module, "an imported module")
            refusal = Verdict.refusal(f"{name} {failure}", "tell a person, who can mend the module")
            return replace(refusal, revision=profile.revision)


class LocalOpa(OpaServer):
    """Starts when it is first given a bundle, and again if it has died."""

    def __init__(self, *, timeout: float = TIMEOUT_SECONDS) -> None:
        self.process: OpaProcess | None = None
        self._timeout = timeout
        self._bundle: Bundle | None = None
        self._lock = threading.RLock()

    def serve(self, bundle: Bundle | None) -> Profile:
        """Get the server ready, and return the profile of the bundle in force."""
        if bundle is None:
            raise InputError("there is no policy to decide by")
        with self._lock:
            current = self._bundle if self.process and self.process.running else None
            if bundle is current:
                return bundle.profile
            self._bundle = None
            if current and _library(current) == _library(bundle):
                self.client.put("handrail/policy", bundle.files[POLICY_DATA])
            else:
                self.close()
                self._start(bundle)
            if self.client.query("handrail.policy", "revision", {}) != bundle.revision:
                raise OpaError(f"OPA at {self.client.url} did not take the bundle")
            self._bundle, self._profile = bundle, bundle.profile
            return bundle.profile

    def _start(self, bundle: Bundle) -> None:
        process = OpaProcess(bundle.files)
        try:  # the client's library loads while the server starts
            client = OpaConnection(process.url, token=process.token, timeout=self._timeout)
            process.wait_until_ready()
        except BaseException:
            process.stop()
            raise
        self.process, self.client = process, client

    def decide_each(self, inputs: Sequence[Json]) -> list[Verdict]:
        """Decide several inputs, in one query unless the policy has modules."""
        if self._profile and self._profile.modules:  # one error would fail them all
            return super().decide_each(inputs)
        return list(map(Verdict.from_json, self.client.query_each("handrail", "decision", inputs)))

    def close(self) -> None:
        """Release what is held of the server."""
        with self._lock:
            if self.process:
                self.process.stop()
                self.client.close()
            self.process = self._bundle = None


class RemoteOpa(OpaServer):
    """Decides by the bundle that it has. Handrail never writes to it."""

    remote = True

    def __init__(self, url: str, *, timeout: float = TIMEOUT_SECONDS) -> None:
        self.client = OpaConnection(
            url,
            token=os.environ.get("HANDRAIL_OPA_TOKEN", "").strip(),
            ca_file=os.environ.get("HANDRAIL_OPA_CA"),
            timeout=timeout,
        )

    def serve(self, bundle: Bundle | None) -> Profile:
        """Get the server ready, and return the profile of the bundle in force."""
        profile = self._profile
        if profile is None:
            data = self.client.query("handrail.policy", "profile", {})
            if not isinstance(data, dict):
                raise OpaError(f"what OPA at {self.client.url} holds is not a Handrail bundle")
            profile = self._profile = Profile.from_json(data)
        return profile

    def decide(self, input: Json) -> Verdict:
        """Ask the server for its verdict."""
        profile = self.serve(None)
        verdict = strictest_verdict(list(map(super().decide, inputs_known_to(profile, input))))
        if verdict.revision != profile.revision or verdict.source is Source.ERROR:
            self._profile = None
        return verdict

    def close(self) -> None:
        """Release what is held of the server."""
        self.client.close()


def _library(bundle: Bundle) -> dict[str, bytes]:
    return {
        name: content
        for name, content in bundle.files.items()
        if name != POLICY_DATA and not name.startswith(".")
    }
