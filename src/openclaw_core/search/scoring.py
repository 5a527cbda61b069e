"""Keyword scores: BM25, and what a passage gains from the text around it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Indexes, Scores, ranges, run_starts
from .corpus import Corpus, Found


class _Shape(NamedTuple):
    """BM25's constants: how soon repeats stop counting, and how much length matters."""

    k1: float
    b: float


_SHORT = _Shape(0.9, 0.4)  # The usual values for passages,
_WHOLE = _Shape(1.5, 0.75)  # and for whole documents.
_RELATED = 0.7  # What a related word is worth against the word itself,
_MOST_RELATED = 0.9  # and at most against its best match.
_NEARBY = 0.6  # The share of a word's score that text right beside it gets,
_REACH = 1_200  # and the distance in characters at which that has faded away.
_MOST_REACHING = 2_000
_SPOKEN = 0.6  # What a passage gains if the query names its speaker.
_LEAST_TURNS = 4
_DOCUMENT_SHARE = 0.2
_USUAL_SIZE = 200


class Sought:
    """The terms of a query, numbered: its `own` many, and after them those that are only related.

    `aliases` and `related` give, for other terms, the one of `weights` that they stand for. An alias
    counts as that term itself.
    """

    def __init__(
        self, weights: Mapping[int, float], aliases: Mapping[int, int] = {}, related: Mapping[int, int] = {}
    ) -> None:
        self.own = len(weights)
        self.numbers = {term: number for number, term in enumerate([*weights, *related])}
        self.terms = np.fromiter(self.numbers, np.int64)
        self.stands_for = np.array([*range(self.own), *map(self.numbers.__getitem__, related.values())])
        self.weights = np.array([*weights.values(), *(_RELATED * weights[term] for term in related.values())])
        self.numbers |= {alias: self.numbers[term] for alias, term in aliases.items() if term in weights}

    def count(self, found: Found) -> Indexes:
        """How many owners each term has."""
        return np.bincount(found.which, minlength=len(self.weights))

    def worth(self, found_in: NDArray[np.number], out_of: int) -> Scores:
        """Of each term. A related one gains nothing by being rarer than the one that it stands for."""
        rarity = _rarity(found_in, out_of)
        return np.asarray(self.weights * np.minimum(rarity, rarity[self.stands_for]), np.float64)

    def literal(self, found: Found) -> Found:
        """Without the related terms, which come last."""
        end = found.which.searchsorted(self.own)
        return Found(*(column[:end] for column in found))

    def total(self, found: Found, scores: Scores, size: int) -> Scores:
        """Each of `size` owners scores once for a term of the query, by the best that stands for it."""
        which = self.stands_for[found.which]
        order = ((which << 32) + found.owners).argsort(kind="stable")
        owners = found.owners[order]
        starts = run_starts(which[order], owners)
        return _sums(owners[starts], np.maximum.reduceat(scores[order], starts), size)


class Match(NamedTuple):
    """`evidence` is the most of the query that one passage holds, of `possible`. A word found once is 1.

    Related words are no evidence. `hunches` are the passages that score by a single one.
    """

    scores: Scores
    hunches: Indexes
    evidence: float
    possible: float


def match(corpus: Corpus, sought: Sought) -> Match:
    """BM25 of each passage, with shares of what is near it and of its document. 0 far from any match."""
    found = corpus.in_passages(sought.numbers)
    literal, labelled = sought.literal(found), sought.literal(corpus.in_labels(sought.numbers))
    scores = _bm25(sought, found, corpus.counts)
    nearby = _nearby(corpus, literal, scores[: len(literal.which)])
    total = sought.total(found, scores, corpus.size) + nearby

    if has_labels := len(labelled.which):
        labelled_passages = _sums(labelled.which, corpus.sizes[labelled.owners], len(sought.weights))
        total += _by_label(corpus, labelled, sought.worth(labelled_passages, corpus.size))
    whole = corpus.by_document(found)
    documents = sought.total(whole, _bm25(sought, whole, corpus.document_counts), len(corpus.documents))
    total += _DOCUMENT_SHARE * documents[corpus.document_of] * (total > 0)
    if len(spoken := _spoken(corpus, sought, literal)):
        # The best match stays first, whoever said it.
        total[np.append(spoken, total.argmax())] *= 1 + _SPOKEN

    # In a small corpus nothing is rare, so it is judged as part of a larger one.
    usual = max(corpus.size, _USUAL_SIZE)
    worth = sought.worth(np.maximum(sought.count(found), 1), usual) / _rarity(np.ones(1), usual)
    evidence = _sums(literal.owners, worth[literal.which], corpus.size)
    if has_labels:
        evidence += _by_label(corpus, labelled, worth / 2)
    is_alone = (np.bincount(found.owners)[found.owners] == 1) & (found.which >= sought.own)
    hunches = found.owners[is_alone & (nearby[found.owners] == 0)]
    return Match(total, hunches, float(evidence.max()), float(worth[: sought.own].sum()))


