"""One memory file, split into passages and ready to be searched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from .terms import Analyzer

_PASSAGE_CHARS = 600
_STARTS_ENTRY = re.compile(r"\s*(?:[-*+]\s|\d{1,9}[.)]\s|\|)|(#{1,6})\s")
_IN_LIST = re.compile(r"[-*+]\s|\d{1,9}[.)]\s|\s")
_PIECE = re.compile(
    rf".{{1,{_PASSAGE_CHARS}}}(?:\Z|[.!?]\s|[。！？])|.{{1,{_PASSAGE_CHARS}}}\s|.{{1,{_PASSAGE_CHARS}}}"
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905


@dataclass(frozen=True, slots=True, eq=False)
class Note:
    """Each row of `spans` is a passage: start and end offset, then first and last line.

    `terms` holds the terms of all passages in a row, `counts` of them each, the heading's included.
    Passages that differ only in their digits have the same one of `shapes`.
    """

    text: str
    spans: NDArray[np.int32]
    terms: NDArray[np.int64]
    counts: NDArray[np.int32]
    shapes: NDArray[np.int64]


def read_note(text: str, analyzer: Analyzer) -> Note:
    spans, packed, shapes = [], [], []
    heading = b""
    for start, end, first, last, level in _passages(text):
        own = analyzer.pack(text[start:end])
        shapes.append(hash(text[start:end].encode().translate(None, b"0123456789")))
        spans.append((start, end, first, last))
        packed.append(own if level else own + heading)
        if level:
            heading = own[:96] if level > 1 else b""  # A title tells one passage of its file from no other.
    return Note(
        text,
        np.array(spans, np.int32).reshape(-1, 4),
        np.frombuffer(b"".join(packed), np.int64),
        np.array([len(terms) // 8 for terms in packed], np.int32),
        np.array(shapes, np.int64),
    )


def label(name: str, day: date | None) -> str:
    """The words by which a file as a whole is found: those of its name, and its date as people write it."""
    words = (re.sub(r"\d+", " ", name[:-3]) if day else name[:-3]).replace("/", " ")
    return f"{words} {day} {day.day} {_MONTHS[day.month - 1]}" if day else words


def lead_in(text: str, start: int) -> str:
    """The line, such as "Never do this:", that introduces the list whose bullet is at `start`."""
    if not _IN_LIST.match(text, start):
        return ""
    for line in reversed(text[max(0, start - 8_000) : start].split("\n")):
        if line.rstrip("*_ ").endswith((":", "：")):
            return line[-_PASSAGE_CHARS:]
        if line and not _IN_LIST.match(line):
            break
    return ""


def _passages(text: str) -> Iterator[tuple[int, int, int, int, int]]:
    """Bullets, rows, headings and paragraphs. The last value is a heading's level, else 0."""
    start = end = first = last = offset = 0
    for number, line in enumerate(text.split("\n"), 1):
        entry = _STARTS_ENTRY.match(line)
        blank = not line or line.isspace()
        if first and (entry or blank or offset + len(line) - start > _PASSAGE_CHARS):
            yield start, end, first, last, 0
            first = 0
        if len(line) > 2 * _PASSAGE_CHARS and not blank:
            for piece in _PIECE.finditer(line):
                yield offset + piece.start(), offset + piece.end(), number, number, 0
        elif entry and entry[1]:
            yield offset, offset + len(line), number, number, len(entry[1])
        elif not blank:
            if not first:
                start, first = offset, number
            end, last = offset + len(line), number
        offset += len(line) + 1
    if first:
        yield start, end, first, last, 0
