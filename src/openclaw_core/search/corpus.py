"""Documents side by side, and their keyword scores.

There is no inverted index. The terms lie in one array, and a query scans it in a few vector
operations. So an edit costs one document's analysis and a copy, and nothing can fall out of date.
"""

from collections.abc import Hashable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .passages import Analyzed
from .results import Passage

Scores = NDArray[np.float64]
Terms = NDArray[np.int64]
Indexes = NDArray[np.integer]
Aliases = Mapping[int, int]  # Terms that count as one of the query's.

_NO_ALIASES: Aliases = {}

_SATURATION = 0.9  # BM25's k1 and b, at values usual for short passages.
_LENGTH_EFFECT = 0.4
_WHOLE_SATURATION = 1.5  # And at those usual for whole documents.
_WHOLE_LENGTH_EFFECT = 0.75
_NEIGHBOURS = (0.5, 0.25)  # The share of a term's score that reaches one, and two, passages away.
_DOCUMENT_SHARE = 0.3
_USUAL_SIZE = 200


class Match(NamedTuple):
    """`evidence` is the most of the query that one passage holds, of `possible`. A word found once is 1.

    `own` is what each passage scores by its own words.
    """

    scores: Scores
    own: Scores
    evidence: float
    possible: float


class Document(NamedTuple):
    """`label` holds the packed terms by which it is found as a whole. One without a `day` never ages."""

    name: str
    body: Analyzed
    day: date | None = None
    label: bytes = b""


