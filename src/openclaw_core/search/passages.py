"""Texts split into passages and ready to be searched."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .arrays import Indexes, Mask, Terms, edges_of, ranges
from .languages import ENGLISH, MARKERS, passage_languages
from .layout import HEADING, PASSAGE_CHARS, START, Layout, lay_out
from .results import Passage
from .terms import Analyzer, term_places, with_pairs
from .words import Words, split_words

_HEADING_TERMS = 12
_NAME_WORDS = 3
_BATCH_CHARS = 1 << 20


@dataclass(frozen=True, slots=True, eq=False)
class Analyzed:
    """One text. `spans` are as in a Layout.

    `terms` holds the terms of all passages in a row, `counts` of them each, the heading's included.
    Passages that differ only in their numbers have the same one of `shapes`. For one that opens with a
    name and a colon, `speakers` has the name's first word or pair; for any other, 0. `languages` are
    those, English aside, in which some passage was stemmed.
    """

    text: str
    spans: NDArray[np.int32]
    terms: Terms
    counts: NDArray[np.int32]
    shapes: NDArray[np.int64]
    speakers: Terms
    headings: Mask
    languages: frozenset[str]

    def passage(self, path: str, span: Sequence[int]) -> Passage:
        start, end, first, last, lead_in, lead_in_line, heading, heading_line = span
        is_part = self.text[start - 1 : start].strip("\n") or self.text[end : end + 1].strip("\n")
        above = (self._line(lead_in)[-PASSAGE_CHARS:], lead_in_line, self._line(heading), heading_line)
        return Passage(path, first, last, self.text[start:end], *above, bool(is_part))

    def passage_texts(self) -> list[str]:
        return _texts(self.text, self.spans)

    def _line(self, offset: int) -> str:
        return "" if offset < 0 else self.text[offset : self.text.index("\n", offset)]


def analyze(
    texts: Iterable[str], analyzer: Analyzer, divide: Callable[[Sequence[str]], Layout] = lay_out
) -> list[Analyzed]:
    """Many at once cost far less than one at a time."""
    return [each for batch in _batches(texts) for each in _analyzed(batch, divide(batch), analyzer)]


def passage_texts(texts: Iterable[str]) -> Iterator[str]:
    """Those of one text after another."""
    for batch in _batches(texts):
        layout = lay_out(batch)
        for text, spans in zip(batch, np.split(layout.spans, np.cumsum(layout.sizes)[:-1]), strict=True):
            yield from _texts(text, spans)


def _texts(text: str, spans: NDArray[np.int32]) -> list[str]:
    return [text[start:end] for start, end in spans[:, :2].tolist()]


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + 1) > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _analyzed(texts: list[str], layout: Layout, analyzer: Analyzer) -> Iterator[Analyzed]:
    words, offsets = split_words("\n".join(texts)), edges_of([len(text) + 1 for text in texts])
    starts = layout.spans[:, START] + np.repeat(offsets[:-1], layout.sizes)
    first_words = np.append(words.starts.searchsorted(starts), len(words.starts))
    first_passages = edges_of(layout.sizes)
    passages = [slice(*each) for each in pairwise(first_passages.tolist())]

    terms, languages = analyzer.terms(words.spellings)[words.which], []
    for text, own, markers in zip(texts, passages, _markers(words, first_words[first_passages]), strict=True):
        language_of = passage_languages(text, markers)
        spoken = list(map(language_of, _texts(text, layout.spans[own]))) if language_of else []
        languages.append(frozenset(spoken) - {ENGLISH})
        for language in languages[-1]:
            chosen = own.start + np.flatnonzero([each == language for each in spoken])
            places = ranges(first_words[chosen], first_words[chosen + 1] - first_words[chosen])
            terms[places] = analyzer.of(language).terms(words.spelled(places))

    shapes, headings = np.diff(edges_of(terms * ~words.is_numbered)[first_words]), layout.levels > 0
    terms = with_pairs(words, terms)
    speakers = _speakers(words, terms, first_words)
    terms, counts = _with_headings(terms, term_places(words, first_words), layout)
    term_edges = pairwise(edges_of(counts)[first_passages].tolist())
    for text, own, (start, end), others in zip(texts, passages, term_edges, languages, strict=True):
        yield Analyzed(
            text,
            layout.spans[own],
            terms[start:end],
            counts[own],
            shapes[own],
            speakers[own],
            headings[own],
            others,
        )


def _markers(words: Words, edges: Indexes) -> Iterator[list[str]]:
    """Between each two of `edges`, the words that tell a language."""
    is_marker = np.fromiter(map(MARKERS.__contains__, words.spellings), np.bool_, len(words.spellings))
    places = np.flatnonzero(is_marker[words.which] & words.is_alone)
    found = words.spelled(places)
    return (found[start:end] for start, end in pairwise(places.searchsorted(edges).tolist()))


def _speakers(words: Words, terms: Terms, edges: Indexes) -> Terms:
    """A time of day may stand before the name."""
    named, labels = (
        np.append(np.flatnonzero(each), edges[-1])
        for each in (~words.is_numbered, words.is_label & ~words.is_numbered)
    )
    first, label = named[named.searchsorted(edges[:-1])], labels[labels.searchsorted(edges[:-1])]
    speakers, is_spoken = np.zeros(len(first), np.int64), (label < edges[1:]) & (label - first < _NAME_WORDS)
    first = first[is_spoken]
    speakers[is_spoken] = terms[term_places(words, first) + words.is_paired[first]]
    return speakers


def _with_headings(terms: Terms, edges: Indexes, layout: Layout) -> tuple[Terms, NDArray[np.int32]]:
    """The terms of each passage, followed by the first of its heading's; and how many that makes."""
    counts = np.diff(edges)
    above = np.maximum.accumulate(np.where(layout.levels, np.arange(len(counts)), 0))
    # A title tells one passage of its document from no other.
    added = np.minimum(counts[above], _HEADING_TERMS) * (
        (layout.spans[:, HEADING] >= 0) & (layout.levels[above] > 1)
    )
    starts, sizes = np.column_stack((edges[:-1], edges[above])), np.column_stack((counts, added))
    return terms[ranges(starts.ravel(), sizes.ravel())], (counts + added).astype(np.int32)
