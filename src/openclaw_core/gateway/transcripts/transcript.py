"""One conversation: a file of JSON lines that only ever grows."""

import errno
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ...config.install import absolute_argument
from ...errors import StoreError, StrPath, UsageError, expect, host_faults
from ...files.decoding import decode
from ...host.base import PRIVATE, Host, WritableHost
from ...host.choice import is_writable, readable
from ...text import paths
from ..storage import MAX_STORE_BYTES
from .history import MADE_UP_ID, Entry, History, build_history, parse_lines, reaches_back
from .shapes import is_message
from .tokens import reported_tokens
from .window import Plan

MAX_ENTRY_BYTES = 16 * 1024 * 1024
_OUR_NAME = r"/\d{6,}\.jsonl$"


@host_faults
def read_transcript(path: StrPath, host: Host | None = None) -> History:
    """Read one of our transcripts, one of OpenClaw's, or plain `{"role", "content", "ts"}` lines."""
    host = readable(host)
    path = absolute_argument(host, "path", path)
    try:
        data = host.read(path, MAX_STORE_BYTES)
    except OSError as error:
        # Whatever we acknowledged must open, however long it has grown.
        if error.errno == errno.EFBIG and re.search(_OUR_NAME, path) and is_writable(host):
            return Transcript(host, path).history()
        raise
    entries, damaged = parse_lines(decode(path, data)[0].split("\n"))
    if damaged and not entries:
        raise StoreError(f"{path} is not a transcript: it should hold one JSON object on each line")
    return build_history(entries, damaged)


def encode_entry(entry: Entry) -> bytes:
    try:
        # A lone surrogate comes out as the JSON escape for it.
        line = json.dumps(entry, ensure_ascii=False, allow_nan=False).encode(errors="backslashreplace")
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"a message must be plain JSON data ({type(error).__name__})") from None
    if len(line) > MAX_ENTRY_BYTES:
        raise UsageError(f"a message may take at most {MAX_ENTRY_BYTES:,} bytes")
    return line + b"\n"


class Transcript:
    """One conversation, in the file `path`. Made by `Transcripts`.

    A write is durable when it returns, and safe with several processes.
    """

    def __init__(self, host: WritableHost, path: str) -> None:
        self._host, self.path = host, path

    def append(self, message: Mapping[str, Any], *, usage: object = None) -> str:
        """Add a message in any provider's shape, or an item of the Responses API. Returns its entry's id.

        With a reply, pass the response's `usage`: the context window then goes by the provider's count.
        """
        if not (isinstance(message, Mapping) and is_message(dict(message))):
            raise UsageError(
                'a message is a mapping with a role or a type, such as {"role": "user", "content": "hi"}'
            )
        return add_message(self, dict(message), reported_tokens(usage))["id"]

    def record_flush(self) -> None:
        """Note that the model has had `flush_prompt`, so that it is not due again before a compaction."""
        self._add("memory_flush")

    def record_compaction(self, plan: Plan, summary: str) -> None:
        """From now on, `history` has the summary in place of what it sums up. The file keeps everything."""
        expect("plan", plan, Plan)
        expect("summary", summary, str)
        if not summary.strip():
            raise UsageError("the summary is empty, and would make the model forget the conversation")
        self._add("compaction", summary=plan.fit(summary), **plan.marks)

    @host_faults
    def history(self) -> History:
        """The conversation since its last compaction."""
        for lines, is_whole in self._ends():
            entries, damaged = parse_lines(lines)
            if is_whole or reaches_back(entries):
                break
        return build_history(entries, damaged)

    @host_faults
    def last_active(self) -> datetime | None:
        """When the last entry was written, in UTC."""
        if entry := self._last()[0]:
            with suppress(TypeError, ValueError):
                return datetime.fromisoformat(entry.get("timestamp", "")).astimezone(UTC)
        return None

    @host_faults
    def last_id(self) -> str | None:
        """The id of the last entry. While it stays the same, so does `history`."""
        return self._last()[0].get("id")

    def __repr__(self) -> str:
        return f"<Transcript {self.path}>"

    @host_faults
    def _add(self, kind: str, **fields: object) -> dict[str, str]:
        with self._host.lock(paths.join(paths.parent(self.path), ".lock"), PRIVATE):
            last, torn = self._last()
            parent = last.get("id", "")
            entry: dict[str, str] = {
                "type": kind,
                "id": os.urandom(8).hex(),
                "parentId": "" if parent.startswith(MADE_UP_ID) else parent,
                "timestamp": self._host.now().isoformat(),
            }
            self._host.append(self.path, (b"\n" if torn else b"") + encode_entry(entry | fields))
        return entry

    def _last(self) -> tuple[Entry, bool]:
        """The last entry, empty if there is none; and whether the last line is torn."""
        for lines, _ in self._ends():
            for line in reversed(lines):
                if entries := parse_lines([line])[0]:
                    return entries[0], bool(lines[-1])
        return {}, bool(lines[-1])

    def _ends(self) -> Iterator[tuple[list[str], bool]]:
        """Ever more of the last lines, and whether they are all."""
        size, is_whole = 8_192, False
        while not is_whole:
            data = self._host.tail(self.path, size)
            lines, is_whole = data.decode(errors="replace").split("\n"), len(data) < size
            yield lines if is_whole else lines[1:], is_whole
            size *= 16


def add_message(transcript: Transcript, message: dict[str, Any], tokens: int | None) -> dict[str, str]:
    """Returns its entry's `id`, and the `parentId` by which a writer can tell if another came between."""
    usage = {"usage": {"total_tokens": tokens}} if tokens else {}
    return transcript._add("message", message=message, **usage)
