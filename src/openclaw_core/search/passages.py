"""One text, split into passages and ready to be searched."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..text import markdown
from .languages import ENGLISH, passage_languages
from .results import Passage
from .terms import Analyzer

_PASSAGE_CHARS = 600
_HEADING_TERM_BYTES = 96
_PIECE = re.compile(
    rf".{{1,{_PASSAGE_CHARS}}}(?:\Z|[.!?]\s|[。！？])|.{{1,{_PASSAGE_CHARS}}}\s|.{{1,{_PASSAGE_CHARS}}}"
)
_NONE = (-1, 0)
_STARTS_PASSAGE = ("heading", "item", "row", "delimiter")


@dataclass(frozen=True, slots=True, eq=False)
class Analyzed:
    """Each row of `spans` is a passage: start and end offset, first and last line, then the offset and
    line of its lead-in, and of its heading.

    `terms` holds the terms of all passages in a row, `counts` of them each, the heading's included.
    Passages that differ only in their digits have the same one of `shapes`. `languages` are those,
    English aside, in which some passage was stemmed.
    """

    text: str
    spans: NDArray[np.int32]
    terms: NDArray[np.int64]
    counts: NDArray[np.int32]
    shapes: NDArray[np.int64]
    headings: NDArray[np.bool_]
    languages: frozenset[str]

    def passage(self, path: str, span: Sequence[int]) -> Passage:
        start, end, first, last, lead_in, lead_in_line, heading, heading_line = span
        is_part = self.text[start - 1 : start].strip("\n") or self.text[end : end + 1].strip("\n")
        above = (self._line(lead_in)[-_PASSAGE_CHARS:], lead_in_line, self._line(heading), heading_line)
        return Passage(path, first, last, self.text[start:end], *above, bool(is_part))

    def _line(self, offset: int) -> str:
        return "" if offset < 0 else self.text[offset : self.text.index("\n", offset)]


def analyze(text: str, analyzer: Analyzer) -> Analyzed:
    return _analyzed(text, _spans(text), analyzer)


def analyze_whole(text: str, analyzer: Analyzer) -> Analyzed:
    """As one passage."""
    return _analyzed(text, [([0, len(text), 1, 1, *_NONE, *_NONE], 0)], analyzer)


def passage_texts(text: str) -> list[str]:
    return [text[start:end] for (start, end, *_), _ in _spans(text)]


def _analyzed(text: str, passages: Iterable[tuple[list[int], int]], analyzer: Analyzer) -> Analyzed:
    spans, packed, shapes, levels = [], [], [], []
    heading, language_of, languages = b"", passage_languages(text), set()
    for span, level in passages:
        passage = text[span[0] : span[1]]
        if language_of:
            languages.add(language := language_of(passage))
            own = analyzer.of(language).pack(passage)
        else:
            own = analyzer.pack(passage)
        levels.append(level)
        shapes.append(hash(passage.encode(errors="replace").translate(None, b"0123456789")))
        spans.append(span)
        packed.append(own if level else own + heading)
        if level:  # A title tells one passage of its document from no other.
            heading = own[:_HEADING_TERM_BYTES] if level > 1 else b""
    return Analyzed(
        text,
        np.array(spans, np.int32).reshape(-1, 8),
        np.frombuffer(b"".join(packed), np.int64),
        np.array([len(terms) // 8 for terms in packed], np.int32),
        np.array(shapes, np.int64),
        np.array(levels, np.bool_),
        frozenset(languages - {ENGLISH}),
    )


def _spans(text: str) -> Iterator[tuple[list[int], int]]:
    """Bullets, rows, headings and paragraphs, each with its level if it is a heading and else 0."""
    span: list[int] = []
    offset, lead_in, heading = 0, _NONE, _NONE
    for number, (kind, line, indent, mark) in enumerate(markdown.lines(text), 1):
        end, is_blank = offset + len(line), not line or line.isspace()
        if kind == "delimiter" and span:
            lead_in = (span[0], span[2])
        if span and (is_blank or kind in _STARTS_PASSAGE or end - span[0] > _PASSAGE_CHARS):
            yield span, 0
            span = []
        if not (is_blank or kind in ("item", "row", "delimiter") or indent):
            lead_in = _NONE
        if is_blank:
            pass
        elif len(line) > 2 * _PASSAGE_CHARS:
            for piece in _PIECE.finditer(line):
                yield [offset + piece.start(), offset + piece.end(), number, number, *lead_in, *heading], 0
        elif kind == "heading":
            yield [offset, end, number, number, *_NONE, *_NONE], len(mark)
            heading = (offset, number)
        elif span:
            span[1], span[3] = end, number
        else:
            span = [offset, end, number, number, *lead_in, *heading]
        if markdown.announces(line) and kind != "heading":
            lead_in = (offset, number)
        offset = end + 1
    if span:
        yield span, 0
