"""One text, split into passages and ready to be searched."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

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
_SPAN = 8  # The numbers in one.
_UNDER_LEAD_IN = frozenset(("item", "row", "delimiter"))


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
    return _analyzed(text, *_spans(text), analyzer)


def analyze_whole(text: str, analyzer: Analyzer) -> Analyzed:
    """As one passage."""
    return _analyzed(text, [0, len(text), 1, 1, *_NONE, *_NONE], {}, analyzer)


def passage_texts(text: str) -> list[str]:
    return _texts(text, _spans(text)[0])


def _texts(text: str, spans: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip(spans[::_SPAN], spans[1::_SPAN], strict=True)]


def _analyzed(text: str, spans: list[int], levels: dict[int, int], analyzer: Analyzer) -> Analyzed:
    """A step at a time for all passages, which is much faster than all steps for each."""
    texts = _texts(text, spans)
    chunks = list(map(str.split, texts))
    if language_of := passage_languages(text, chain.from_iterable(chunks)):
        languages = list(map(language_of, texts))
        packed = list(map(Analyzer.pack_chunks, map(analyzer.of, languages), chunks))
    else:
        languages, packed = [], list(map(analyzer.pack_chunks, chunks))
    for start, end in pairwise([*levels, len(texts)]):
        if levels[start] > 1:  # A title tells one passage of its document from no other.
            heading = packed[start][:_HEADING_TERM_BYTES]
            packed[start + 1 : end] = [own + heading for own in packed[start + 1 : end]]
    shapes = [hash(each.encode(errors="replace").translate(None, b"0123456789")) for each in texts]
    headings = np.zeros(len(texts), np.bool_)
    headings[list(levels)] = True
    return Analyzed(
        text,
        np.fromiter(spans, np.int32, len(spans)).reshape(-1, _SPAN),
        np.frombuffer(b"".join(packed), np.int64),
        np.fromiter(map(len, packed), np.int32, len(packed)) // 8,
        np.array(shapes, np.int64),
        headings,
        frozenset(languages) - {ENGLISH},
    )


def _spans(text: str) -> tuple[list[int], dict[int, int]]:
    """Bullets, rows, headings and paragraphs, span after span; and each heading's level, by its place."""
    spans: list[int] = []
    levels = {}
    end, lead_in, heading = -1, _NONE, _NONE
    start = None  # Of the last span, while a line may still join it.
    for number, (kind, line, indent, mark) in enumerate(markdown.lines(text), 1):
        offset, end = end + 1, end + 1 + len(line)
        if not line or line.isspace():
            start = None
            continue
        if kind not in _UNDER_LEAD_IN:
            lead_in = lead_in if indent else _NONE
        elif kind == "delimiter" and start is not None:
            lead_in = (start, spans[-6])
        if len(line) > 2 * _PASSAGE_CHARS:
            for piece in _PIECE.finditer(line):
                spans += (offset + piece.start(), offset + piece.end(), number, number, *lead_in, *heading)
            start = None
        elif kind == "heading":
            levels[len(spans) // _SPAN] = len(mark)
            spans += (offset, end, number, number, *_NONE, *_NONE)
            start, heading = None, (offset, number)
        elif start is None or kind in _UNDER_LEAD_IN or end - start > _PASSAGE_CHARS:
            spans += (offset, end, number, number, *lead_in, *heading)
            start = offset
        else:
            spans[-7], spans[-5] = end, number
        if kind != "heading" and markdown.announces(line):
            lead_in = (offset, number)
    return spans, levels
