"""Finds entries that say nearly the same, as a fact and its correction do."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..search.terms import STOP_TERMS, Analyzer
from .entries import Entry

_CLOSE = 0.5
_NEAR_DUPLICATE = 0.7
_RAREST = 3  # Two entries are compared only if they share one of their rarest words,
_MOST_COMPARED = 20  # and only with so many others, which keeps the work linear.


def closest(entries: Sequence[Entry], text: str, analyzer: Analyzer, most: int) -> list[Entry]:
    wanted, *others = _words(analyzer, [text, *(entry.text for entry in entries)])
    scored = [(_likeness(wanted, words), entry) for words, entry in zip(others, entries, strict=True)]
    close = [each for each in scored if each[0] >= _CLOSE]
    return [entry for _, entry in sorted(close, key=lambda each: -each[0])[:most]]


def near_duplicates(entries: Sequence[Entry], analyzer: Analyzer) -> list[tuple[Entry, Entry]]:
    pairs = alike([entry.text for entry in entries], analyzer)
    return [(entries[earlier], entries[later]) for _, earlier, later in pairs]


def alike(texts: Sequence[str], analyzer: Analyzer, least_words: int = 0) -> list[tuple[float, int, int]]:
    """For each text much like an earlier one: how much, that one's place, and its own. The most first."""
    words = [found if len(found) >= least_words else {} for found in _words(analyzer, texts)]
    times = Counter(word for each in words for word in each)
    # Hashes differ between processes, so ties between words go by where each first appears.
    rarity = {word: (count, order) for order, (word, count) in enumerate(times.items())}
    holders: defaultdict[int, list[int]] = defaultdict(list)
    pairs = []
    for index, own in enumerate(words):
        rarest = sorted((word for word in own if times[word] > 1), key=rarity.__getitem__)[:_RAREST]
        others = {other for word in rarest for other in holders[word][-_MOST_COMPARED:]}
        likeness, other = max(((_likeness(own, words[each]), each) for each in others), default=(0, 0))
        if likeness >= _NEAR_DUPLICATE:
            pairs.append((-likeness, other, index))
        for word in rarest:
            holders[word].append(index)
    return [(-unlikeness, earlier, later) for unlikeness, earlier, later in sorted(pairs)]


def _words(analyzer: Analyzer, texts: Sequence[str]) -> list[dict[int, None]]:
    """Of each text, in order, and without words such as "the"."""
    return [{term: None for term in terms if term not in STOP_TERMS} for terms in analyzer.each(texts)]


def _likeness(one: dict[int, None], other: dict[int, None]) -> float:
    return 2 * len(one.keys() & other.keys()) / max(1, len(one) + len(other))
