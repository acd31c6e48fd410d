"""One file over ordinary HTTPS, into a part that outlasts a failure.

`hf_hub_download` will not do: it goes through Xet, which can hang, and throws a broken download away.
The hub's session has the user's proxies and certificates, and unlike its functions it adds no token.
"""

from concurrent.futures import Future
from http import HTTPStatus
from pathlib import Path
from threading import Thread

import httpx2
from huggingface_hub import constants, get_session
from huggingface_hub.utils import tqdm

from foldwise.errors import UnavailableError

PATIENCE_SECONDS = 5


class Transfer:
    """An `UnavailableError` from here holds only a cause, for the caller's sentence."""

    def __init__(self, url: str, size: int, part: Path) -> None:
        self._url, self._size, self._part = url, size, part

    @property
    def received(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def knock(self) -> None:
        """Fail quickly without a hub. A thread keeps the deadline, as no timeout covers a name's lookup."""
        answer: Future[httpx2.Response] = Future()

        def ask(client: httpx2.Client) -> None:
            try:
                answer.set_result(
                    client.head(self._url, follow_redirects=False, timeout=2 * PATIENCE_SECONDS)
                )
            except Exception as error:
                answer.set_exception(error)

        try:
            # Made before the clock starts: loading the certificates is our delay, not the hub's.
            Thread(target=ask, args=[get_session()], daemon=True).start()
            response = answer.result(PATIENCE_SECONDS)
        except TimeoutError as error:
            raise UnavailableError(f"the hub did not answer within {PATIENCE_SECONDS} seconds") from error
        # Settings of proxies and certificates fail in many ways, as a missing SOCKS package does.
        except Exception as error:
            raise UnavailableError(_unreachable(error)) from error
        _require_consent(response)

    def finish(self) -> None:
        """A connection that breaks or stalls is made again, for as long as each one gets further."""
        while (before := self.received) < self._size:
            try:
                self._receive(before)
                cause = "the connection broke"
            except httpx2.ReadTimeout:
                cause = f"nothing arrived for {constants.HF_HUB_DOWNLOAD_TIMEOUT} seconds"
            except httpx2.RequestError as error:
                cause = "the connection broke" if self.received else _unreachable(error)
            if self.received <= before:
                kept = f". The next try goes on from {self.received / 1e6:.1f} MB" if self.received else ""
                raise UnavailableError(cause + kept)

    def _receive(self, start: int) -> None:
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
        with get_session().stream(
            "GET", self._url, headers=headers, follow_redirects=True, timeout=timeout
        ) as response:
            _require_consent(response)
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                start = 0
            if int(response.headers.get("Content-Length", self._size - start)) != self._size - start:
                raise UnavailableError("something else came in its place, such as a network's sign-in page")
            with (
                self._part.open("ab" if start else "wb") as part,
                tqdm(
                    total=self._size, initial=start, unit="B", unit_scale=True, leave=False, disable=None
                ) as bar,
            ):
                for chunk in response.iter_bytes():
                    bar.update(part.write(chunk))
                    if part.tell() > self._size:
                        break


def _require_consent(response: httpx2.Response) -> None:
    if response.is_error:
        raise UnavailableError(f"the hub refused (HTTP {response.status_code})")


def _unreachable(error: Exception) -> str:
    detail = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
    return f"the hub could not be reached ({detail})"