def own_scores(corpus: Corpus, sought: Sought) -> Scores:
    """BM25 of each passage, by its own words alone."""
    found = corpus.in_passages(sought.numbers)
    return sought.total(found, _bm25(sought, found, corpus.counts), corpus.size)


def match_whole(corpus: Corpus, sought: Sought) -> Scores:
    """BM25 of each document as one text, as a share of the most that any could score."""
    found, size = corpus.by_document(corpus.in_passages(sought.numbers)), len(corpus.documents)
    most = (_WHOLE.k1 + 1) * float(sought.worth(sought.count(found), size)[: sought.own].sum())
    return sought.total(found, _bm25(sought, found, corpus.document_counts, _WHOLE), size) / most


def _bm25(sought: Sought, found: Found, lengths: Indexes, shape: _Shape = _SHORT) -> Scores:
    average = max(1, int(lengths.sum())) / len(lengths)
    damping = shape.k1 * (1 - shape.b + shape.b * lengths[found.owners] / average)
    worth = sought.worth(sought.count(found), len(lengths))[found.which]
    scores = np.asarray(worth * found.times * (shape.k1 + 1) / (found.times + damping), np.float64)
    # Or a short line with a related word would come before every longer one with the word itself.
    best, end = np.zeros(sought.own), found.which.searchsorted(sought.own)
    np.maximum.at(best, found.which[:end], scores[:end])
    most = np.where(best, _MOST_RELATED * best, np.inf)
    scores[end:] = np.minimum(scores[end:], most[sought.stands_for[found.which[end:]]])
    return scores


def _nearby(corpus: Corpus, found: Found, scores: Scores) -> Scores:
    """What passages get from others. Of a term only the nearest match counts, so a repeat adds nothing."""
    which, passages, _ = found
    if len(scores) > _MOST_REACHING:  # Weak matches are many, and would add next to nothing.
        least = np.partition(scores, -_MOST_REACHING)[-_MOST_REACHING]
        strong = scores > least
        strong[np.flatnonzero(scores == least)[strong.sum() - _MOST_REACHING :]] = True
        which, passages, scores = which[strong], passages[strong], scores[strong]
    middles = corpus.positions[passages]
    firsts, lasts = middles - _REACH, middles + _REACH
    same_term, halfway = which[1:] == which[:-1], (middles[1:] + middles[:-1]) // 2
    np.maximum(firsts[1:], halfway, out=firsts[1:], where=same_term)
    np.minimum(lasts[:-1], halfway, out=lasts[:-1], where=same_term)
    starts = corpus.positions.searchsorted(firsts)
    sizes = corpus.positions.searchsorted(lasts) - starts
    reached = ranges(starts, sizes)
    distances = np.abs(corpus.positions[reached] - np.repeat(middles, sizes))
    shares = _NEARBY * (1 - distances / _REACH) * (distances > 0)
    return _sums(reached, shares * np.repeat(scores, sizes), corpus.size)


def _spoken(corpus: Corpus, sought: Sought, found: Found) -> Indexes:
    """The passages whose speaker is sought. What opens only a few lines of its document is a mere label."""
    is_named = corpus.speakers[found.owners] == sought.terms[found.which]
    if not is_named.any():
        return found.owners[:0]
    named = Found(found.which[is_named], found.owners[is_named], np.ones(is_named.sum(), np.intp))
    turns = corpus.by_document(named).times
    return named.owners[np.repeat(turns >= _LEAST_TURNS, turns)]


def _by_label(corpus: Corpus, labelled: Found, worth: Scores) -> Scores:
    """For each passage, the worth of the terms in its document's label."""
    return _sums(labelled.owners, worth[labelled.which], len(corpus.documents))[corpus.document_of]


def _rarity(found_in: NDArray[np.number], out_of: int) -> Scores:
    return np.asarray(np.log((out_of + 1) / (found_in + 0.5)), np.float64)


def _sums(owners: Indexes, values: Indexes | Scores, size: int) -> Scores:
    return np.asarray(np.bincount(owners, values, size), np.float64)
