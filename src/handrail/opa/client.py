"""Queries to an OPA server. Whatever is not an answer is an `OpaError`."""

import copy
import ipaddress
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import SplitResult, urlsplit

import requests

from handrail.model.effects import Json
from handrail.model.errors import InputError, OpaError
from handrail.model.text import printable
from handrail.opa.engine import TIMEOUT_SECONDS, time_for
from handrail.patterns.hosts import DEFAULT_PORTS

_LONGEST_MESSAGE = 500


class EvaluationError(OpaError):
    """The Rego failed while it ran: in the imported module of that number, or else the library."""

    def __init__(self, module: int | None, line: int, code: str) -> None:
        super().__init__(f"failed at line {line}, with {code}")
        self.module = module


class OpaConnection:
    """One server, asked through opa-python-client."""

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        ca_file: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        from opa_client import OpaClient  # it brings in aiohttp, which takes a fifth of a second

        parts = _split(url)
        host, tls = parts.hostname or "", parts.scheme == "https"
        self.url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/v1')}"
        port = parts.port or DEFAULT_PORTS[parts.scheme]
        self._opa = OpaClient(host, port, ssl=tls, token=token, retries=0, timeout=timeout)
        self._opa.root_url = f"{self.url}/v1"  # it has no option for a path prefix
        # The environment could send loopback through a proxy, or replace the token or the CA.
        self._session: requests.Session = self._opa._session
        self._session.trust_env = False
        self._session.verify = ca_file or True
        self._session.max_redirects = 0  # a request holds commands, and is for this server only
        if not is_loopback(host):
            self._session.proxies = requests.utils.get_environ_proxies(self.url)

    def query(self, package: str, rule: str, input: Json, *, strict: bool = False) -> Any:
        """Evaluate a rule. If `strict`, a function's error is not taken for an undefined value."""
        options = {"strict-builtin-errors": "true"} if strict else None
        with self._calling([input], strict=strict) as opa:
            answer = opa.query_rule(input, package, rule, options)
        if not isinstance(answer, dict) or "result" not in answer:
            raise OpaError(
                f"OPA at {self.url} has no `data.{package}.{rule}`; is a Handrail bundle loaded?"
            )
        return answer["result"]

    def query_each(self, package: str, rule: str, inputs: Sequence[Json]) -> list[Any]:
        """Ask about many inputs in one round trip, which needs the right to ad hoc queries."""
        query = f"answers := [a | some i in input; a := data.{package}.{rule} with input as i]"
        with self._calling(inputs) as opa:
            answer = opa.ad_hoc_query(query, inputs)
        match answer:
            case {"result": [{"answers": list(answers)}]} if len(answers) == len(inputs):
                return answers
        raise OpaError(f"OPA at {self.url} did not answer for every input")

    def put(self, path: str, content: bytes) -> None:
        """Replace data with JSON that is already encoded."""
        with self._calling([]) as opa:
            url = f"{opa.root_url}/data/{path}"
            self._session.put(url, content, timeout=opa.timeout).raise_for_status()

    def close(self) -> None:
        """Close the connection."""
        self._opa.close_connection()

    @contextmanager
    def _calling(self, inputs: Sequence[Json], *, strict: bool = False) -> Iterator[Any]:
        """Give the library's client, with time enough for these inputs, and convert its errors."""
        opa = copy.copy(self._opa)
        opa.timeout = time_for(inputs, opa.timeout)
        try:
            yield opa
        except (OSError, ValueError, RecursionError) as error:  # `requests`' and `json`'s
            if strict and (failure := _evaluation_error(error)):
                raise failure from None
            raise OpaError(f"OPA at {self.url} {_describe(error, opa.timeout)}") from None


def _evaluation_error(error: Exception) -> EvaluationError | None:
    """Say where the Rego failed. OPA's own message may quote a tool's arguments."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        if isinstance(error, requests.HTTPError):
            [first, *_] = error.response.json()["errors"]
            module = re.search(r"handrail/custom/(\d+)\.rego$", first["location"]["file"])
            if first["code"].startswith("eval_"):
                number = int(module[1]) if module else None
                return EvaluationError(number, first["location"]["row"], first["code"])
    return None


def _describe(error: Exception, timeout: float) -> str:
    match error:
        case requests.HTTPError(response=response) if response is not None:
            advice = "; check HANDRAIL_OPA_TOKEN" if response.status_code in (401, 403) else ""
            return f"answered {response.status_code} {response.reason}{_message(response)}{advice}"
        case requests.TooManyRedirects(response=response) if response is not None:
            elsewhere = response.headers["Location"].partition("?")[0]
            return f"redirects to {elsewhere}, which is not followed"
        case requests.exceptions.ProxyError():
            return "cannot be reached through the environment's proxy; NO_PROXY makes exceptions"
        case requests.exceptions.SSLError(args=[cause]):
            reason = getattr(cause, "reason", cause)
            return f"failed the TLS check: {reason}; HANDRAIL_OPA_CA names the authorities to trust"
        case requests.Timeout():
            return f"did not answer within {timeout:.0f} s"
        case requests.ConnectionError():
            return "cannot be reached"
        case requests.JSONDecodeError() | RecursionError():
            return "did not answer in JSON"
        case requests.exceptions.InvalidHeader() | UnicodeEncodeError():  # these quote the token
            return "cannot be sent this token"
        case _:
            return f"gave no answer: {error}"


def _message(response: requests.Response) -> str:
    """Return what OPA says of its own failure, if the body is one of its errors."""
    try:
        failure = response.json()
        parts = [failure["message"], *(error["message"] for error in failure.get("errors", ()))]
        return f": {printable('; '.join(parts))[:_LONGEST_MESSAGE]}"
    except (ValueError, TypeError, LookupError, RecursionError):
        return ""


def _split(url: str) -> SplitResult:
    if "@" in url:  # first, since the other message quotes the URL
        raise InputError("give OPA's token in HANDRAIL_OPA_TOKEN, not in its URL")
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise InputError(f"`{url}` is not an address for OPA, such as http://127.0.0.1:8181")


def is_loopback(host: str) -> bool:
    """Tell whether a host is this machine by its very name."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
