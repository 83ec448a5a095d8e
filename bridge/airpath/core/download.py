"""Fetching one file within a size limit, with errors that say what to do."""

from collections.abc import Callable

import pooch

from airpath.core.errors import SetupError

TIMEOUT_S = (5, 30)  # to connect, and between two pieces

Progress = Callable[[int, int], None]
"""Called with the bytes so far and the bytes in all, which is 0 when the server does not say."""


class NotOnServer(SetupError):
    """The server has no such file."""


class _Receiver:
    """Both the file and the progress bar that pooch asks for."""

    def __init__(self, url: str, limit_bytes: int, progress: Progress | None) -> None:
        self.url, self.limit_bytes, self.progress = url, limit_bytes, progress
        self.content = bytearray()
        self.total = 0

    def write(self, piece: bytes) -> None:
        self.content += piece
        if max(len(self.content), self.total) > self.limit_bytes:
            raise SetupError(f"{self.url} is larger than {self.limit_bytes // 2**20} MB")
        if self.progress:
            self.progress(len(self.content), self.total)

    def _ignore(self, *_: object) -> None:
        pass

    flush = update = reset = close = _ignore


def download(
    url: str, limit_bytes: int, if_offline: str, progress: Progress | None = None
) -> bytes:
    """`if_offline` says what to do on a machine with no network."""
    receiver = _Receiver(url, limit_bytes, progress)
    fetch = pooch.HTTPDownloader(progressbar=receiver, chunk_size=2**16, timeout=TIMEOUT_S)
    try:
        fetch(url, receiver, None)
    except OSError as error:  # which every error of `requests` is
        raise _explained(url, error, bool(receiver.content), if_offline) from None
    return bytes(receiver.content)


def _explained(url: str, error: OSError, had_started: bool, if_offline: str) -> SetupError:
    if isinstance(error, ValueError):
        return SetupError(f"{url} is not an http:// or https:// address")
    if (response := getattr(error, "response", None)) is not None:
        kind = NotOnServer if response.status_code == 404 else SetupError
        return kind(f"{url}: the server answered {response.status_code} {response.reason}")
    if had_started:
        return SetupError(f"the download of {url} broke off; nothing was installed, so try again")
    cause: BaseException = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper
    return SetupError(f"cannot reach {url} ({cause}). If this machine is offline, {if_offline}")
