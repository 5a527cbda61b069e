"""Requests to a registry, within the limits that OpenClaw's client keeps."""

import io
import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from ..errors import ClawHubError, UsageError, needs_extra
from ..text.plain import clip, one_line

with needs_extra("clawhub"):
    import httpx

MAX_JSON_BYTES = 16 * 1024 * 1024
MAX_ARCHIVE_BYTES = 256 * 1024 * 1024
_SECONDS = 30
_ARCHIVE_SECONDS = 600
_PAUSES = (1, 3, 10)
_LONGEST_PAUSE = 60
_PASSING_FAULTS = (500, 502, 503, 504)


class Answer(NamedTuple):
    status: int
    body: bytes
    wait: float | None

    def data(self) -> dict[str, Any]:
        """Empty unless it is a JSON object."""
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(self.body), dict):
                return found
        return {}


class Transport:
    """The token goes to the origin of `url` and to no other, also after a redirect."""

    def __init__(self, url: str, token: str | None) -> None:
        try:
            self._origin = httpx.URL(url)
        except httpx.InvalidURL:
            self._origin = httpx.URL()
        if self._origin.scheme not in ("http", "https") or self._origin.userinfo or not self._origin.host:
            raise UsageError("the registry must be an http or https URL, without a user or a password")
        if token and not (token.isascii() and token.isprintable()):
            raise UsageError("the token holds characters that no token has")
        self.url, self._token = url.rstrip("/"), token

    def ask(self, path: str, body: object = None, **query: object) -> Answer:
        """A GET below the API's root or, with a `body`, a POST."""
        given = {name: str(value) for name, value in query.items() if value is not None}
        return self._send(
            httpx.URL(f"{self.url}/api/v1/{path}", params=given), body, MAX_JSON_BYTES, _SECONDS
        )

    def download(self, url: str, **query: str) -> Answer:
        try:
            whole = httpx.URL(f"{self.url}/").join(url)
        except httpx.InvalidURL:
            raise ClawHubError("ClawHub named a download that is no URL") from None
        return self._send(
            whole.copy_with(params=query) if query else whole, None, MAX_ARCHIVE_BYTES, _ARCHIVE_SECONDS
        )

    def refusal(self, answer: Answer) -> ClawHubError:
        if answer.status == 429:
            wait = "later" if answer.wait is None else f"in {answer.wait:.0f} seconds"
            return ClawHubError(f"ClawHub's rate limit is reached; try again {wait}")
        said = str(answer.data().get("message") or answer.body[:10_000].decode(errors="replace"))
        said = said.replace(self._token, "[secret]") if self._token else said
        return ClawHubError(f"ClawHub answered {answer.status}: {one_line(clip(said, 300))}")

    def _send(self, url: httpx.URL, body: object, limit: int, seconds: float) -> Answer:
        pauses = list(_PAUSES if body is None else ())
        while True:
            try:
                answer = self._once(url, body, limit, seconds)
            except httpx.HTTPError as error:
                if not pauses:
                    raise ClawHubError(f"{url.host} cannot be reached ({type(error).__name__})") from None
                time.sleep(pauses.pop(0))
                continue
            if answer.status not in _PASSING_FAULTS or not pauses or (answer.wait or 0) > _LONGEST_PAUSE:
                return answer
            pause = pauses.pop(0)
            time.sleep(pause if answer.wait is None else answer.wait)

    def _once(self, url: httpx.URL, body: object, limit: int, seconds: float) -> Answer:
        deadline, data = time.monotonic() + seconds, io.BytesIO()
        with (
            httpx.Client(
                timeout=_SECONDS, follow_redirects=True, event_hooks={"request": [self._prepare]}
            ) as client,
            client.stream("GET" if body is None else "POST", url, json=body) as response,
        ):
            for part in response.iter_bytes():
                data.write(part)
                if data.tell() > limit:
                    raise ClawHubError(f"the answer of {url.host} is larger than {limit:,} bytes")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
            return Answer(response.status_code, data.getvalue(), _wait(response.headers))

    def _prepare(self, request: httpx.Request) -> None:
        """For each request, those of redirects too."""
        url, origin = request.url, self._origin
        if origin.scheme == "https" and url.scheme != "https":
            raise ClawHubError("ClawHub named a download that is not over https")
        request.headers.pop("Authorization", None)
        if self._token and (url.scheme, url.host, url.port) == (origin.scheme, origin.host, origin.port):
            request.headers["Authorization"] = f"Bearer {self._token}"


def _wait(headers: httpx.Headers) -> float | None:
    """The seconds after which the server wants to be asked again, if it says."""
    said = headers.get("Retry-After") or headers.get("RateLimit-Reset") or ""
    with suppress(ValueError):
        return (
            float(said) if said.isdecimal() else max(0, parsedate_to_datetime(said).timestamp() - time.time())
        )
    return None
