"""The terms that a note may use in place of a query's."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from .terms import Analyzer
from .thesaurus import ACTIONS, COMPUTING, LIFE, QUALITIES

_MOST_TERMS = 64  # A longer text says what it is about in several ways already.


def related_to(terms: Collection[int]) -> dict[int, int]:
    """For each term that is related to some of `terms`, the first of those."""
    meanings = _meanings() if len(terms) <= _MOST_TERMS else {}
    return {
        other: term
        for term in reversed(list(terms))
        for meaning in meanings.get(term, ())
        for other in meaning
        if other not in terms
    }


@cache
def _meanings() -> dict[int, list[list[int]]]:
    """For a term, all terms of each line that it leads to."""
    text, meanings = (ACTIONS + QUALITIES + LIFE + COMPUTING).replace("\n ", " "), defaultdict(list)
    entries = text.replace(">", "").split()
    # Two characters have three terms, of which the middle one is the pair's.
    term_of = {
        entry: terms[len(terms) // 2] for entry, terms in zip(entries, Analyzer().each(entries), strict=True)
    }
    for line in text.split("\n"):
        words, _, kinds = line.partition(">")
        whole = [term_of[word] for word in (words + kinds).split()]
        for word in words.split():
            meanings[term_of[word]].append(whole)
    return dict(meanings)
