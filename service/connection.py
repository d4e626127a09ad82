"""HTTP for the client: one request, sent again for as long as the server is away.

It is written on `http.client` because importing a larger library would double the time that `submit` takes to start.
"""

import json
import random
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from itertools import islice
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from ..models.errors import InputError, LimitError, QuillprintError
from .errors import ConflictError, NotFoundError, QueueFullError, UnavailableError

_ERRORS = {400: InputError, 404: NotFoundError, 409: ConflictError, 413: LimitError, 415: InputError, 422: InputError}
_PASSING = {429: QueueFullError, 502: UnavailableError, 503: UnavailableError, 504: UnavailableError}
_FIRST_CONTACT_SECONDS = 10
_CONNECT_SECONDS = 10
_SILENCE_SECONDS = 600
_LONGEST_PAUSE_SECONDS = 3
_CHECK_ADDRESS = "Check that this is a quillprint server's address."


class _NotNow(Exception):
    def __init__(self, error: QuillprintError, retry_after: str = "") -> None:
        self.error = error
        self.seconds = int(retry_after) if retry_after.isdecimal() else 0


class _Outage:
    def __init__(self, on_retry: Callable[[str], None] | None) -> None:
        self.attempts = 0
        self._on_retry = on_retry
        self._start = 0.0

    def sit_out(self, setback: _NotNow, patience: float) -> None:
        """Pauses before the next attempt, or raises the setback's error once patience has run out."""
        if not self.attempts:
            self._start = time.monotonic()
        left = self._start + patience - time.monotonic()
        if left <= 0:
            raise setback.error from None
        if self._on_retry and not self.attempts:
            self._on_retry(f"{setback.error} Trying again for up to {patience:.0f} seconds.")
        self.attempts += 1
        # Jitter keeps many clients from all coming back at once.
        pause = min(0.1 * self.attempts**2, _LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
        time.sleep(min(max(pause, setback.seconds), left))


class Connection:
    def __init__(self, url: str, token: str | None, patience: float, on_retry: Callable[[str], None] | None) -> None:
        try:
            self._address = urlsplit(url if "://" in url else f"http://{url}")
            self._port = self._address.port
            if self._address.scheme not in ("http", "https") or not self._address.hostname or " " in url:
                raise ValueError(url)
        except ValueError:
            raise InputError(f"{url!r} is not a server's address. Write it like http://127.0.0.1:8000.") from None
        token = (token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError("The token has characters that no token has. Copy it again.")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._patience = patience
        self._on_retry = on_retry
        self._has_answered = False

    def call(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        *,
        rows: Callable[[], Iterator[bytes]] | None = None,
        headers: Mapping[str, str] | None = None,
        expect: tuple[int, ...] = (),
    ) -> Any:
        """The reply's JSON. `rows` gives the body afresh for each attempt; statuses in `expect` are no error."""
        outage = _Outage(self._on_retry)
        while True:
            # An attempt whose reply was lost may have erased it already.
            gone = (404,) if method == "DELETE" and outage.attempts else ()
            try:
                with self._open(method, path, query, rows, headers or {}, expect + gone) as reply:
                    body = reply.read()
            except _NotNow as setback:
                outage.sit_out(setback, self._patience_now())
            else:
                return self._json(body) if body else None

    def lines(self, path: str, query: Mapping[str, Any]) -> Iterator[Any]:
        """The JSON of each line of a reply that does not change. After a break it goes on where it was."""
        outage = _Outage(self._on_retry)
        given = 0
        while True:
            try:
                with self._open("GET", path, query, None, {}, ()) as reply:
                    for line in islice(_whole_lines(reply), given, None):
                        given += 1
                        outage.attempts = 0
                        yield self._json(line)
                return
            except _NotNow as setback:
                outage.sit_out(setback, self._patience_now())

    def _patience_now(self) -> float:
        """A server that has never answered is more likely a wrong address than a restart."""
        return self._patience if self._has_answered else min(self._patience, _FIRST_CONTACT_SECONDS)

    def _json(self, body: bytes) -> Any:
        try:
            return json.loads(body)
        except ValueError:
            raise QuillprintError(f"{self} does not answer in JSON. {_CHECK_ADDRESS}") from None

    @contextmanager
    def _open(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None,
        rows: Callable[[], Iterator[bytes]] | None,
        headers: Mapping[str, str],
        expect: tuple[int, ...],
    ) -> Iterator[HTTPResponse]:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        target = quote(self._address.path.rstrip("/"), safe="/%") + path
        target += f"?{urlencode(given, errors='replace')}" if given else ""
        kind = HTTPSConnection if self._address.scheme == "https" else HTTPConnection
        try:
            with closing(kind(str(self._address.hostname), self._port, timeout=_CONNECT_SECONDS)) as link:
                link.connect()
                link.sock.settimeout(_SILENCE_SECONDS)
                # A server that refuses a large upload hangs up before its end, and the reason is in its reply.
                with suppress(ConnectionError, ssl.SSLEOFError):
                    link.request(method, target, rows and rows(), self._headers | dict(headers))
                with link.getresponse() as reply:
                    self._has_answered = True
                    if reply.status >= 300 and reply.status not in expect:
                        raise self._refusal(reply)
                    yield reply
        except ssl.SSLCertVerificationError as error:
            raise QuillprintError(f"The certificate of {self} cannot be trusted: {error.verify_message}.") from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "strerror", None) or "the connection broke"
            advice = "" if self._has_answered else " Start one with `quillprint serve`, or give its address."
            raise _NotNow(UnavailableError(f"No server answers at {self} ({cause}).{advice}")) from None

    def _refusal(self, reply: HTTPResponse) -> Exception:
        try:
            detail = str(json.loads(reply.read(1 << 20))["detail"])
        except (ValueError, LookupError, TypeError):
            detail = f"{self} answered {reply.status} {reply.reason}."
            detail += f" {_CHECK_ADDRESS}" * (reply.status < 500)
        if reply.status in _PASSING:
            return _NotNow(_PASSING[reply.status](detail), reply.getheader("Retry-After", ""))
        if reply.status == 401:
            detail += " The client takes the token from QUILLPRINT_TOKEN."
        return _ERRORS.get(reply.status, QuillprintError)(detail)

    def __str__(self) -> str:
        return f"{self._address.scheme}://{self._address.netloc.rpartition('@')[2]}"


def _whole_lines(reply: HTTPResponse) -> Iterator[bytes]:
    """`readline` would take a broken reply for a finished one."""
    unfinished = bytearray()
    while block := reply.read1(1 << 16):
        unfinished += block
        if b"\n" in block:
            *lines, unfinished = unfinished.split(b"\n")
            yield from map(bytes, lines)
    if unfinished or reply.length:
        raise IncompleteRead(bytes(unfinished))
