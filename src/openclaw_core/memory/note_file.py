"""A memory file as it is stored. A change leaves its encoding, and every other line's bytes, as they were."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import webencodings

from ..errors import UsageError
from ..files.decoding import MAX_MARKDOWN_BYTES, decode
from ..files.places import Place
from ..host.base import Host

_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++")


class Splice(NamedTuple):
    """`lines` take the place of those from index `start` up to `end`."""

    start: int
    end: int
    lines: Sequence[str] = ()


class NoteFile:
    """`data` is None if there is no such file. `text` is as every reader sees it."""

    def __init__(self, host: Host, place: Place) -> None:
        self.place = place
        try:
            self.data: bytes | None = host.read(place.real, MAX_MARKDOWN_BYTES)
        except FileNotFoundError:
            self.data = None
        self.text, self._problems = decode(place.name, self.data or b"")

    @property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    def addition(self, entry: str) -> bytes:
        """What to append, for `entry` to stand on lines of its own."""
        raw, encoding = self._decoded(may_be_damaged=False)
        # A last line without its end was typed that way, or torn by a writer that was killed.
        opening = "\n" if raw and not raw.endswith(("\n", "\r")) else ""
        added = webencodings.encode(f"{opening}{entry}\n".replace("\n", _newline(raw)), encoding)
        self._check_size(len(self.data or b"") + len(added))
        return bytes(added)

    def change_to(self, text: str) -> Splice:
        """What turns the file into `text`, sparing the lines at both ends that stay the same."""
        old, new = self.lines, text.removesuffix("\n").split("\n") if text else []
        most = min(len(old), len(new))
        start = next((index for index in range(most) if old[index] != new[index]), most)
        end = next((index for index in range(most - start) if old[~index] != new[~index]), most - start)
        return Splice(start, len(old) - end, new[start : len(new) - end])

    def spliced(self, splices: Sequence[Splice]) -> bytes:
        """The new content. `splices` are in order, and do not overlap."""
        raw, encoding = self._decoded(may_be_damaged=not any(each.lines for each in splices))
        old, new, newline, done = _LINE.findall(raw), [], _newline(raw), 0
        if is_open := bool(old) and not raw.endswith(("\n", "\r")):
            old[-1] += newline
        for start, end, lines in splices:
            own_end = old[start][len(old[start].rstrip("\r\n")) :] if start < end else newline
            new += [*old[done:start], *(line + own_end for line in lines)]
            done = end
        text = "".join([*new, *old[done:]])
        before = webencodings.encode(raw, encoding, "surrogateescape")
        mark = (self.data or b"").removesuffix(before)
        data = mark + webencodings.encode(
            text.removesuffix(newline) if is_open else text, encoding, "surrogateescape"
        )
        self._check_size(len(data))
        return bytes(data)

    def _decoded(self, may_be_damaged: bool) -> tuple[str, webencodings.Encoding]:
        """Lines can be taken from a file with stray bytes, but it must not be given a second encoding."""
        data = self.data or b""
        if self._problems and (b"\0" in data or not may_be_damaged):
            raise UsageError(
                f"nothing was written: {self._problems[0].place} is not UTF-8 text, and would then hold two "
                "encodings; save it as UTF-8"
            )
        raw, encoding = webencodings.decode(data, "utf-8", "surrogateescape")
        return raw, encoding

    def _check_size(self, size: int) -> None:
        if size > MAX_MARKDOWN_BYTES:
            raise UsageError(
                f"{self.place.name} would pass the limit of {MAX_MARKDOWN_BYTES:,} bytes, and be unreadable"
            )


def clean(name: str, text: object) -> str:
    """The argument `name`, as text that a memory file can hold."""
    if not isinstance(text, str):
        raise UsageError(f"{name} must be str, not {type(text).__name__}")
    if re.search("[\0\ud800-\udfff]", text):
        raise UsageError(f"{name} holds bytes that are not UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _newline(raw: str) -> str:
    return "\r\n" if "\r\n" in raw else "\r" if "\r" in raw and "\n" not in raw else "\n"
