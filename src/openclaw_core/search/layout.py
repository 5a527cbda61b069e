"""Divides texts into passages: bullets, rows, headings and paragraphs. All their lines are taken at once."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ..text import markdown
from .arrays import Indexes, Mask, edges_of

PASSAGE_CHARS = 600
_PIECE = re.compile(
    rf".{{1,{PASSAGE_CHARS}}}(?:\Z|[.!?]\s|[。！？])|.{{1,{PASSAGE_CHARS}}}\s|.{{1,{PASSAGE_CHARS}}}"
)
_CODES = {kind: code for code, kind in enumerate(get_args(markdown.Kind))}
START, END, HEADING = 0, 1, 6  # Columns of `spans`.
_NONE, _UNCHANGED = -1, -2


class Layout(NamedTuple):
    """The passages of some texts in a row, `sizes` of them each.

    Each row of `spans` is a passage: start and end offset, first and last line, then the offset and line
    of its lead-in, and of its heading; -1 and 0 for none. `levels` is 0 for any passage but a heading.
    """

    spans: NDArray[np.int32]
    levels: Indexes
    sizes: Indexes


class _Lines:
    """Those of all texts, numbered from 0. Offsets are as if the texts were joined by line ends."""

    def __init__(self, texts: Sequence[str]) -> None:
        each = [text.split("\n") for text in texts]
        self.texts = list(chain.from_iterable(each))
        sizes, count = np.array(list(map(len, each))), len(self.texts)
        self.firsts = edges_of(sizes)[:-1]
        self.text_of = np.repeat(np.arange(len(texts), dtype=np.int32), sizes)
        lengths = np.fromiter(map(len, self.texts), np.int32, count)
        self.ends = np.cumsum(lengths + 1, dtype=np.int32) - 1
        self.starts = self.ends - lengths
        self.is_blank = np.fromiter(map(str.isspace, self.texts), np.bool_, count) | (lengths == 0)
        self.is_long = lengths > 2 * PASSAGE_CHARS
        kinds = chain.from_iterable(map(markdown.kinds, each))
        self._codes = np.fromiter(map(_CODES.__getitem__, kinds), np.int8, count)

    def are(self, *kinds: markdown.Kind) -> Mask:
        return np.array([kind in kinds for kind in _CODES])[self._codes]


def lay_out(texts: Sequence[str]) -> Layout:
    lines = _Lines(texts)
    is_heading = lines.are("heading") & ~lines.is_long
    is_listed = lines.are("item", "row", "delimiter")
    ends_passage = lines.is_blank | lines.is_long | is_heading
    may_continue = np.append(False, ~ends_passage[:-1])
    may_continue[lines.firsts] = False
    firsts, lasts = _passages(lines, may_continue & ~(ends_passage | is_listed))

    headings = np.full(len(lines.texts), _UNCHANGED)
    headings[lines.firsts] = _NONE
    headings[is_heading] = np.flatnonzero(is_heading)
    above = (_lead_ins(lines, firsts, is_listed, may_continue), _carried_on(headings))
    first_line = lines.firsts[lines.text_of[firsts]]
    base = lines.starts[first_line]
    columns = [
        lines.starts[firsts] - base,
        lines.ends[lasts] - base,
        firsts - first_line + 1,
        lasts - first_line + 1,
    ]
    for each in above:
        is_none = (each[firsts] == _NONE) | is_heading[firsts]
        columns.append(np.where(is_none, -1, lines.starts[each[firsts]] - base))
        columns.append(np.where(is_none, 0, each[firsts] - first_line + 1))
    spans, firsts = _in_pieces(lines, np.column_stack(columns).astype(np.int32), firsts)

    levels = np.zeros(len(firsts), np.int8)
    levels[is_heading[firsts]] = [
        markdown.level(lines.texts[each]) for each in np.flatnonzero(is_heading).tolist()
    ]
    return Layout(spans, levels, np.bincount(lines.text_of[firsts], minlength=len(texts)))


def as_wholes(texts: Sequence[str]) -> Layout:
    """Each text as one passage."""
    spans = np.array([(0, len(text), 1, 1, -1, 0, -1, 0) for text in texts], np.int32)
    return Layout(spans, np.zeros(len(texts), np.int8), np.ones(len(texts), np.intp))


def _passages(lines: _Lines, continues: Mask) -> tuple[Indexes, Indexes]:
    """The first and the last line of each. A long paragraph makes several."""
    edges = np.append(np.flatnonzero(~continues), len(continues))
    for index in np.flatnonzero(
        lines.ends[edges[1:] - 1] - lines.starts[edges[:-1]] > PASSAGE_CHARS
    ).tolist():
        first, end = edges[index : index + 2].tolist()
        starts, ends, line = lines.starts[first:end].tolist(), lines.ends[first:end].tolist(), 0
        while (line := bisect_right(ends, starts[line] + PASSAGE_CHARS, line + 1)) < len(ends):
            continues[first + line] = False
    edges = np.append(np.flatnonzero(~continues), len(continues))
    has_text = ~lines.is_blank[edges[:-1]]
    return edges[:-1][has_text], edges[1:][has_text] - 1


def _lead_ins(lines: _Lines, firsts: Indexes, is_listed: Mask, may_continue: Mask) -> Indexes:
    """For each line, that which introduces its list or heads its table."""
    ends_list = ~(lines.is_blank | is_listed)
    prose = np.flatnonzero(ends_list & ~lines.are("inside", "closing"))
    ends_list[prose] = [lines.texts[each][0] not in markdown.INDENT for each in prose.tolist()]
    said = np.flatnonzero(~lines.is_blank)
    leading = said[:-1][~ends_list[said[1:]] & ~lines.are("heading")[said[:-1]]]
    announcing = np.array(
        [each for each in leading.tolist() if markdown.announces(lines.texts[each])], np.intp
    )
    delimiters = np.flatnonzero(lines.are("delimiter") & may_continue)

    changes = np.full(len(lines.texts), _UNCHANGED)
    changes[announcing + 1] = announcing
    changes[delimiters] = firsts[firsts.searchsorted(delimiters) - 1]
    changes[ends_list] = changes[lines.firsts] = _NONE
    return _carried_on(changes)


def _carried_on(changes: Indexes) -> Indexes:
    """Each value holds until the next."""
    places = np.flatnonzero(changes != _UNCHANGED)
    return np.repeat(changes[places], np.diff(places, append=len(changes)))


def _in_pieces(lines: _Lines, spans: NDArray[np.int32], firsts: Indexes) -> tuple[NDArray[np.int32], Indexes]:
    """With several passages for each very long line."""
    is_long = lines.is_long[firsts]
    if pieces := [
        [each.span() for each in _PIECE.finditer(lines.texts[line])] for line in firsts[is_long].tolist()
    ]:
        counts = np.ones(len(firsts), np.intp)
        counts[is_long] = list(map(len, pieces))
        spans, firsts, is_long = spans.repeat(counts, axis=0), firsts.repeat(counts), is_long.repeat(counts)
        spans[is_long, :2] = spans[is_long, :1] + np.concatenate(pieces)
    return spans, firsts
