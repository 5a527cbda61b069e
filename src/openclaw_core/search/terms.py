"""Turns words into search terms.

Each word is folded and stemmed, and each pair is a term as well, which is what makes an exact id
outrank its pieces. A term is kept as its 64-bit hash, so no vocabulary grows.
"""

import threading
from collections.abc import Iterable, Sequence
from itertools import filterfalse, pairwise
from typing import NamedTuple

import numpy as np
import Stemmer

from .arrays import Indexes, Terms, edges_of
from .folding import fold
from .languages import ENGLISH, stemmer
from .words import Words, split_words

_STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did do does
    doing for from had has have having he her here him his how i if in into is it its just me my of on or our
    she should so some such than that the their them then there these they this those to too us very was we
    were what when where which while who whom whose why with would you your""".split()  # noqa: SIM905
)
# Past tenses that no stemmer can reach. Notes tell what happened; questions ask in the plain form.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break
    brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose drew:draw
    drawn:draw drove:drive fell:fall felt:feel flew:fly forgot:forget found:find gave:give given:give got:get
    gone:go grew:grow heard:hear held:hold kept:keep knew:know lost:lose made:make meant:mean met:meet
    paid:pay people:person ran:run rode:ride said:say sang:sing saw:see seen:see sent:send slept:sleep
    sold:sell spent:spend spoke:speak stole:steal swam:swim taken:take taught:teach thought:think told:tell
    took:take went:go woke:wake won:win wore:wear written:write wrote:write""".split()  # noqa: SIM905
)
_ID_WEIGHT = 3.0
_STOP_WEIGHT = 0.0
_PAIRED_WEIGHT = 0.3  # A character says little beside the pairs that it is part of.
_PAIR_FACTOR = 0x2545F4914F6CDD1D
_CACHED_WORDS = 200_000


class _Token(NamedTuple):
    term: int
    weight: float
    start: int
    size: int


class Analyzer:
    """Russian is told by its letters. Any other word is stemmed as one of `language`."""

    def __init__(self, language: str = ENGLISH) -> None:
        self._language, self._stem, self._stem_russian = language, stemmer(language), stemmer("russian")
        self._stem_english = Stemmer.Stemmer(ENGLISH, 0).stemWords
        self._known: dict[str, int] = {}
        self._others: dict[str, Analyzer] = {}
        self._lock = threading.Lock()  # A Stemmer is not safe between threads.

    def of(self, language: str) -> Analyzer:
        if language == self._language:
            return self
        return self._others.get(language) or self._others.setdefault(language, Analyzer(language))

    def clear(self) -> None:
        """Let go of the words that it has seen."""
        self._known, self._others = {}, {}

    def terms(self, spellings: Sequence[str]) -> Terms:
        if len(self._known) > _CACHED_WORDS:
            self.clear()
        known = self._known
        if new := list({*filterfalse(known.__contains__, spellings)}):
            with self._lock:
                known.update(zip(new, map(hash, self._stems(new)), strict=True))
        return np.fromiter(map(known.__getitem__, spellings), np.int64, len(spellings))

    def each(self, texts: Sequence[str]) -> list[list[int]]:
        """The terms of each text. Many at once cost little more than one."""
        words = split_words(" ".join(texts))
        offsets = edges_of([len(text) + 1 for text in texts])
        terms = self._all_terms(words).tolist()
        edges = term_places(words, words.starts.searchsorted(offsets)).tolist()
        return [terms[start:end] for start, end in pairwise(edges)]

    def aliases(self, text: str, languages: Iterable[str]) -> dict[int, int]:
        """For each term that `text` has in one of `languages`, the same word's term in `query`."""
        if not languages:
            return {}
        words = split_words(text)
        own = self._all_terms(words).tolist()
        return {
            other: term
            for language in sorted(languages)
            for term, other in zip(own, self.of(language)._all_terms(words).tolist(), strict=True)
            if other != term
        }

    def query(self, text: str) -> dict[int, float]:
        """Each term and its weight. Words such as "the" count only in a query that has no others."""
        terms = self.weighted(text)
        return {term: weight for term, weight in terms.items() if weight} or dict.fromkeys(terms, 1.0)

    def weighted(self, text: str) -> dict[int, float]:
        """Each term and its weight, which is 0 for words such as "the"."""
        tokens = sorted(self._tokens(text), key=lambda token: token.weight > 0)
        return {token.term: token.weight for token in tokens}

    def locate(self, query: dict[int, float], text: str) -> int:
        """The offset of the word or pair that matches the query best; of equal ones, the longest."""
        matches = [token for token in self._tokens(text) if query.get(token.term)]
        return max(matches, key=lambda token: (query[token.term], token.size)).start if matches else 0

    def _stems(self, spellings: list[str]) -> list[str]:
        words = list(map(fold, spellings))
        stems: list[str] = self._stem_english(list(map(_IRREGULAR.get, words, words, strict=True)))
        is_english = self._language == ENGLISH
        for index, word in enumerate(words):
            if "а" <= word < "ѐ":
                stems[index] = self._stem_russian(word)
            elif not is_english and word.isalpha() and len(word) > 1:
                # With the language's name, or the Spanish "caro" would be a "car".
                stems[index] = f"{self._language} {self._stem(word)}"
        return stems

    def _all_terms(self, words: Words) -> Terms:
        return with_pairs(words, self.terms(words.spellings)[words.which])

    def _tokens(self, text: str) -> list[_Token]:
        words = split_words(text)
        terms, tokens = iter(self._all_terms(words).tolist()), []
        spellings = words.spelled(np.arange(len(words.which)))
        starts, follows_character = words.starts.tolist(), False
        for index, is_paired in enumerate(words.is_paired.tolist()):
            start, word = starts[index], spellings[index]
            leads_character = is_paired and starts[index + 1] == start + len(word)
            weight = _PAIRED_WEIGHT if leads_character or follows_character else _weight(word)
            tokens.append(_Token(next(terms), weight, start, len(word)))
            if is_paired:
                pair = text[start : starts[index + 1] + len(spellings[index + 1])]
                tokens.append(_Token(next(terms), _weight(pair), start, len(pair)))
            follows_character = leads_character
        return tokens


def with_pairs(words: Words, terms: Terms) -> Terms:
    """The words' `terms`, with that of each pair after its first word's."""
    if not len(firsts := np.flatnonzero(words.is_paired)):
        return terms
    return np.insert(terms, firsts + 1, terms[firsts] * _PAIR_FACTOR + terms[firsts + 1])


def term_places(words: Words, indexes: Indexes) -> Indexes:
    """Where the terms of these words are in `with_pairs`."""
    return indexes + np.flatnonzero(words.is_paired).searchsorted(indexes)


def _weight(spelling: str) -> float:
    if (word := fold(spelling)) in _STOP_WORDS:
        return _STOP_WEIGHT
    is_id = len(word) > 4 and not word.isdigit() and any(map(str.isdigit, word))
    return _ID_WEIGHT if is_id else 1.0


STOP_TERMS = frozenset(Analyzer().terms(list(_STOP_WORDS)).tolist())
