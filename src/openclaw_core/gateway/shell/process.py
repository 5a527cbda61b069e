"""Runs one program, within bounds of time and of memory for its output."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from ...errors import UsageError

KEPT_BYTES = 64 * 1024


class Finished(NamedTuple):
    """`status` is None if it ran out of time. `dropped` bytes are missing between `head` and `tail`."""

    status: int | None
    head: bytes
    tail: bytes = b""
    dropped: int = 0


def run_process(
    argv: Sequence[str], seconds: float, env: Mapping[str, str], cwd: str | None = None, stdin: bytes = b""
) -> Finished:
    """stderr is joined to stdout. Whatever the program leaves running is stopped with it."""
    try:
        process = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot run {argv[0]!r}: {getattr(error, 'strerror', None) or error}") from None
    assert process.stdin is not None
    assert process.stdout is not None
    output = _Output(process.stdout)
    threading.Thread(target=_feed, args=(process.stdin, stdin), daemon=True).start()
    output.start()
    try:
        status = process.wait(seconds)
    except subprocess.TimeoutExpired:
        status = None
    finally:
        _stop(process)
    output.join(1)  # A daemon that left the group may hold the pipe open.
    return Finished(status, bytes(output.head), bytes(output.tail), output.dropped)


class _Output(threading.Thread):
    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._pipe, self.head, self.tail, self.dropped = pipe, bytearray(), bytearray(), 0

    def run(self) -> None:
        with self._pipe:
            while chunk := self._pipe.read(KEPT_BYTES):
                (self.head if len(self.head) < KEPT_BYTES else self.tail).extend(chunk)
                self.dropped += (excess := max(0, len(self.tail) - KEPT_BYTES))
                del self.tail[:excess]


def _feed(pipe: IO[bytes], data: bytes) -> None:
    rest = memoryview(data)
    with suppress(OSError), pipe:  # The program need not read it.
        while rest:
            rest = rest[pipe.write(rest) :]


def _stop(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
