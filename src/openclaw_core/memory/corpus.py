"""All of a session's notes side by side, and their keyword scores.

There is no inverted index. The terms lie in one array, and a query scans it in a few vector
operations. So an edit costs one file's analysis and a copy, and nothing can fall out of date.
"""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .note import Note

Scores = NDArray[np.float64]
Terms = NDArray[np.int64]
Indexes = NDArray[np.integer]

_SATURATION = 0.9  # BM25's k1 and b, at values usual for short passages.
_LENGTH_EFFECT = 0.4
_NEIGHBOURS = (0.5, 0.25)  # The share of a term's score that reaches one, and two, passages away.
_FILE_SHARE = 0.3


class File(NamedTuple):
    """`label` holds the packed terms of the file's name and date."""

    name: str
    day: date | None
    label: bytes
    note: Note


class Corpus:
    """Passages are numbered through all files, which are in order of age: the newest last."""

    def __init__(self, files: Sequence[File]) -> None:
        self.files = sorted(
            (file for file in files if len(file.note.counts)),
            key=lambda file: (file.day or date.max, file.name),
        )
        notes = [file.note for file in self.files]
        sizes = [len(note.counts) for note in notes]
        self.size = sum(sizes)
        self.file_of = np.repeat(np.arange(len(notes)), sizes)
        self.spans = np.concatenate([np.empty((0, 4), np.int32), *(note.spans for note in notes)])
        self.lengths = self.spans[:, 1] - self.spans[:, 0]
        self.shapes = np.concatenate([np.empty(0, np.int64), *(note.shapes for note in notes)])
        self.days = np.array([(file.day or date.max).toordinal() for file in self.files])
        self.counts = np.concatenate([np.empty(0, np.int32), *(note.counts for note in notes)])
        self.term_ends = np.cumsum(self.counts)
        self.terms = np.concatenate([np.empty(0, np.int64), *(note.terms for note in notes)])
        self._low_bits = self.terms.astype(np.uint16)
        self._owners = np.repeat(np.arange(self.size, dtype=np.int32), self.counts)
        self._labels = np.frombuffer(b"".join(file.label for file in self.files), np.int64)
        self._label_owners = np.repeat(np.arange(len(notes)), [len(file.label) // 8 for file in self.files])
        self._sizes = np.array(sizes)
        self._damping = _damping(self.counts)
        self._file_damping = _damping(np.array([len(note.terms) for note in notes]))

    def keyword_scores(self, query: dict[int, float]) -> Scores:
        """BM25 of each passage, with shares of its neighbours' and its file's. 0 far from any match."""
        terms, weights = np.array(list(query), np.int64), np.array(list(query.values()))
        which, passages, times = _occurrences(terms, self.terms, self._low_bits, self._owners, self.size)
        found_in = np.bincount(which, minlength=len(terms))
        scores = (weights * _rarity(found_in, self.size))[which] * _saturate(times, self._damping[passages])
        total = self._spread(which, passages, scores)

        which, files, times = _count_pairs(which, self.file_of[passages], len(self.files), times)
        rarity = weights * _rarity(np.bincount(which, minlength=len(terms)), len(self.files))
        by_file = np.bincount(
            files, rarity[which] * _saturate(times, self._file_damping[files]), len(self.files)
        )

        labels = self._labels
        which, files, _ = _occurrences(
            terms, labels, labels.astype(np.uint16), self._label_owners, len(self.files)
        )
        rarity = weights * _rarity(np.bincount(which, self._sizes[files], len(terms)), self.size)
        total += np.bincount(files, rarity[which], len(self.files))[self.file_of]
        return np.asarray(total + _FILE_SHARE * by_file[self.file_of] * (total > 0), np.float64)

    def with_neighbours(self, scores: Scores) -> Scores:
        """`scores`, each raised by a share of the better of the two beside it."""
        same_file = self.file_of[1:] == self.file_of[:-1]
        beside = np.zeros(self.size)
        beside[1:] = scores[:-1] * same_file
        beside[:-1] = np.maximum(beside[:-1], scores[1:] * same_file)
        return scores + _NEIGHBOURS[1] * beside

    def _spread(self, which: Indexes, passages: Indexes, scores: Scores) -> Scores:
        """Sum over terms of the best score within reach, so that a repeated word adds nothing."""
        files = self.file_of[passages]
        reach = [(0, scores)] + [
            (step, share * scores * (self.file_of.take(passages + step, mode="clip") == files))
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
    wanted: Terms, terms: Terms, low_bits: NDArray[np.uint16], owners: Indexes, size: int
) -> tuple[Indexes, Indexes, Indexes]:
    """For each pair of a wanted term and an owner that holds it: the term's index, the owner, how often."""
    # A table over the low 16 bits rules out nearly every position in one pass.
    table = np.zeros(1 << 16, np.bool_)
    table[wanted.astype(np.uint16)] = True
    positions = np.flatnonzero(table.take(low_bits))
    candidates, order = terms[positions], wanted.argsort()
    which = order.take(wanted.searchsorted(candidates, sorter=order), mode="clip")
    exact = wanted[which] == candidates
    # Stable, so that each term's owners stay in order.
    by_term = which[exact].astype(np.uint16).argsort(kind="stable")
    return _count_pairs(
        which[exact][by_term], owners[positions[exact]][by_term], size, np.ones(len(by_term), np.intp)
    )


def _count_pairs(
    which: Indexes, owners: Indexes, size: int, times: Indexes
) -> tuple[Indexes, Indexes, Indexes]:
    """Sorted pairs made distinct, with their `times` added up."""
    starts = _edges(which * size + owners)[:-1]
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