class Corpus:
    """Passages are numbered through all documents, which are in order of age: the newest last.

    A later corpus with the same `key` takes over this one's embeddings.
    """

    def __init__(self, documents: Sequence[Document], key: Hashable = None) -> None:
        self.key = key
        self.documents = sorted(
            (each for each in documents if len(each.body.counts)),
            key=lambda each: (each.day or date.max, each.name),
        )
        bodies = [each.body for each in self.documents]
        sizes = [len(body.counts) for body in bodies]
        self.size = sum(sizes)
        self.document_of = np.repeat(np.arange(len(bodies)), sizes)
        self.spans = np.concatenate([np.empty((0, 8), np.int32), *(body.spans for body in bodies)])
        self.lengths = self.spans[:, 1] - self.spans[:, 0]
        self.shapes = np.concatenate([np.empty(0, np.int64), *(body.shapes for body in bodies)])
        self.headings = np.concatenate([np.empty(0, np.bool_), *(body.headings for body in bodies)])
        self.languages = frozenset[str]().union(*(body.languages for body in bodies))
        self.days = np.array([(document.day or date.max).toordinal() for document in self.documents])
        self.counts = np.concatenate([np.empty(0, np.int32), *(body.counts for body in bodies)])
        self.term_ends = np.cumsum(self.counts)
        self.terms = np.concatenate([np.empty(0, np.int64), *(body.terms for body in bodies)])
        self._low_bits = self.terms.astype(np.uint16)
        self._owners = np.repeat(np.arange(self.size, dtype=np.int32), self.counts)
        self._labels = np.frombuffer(b"".join(document.label for document in self.documents), np.int64)
        self._label_owners = np.repeat(
            np.arange(len(bodies)), [len(document.label) // 8 for document in self.documents]
        )
        self._sizes = np.array(sizes)
        self._damping = _damping(self.counts)
        self._document_damping = _damping(np.array([len(body.terms) for body in bodies]))

    def document(self, passage: int) -> Document:
        return self.documents[int(self.document_of[passage])]

    def passage(self, index: int) -> Passage:
        document = self.document(index)
        return document.body.passage(document.name, self.spans[index].tolist())

    def heads_next(self, index: int) -> bool:
        """Whether a passage is the heading of the next."""
        is_last = index + 1 == self.size or self.document_of[index + 1] != self.document_of[index]
        return not is_last and self.spans.item(index + 1, 6) == self.spans.item(index, 0)

    def match(self, query: dict[int, float], aliases: Aliases = _NO_ALIASES) -> Match:
        """BM25 of each passage, with shares of its neighbours' and its document's. 0 far from any match."""
        terms, weights = np.array(list(query), np.int64), np.array(list(query.values()))
        which, passages, times = self._find(query, aliases)
        found_in = np.bincount(which, minlength=len(terms))
        scores = (weights * _rarity(found_in, self.size))[which] * _saturate(times, self._damping[passages])
        total = self._spread(which, passages, scores)
        # In a small corpus nothing is rare, so it is judged as part of a larger one.
        usual = max(self.size, _USUAL_SIZE)
        worth = weights * _rarity(np.maximum(found_in, 1), usual) / _rarity(np.ones(1), usual)
        evidence = np.bincount(passages, worth[which], self.size)
        own = np.asarray(np.bincount(passages, scores, self.size), np.float64)

        which, documents, times = _count_pairs(which, self.document_of[passages], times)
        rarity = weights * _rarity(np.bincount(which, minlength=len(terms)), len(self.documents))
        by_document = np.bincount(
            documents,
            rarity[which] * _saturate(times, self._document_damping[documents]),
            len(self.documents),
        )

        labels = self._labels
        which, documents, _ = _occurrences(
            terms, np.arange(len(terms)), labels, labels.astype(np.uint16), self._label_owners
        )
        rarity = weights * _rarity(np.bincount(which, self._sizes[documents], len(terms)), self.size)
        total += np.bincount(documents, rarity[which], len(self.documents))[self.document_of]
        total += _DOCUMENT_SHARE * by_document[self.document_of] * (total > 0)
        evidence = evidence + np.bincount(documents, worth[which] / 2, len(self.documents))[self.document_of]
        return Match(total, own, float(evidence.max()), float(worth.sum()))

    def match_whole(self, query: dict[int, float], aliases: Aliases) -> Scores:
        """BM25 of each document as one text, as a share of the most that any could score."""
        size, weights = len(self.documents), np.array(list(query.values()))
        which, passages, times = self._find(query, aliases)
        which, documents, times = _count_pairs(which, self.document_of[passages], times)
        rarity = weights * _rarity(np.bincount(which, minlength=len(query)), size)
        lengths = np.bincount(self.document_of, self.counts)[documents] * size / max(1, len(self.terms))
        damping = _WHOLE_SATURATION * (1 - _WHOLE_LENGTH_EFFECT + _WHOLE_LENGTH_EFFECT * lengths)
        scores = np.bincount(documents, rarity[which] * times / (times + damping), size)
        return np.asarray(scores / rarity.sum(), np.float64)

    def with_neighbours(self, scores: Scores) -> Scores:
        """`scores`, each raised by a share of the better of the two beside it."""
        same_document = self.document_of[1:] == self.document_of[:-1]
        beside = np.zeros(self.size)
        beside[1:] = scores[:-1] * same_document
        beside[:-1] = np.maximum(beside[:-1], scores[1:] * same_document)
        return scores + _NEIGHBOURS[1] * beside

    def _find(self, query: dict[int, float], aliases: Aliases) -> tuple[Indexes, Indexes, Indexes]:
        numbers = {term: number for number, term in enumerate(query)}
        numbers |= {alias: numbers[term] for alias, term in aliases.items() if term in query}
        wanted, counted_as = np.array(list(numbers), np.int64), np.array(list(numbers.values()))
        return _occurrences(wanted, counted_as, self.terms, self._low_bits, self._owners)

    def _spread(self, which: Indexes, passages: Indexes, scores: Scores) -> Scores:
        """Sum over terms of the best score within reach, so that a repeated word adds nothing."""
        documents = self.document_of[passages]
        reach = [(0, scores)] + [
            (step, share * scores * (self.document_of.take(passages + step, mode="clip") == documents))
            for distance, share in enumerate(_NEIGHBOURS, 1)
            for step in (distance, -distance)
        ]
        margin = len(_NEIGHBOURS)
        total = np.zeros(self.size + 2 * margin)
        targets = np.array([passages + (margin + step) for step, _ in reach])
        shares = np.array([share for _, share in reach])
        best = np.zeros_like(total)
        for start, end in pairwise(_edges(which).tolist()):
            reached = targets[:, start:end].ravel()
            np.maximum.at(best, reached, shares[:, start:end].ravel())
            total[reached] += best[reached]  # Added once, however often an index occurs.
            best[reached] = 0
        return total[margin:-margin]


def _occurrences(
    wanted: Terms, numbers: Indexes, terms: Terms, low_bits: NDArray[np.uint16], owners: Indexes
) -> tuple[Indexes, Indexes, Indexes]:
    """For each pair of a wanted term and an owner that holds it: the term's number, the owner, how often."""
    # A table over the low 16 bits rules out nearly every position in one pass.
    table = np.zeros(1 << 16, np.bool_)
    table[wanted.astype(np.uint16)] = True
    positions = np.flatnonzero(table.take(low_bits))
    candidates, order = terms[positions], wanted.argsort()
    which = order.take(wanted.searchsorted(candidates, sorter=order), mode="clip")
    exact = wanted[which] == candidates
    # Stable, so that each term's owners stay in order.
    found = numbers[which[exact]]
    by_term = found.astype(np.uint16).argsort(kind="stable")
    return _count_pairs(found[by_term], owners[positions[exact]][by_term], np.ones(len(by_term), np.intp))


def _count_pairs(which: Indexes, owners: Indexes, times: Indexes) -> tuple[Indexes, Indexes, Indexes]:
    """Sorted pairs made distinct, with their `times` added up."""
    starts = _edges((which << 32) + owners)[:-1]
    return which[starts], owners[starts], np.add.reduceat(times, starts)


def _edges(ordered: Indexes) -> Indexes:
    """Where each run of equal values starts, and where the last one ends."""
    changes = np.ones(len(ordered) + 1, np.bool_)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes)


def _rarity(found_in: NDArray[np.number], out_of: int) -> Scores:
    return np.asarray(np.log((out_of + 1) / (found_in + 0.5)), np.float64)


def _damping(lengths: Indexes) -> Scores:
    average = max(1, int(lengths.sum())) / max(1, len(lengths))
    return np.asarray(_SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / average), np.float64)


def _saturate(times: Indexes, damping: Scores) -> Scores:
    return np.asarray(times * (_SATURATION + 1) / (times + damping), np.float64)
