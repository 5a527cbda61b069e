"""Documents side by side, and where a term occurs in them.

There is no inverted index. The terms lie in one array, and a query scans it in a few vector
operations. So an edit costs one document's analysis and a copy, and nothing can fall out of date.
"""

from collections.abc import Hashable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Indexes, Terms, run_starts
from .layout import END, HEADING, START
from .passages import Analyzed
from .results import Passage

# As distances in characters. The turns of a conversation belong together more than the items of a list.
_WIDEST = 500
_TURN_STEP = 20
_STEP = 200
_HEADING_STEP = 150
_DOCUMENT_STEP = 1_000_000


class Document(NamedTuple):
    """`label` holds the terms by which it is found as a whole. One without a `day` never ages."""

    name: str
    body: Analyzed
    day: date | None = None
    label: Sequence[int] = ()


class Found(NamedTuple):
    """For each pair of a wanted term and an owner that holds it: the term's number, the owner, how often.

    The pairs are in order. An owner is a passage or a document.
    """

    which: Indexes
    owners: Indexes
    times: Indexes


class Corpus:
    """Passages are numbered through all documents, which are in order of age: the newest last.

    A later corpus with the same `key` takes over this one's embeddings. The difference between two
    `positions` is how far apart those passages are to a reader.
    """

    def __init__(self, documents: Sequence[Document], key: Hashable = None) -> None:
        self.key = key
        self.documents = sorted(
            (each for each in documents if len(each.body.counts)),
            key=lambda each: (each.day or date.max, each.name),
        )
        bodies = [each.body for each in self.documents]
        self.sizes = np.array([len(body.counts) for body in bodies], np.intp)
        self.size = int(self.sizes.sum())
        self.document_of = np.repeat(np.arange(len(bodies)), self.sizes)
        self.spans = np.concatenate([np.empty((0, 8), np.int32), *(body.spans for body in bodies)])
        self.lengths = self.spans[:, END] - self.spans[:, START]
        self.shapes = np.concatenate([np.empty(0, np.int64), *(body.shapes for body in bodies)])
        self.speakers = np.concatenate([np.empty(0, np.int64), *(body.speakers for body in bodies)])
        self.headings = np.concatenate([np.empty(0, np.bool_), *(body.headings for body in bodies)])
        self.languages = frozenset[str]().union(*(body.languages for body in bodies))
        self.days = np.array([(document.day or date.max).toordinal() for document in self.documents])
        self.counts = np.concatenate([np.empty(0, np.int32), *(body.counts for body in bodies)])
        self.document_counts = np.array([len(body.terms) for body in bodies])
        self.term_ends = np.cumsum(self.counts)
        self.terms = np.concatenate([np.empty(0, np.int64), *(body.terms for body in bodies)])
        widths = np.minimum(self.lengths, _WIDEST)
        steps = np.where(self.speakers, _TURN_STEP, _STEP) + _HEADING_STEP * self.headings
        self.positions = np.cumsum(widths + steps) - widths // 2 + _DOCUMENT_STEP * self.document_of
        self._low_bits = self.terms.astype(np.uint16)
        self._owners = np.repeat(np.arange(self.size, dtype=np.int32), self.counts)
        self._labels = np.array([term for document in self.documents for term in document.label], np.int64)
        self._label_owners = np.repeat(
            np.arange(len(bodies)), [len(document.label) for document in self.documents]
        )

    def document(self, passage: int) -> Document:
        return self.documents[int(self.document_of[passage])]

    def passage(self, index: int) -> Passage:
        document = self.document(index)
        return document.body.passage(document.name, self.spans[index].tolist())

    def heads_next(self, index: int) -> bool:
        """Whether a passage is the heading of the next."""
        is_last = index + 1 == self.size or self.document_of[index + 1] != self.document_of[index]
        return not is_last and self.spans.item(index + 1, HEADING) == self.spans.item(index, START)

    def in_passages(self, numbers: Mapping[int, int]) -> Found:
        """Where the terms occur that `numbers` has. Those with the same number count as one."""
        return _occurrences(numbers, self.terms, self._low_bits, self._owners)

    def in_labels(self, numbers: Mapping[int, int]) -> Found:
        return _occurrences(numbers, self._labels, self._labels.astype(np.uint16), self._label_owners)

    def by_document(self, found: Found) -> Found:
        return _distinct(found.which, self.document_of[found.owners], found.times)


def _occurrences(
    numbers: Mapping[int, int], terms: Terms, low_bits: NDArray[np.uint16], owners: Indexes
) -> Found:
    wanted = np.fromiter(numbers, np.int64)
    # A table over the low 16 bits rules out nearly every position in one pass.
    table = np.zeros(1 << 16, np.bool_)
    table[wanted.astype(np.uint16)] = True
    positions = np.flatnonzero(table.take(low_bits))
    candidates, order = terms[positions], wanted.argsort()
    which = order.take(wanted.searchsorted(candidates, sorter=order), mode="clip")
    exact = wanted[which] == candidates
    found = np.fromiter(numbers.values(), np.intp)[which[exact]]
    by_term = found.astype(np.uint16).argsort(kind="stable")  # So that each term's owners stay in order.
    return _distinct(found[by_term], owners[positions[exact]][by_term], np.ones(len(by_term), np.intp))


def _distinct(which: Indexes, owners: Indexes, times: Indexes) -> Found:
    """Sorted pairs made distinct, with their `times` added up."""
    starts = run_starts(which, owners)
    return Found(which[starts], owners[starts], np.add.reduceat(times, starts))
