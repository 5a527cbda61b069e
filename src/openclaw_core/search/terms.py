"""Turns text into search terms.

Case and accents are folded, and words are stemmed. Text without spaces between words gives
each character and each pair. Joined parts, as in `INC-4471`, also give each adjacent pair, which is
what makes an exact id outrank its pieces. A term is kept as its 64-bit hash, so no vocabulary grows.
"""

import re
import string
import struct
import threading
import unicodedata
from collections.abc import Callable, Iterable
from itertools import pairwise
from operator import add

import regex

from .languages import ENGLISH, stemmer

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_RUN = r"({unspaced})|({word}(?:[-_./:@]{word})*)(?:'[a-z]{{1,2}}\b)?"
_RUNS = regex.compile(
    _RUN.format(unspaced=f"[{_UNSPACED}]+", word=rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+"), regex.V1
)
_ASCII_RUNS = re.compile(_RUN.format(unspaced="(?!)", word="[a-z0-9]+"))  # The same, and much faster.
_STARTS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_MARKS = string.punctuation
_pack_hash = struct.Struct("q").pack
_WORDS = regex.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_JOINER = re.compile(r"[-_./:@]")
# Accents, and the vowel marks of Hebrew and Arabic, which are as often left out.
_FOLDS = str.maketrans(
    dict.fromkeys(
        map(chr, [*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x5BF, 0x5C3), *range(0x64B, 0x660)]), ""
    )
    | dict(zip("’‐‑–øłđı", "'---oldi", strict=True))
)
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
_CACHED_CHUNKS = 200_000


class _PackedWords(dict[str, bytes]):
    """So a word is stemmed once, whatever its case and the marks around it."""

    def __init__(self, term_of: Callable[[str], str]) -> None:
        self._term_of = term_of

    def __missing__(self, word: str) -> bytes:
        packed = self[word] = _pack_hash(hash(self._term_of(word)))
        return packed


class Analyzer(dict[str, bytes]):
    """As a mapping, the packed term hashes of each whitespace-free chunk seen lately.

    Russian is told by its letters. Any other word is stemmed as one of `language`.
    """

    def __init__(self, language: str = ENGLISH) -> None:
        super().__init__()
        self._language, self._stem, self._stem_russian = language, stemmer(language), stemmer("russian")
        self._others: dict[str, Analyzer] = {}
        self._packed = _PackedWords(self._term)
        self._lock = threading.Lock()  # A Stemmer is not safe between threads.

    def of(self, language: str) -> "Analyzer":
        if language == self._language:
            return self
        if language not in self._others:
            self._others[language] = Analyzer(language)
        return self._others[language]

    def clear(self) -> None:
        super().clear()
        self._packed.clear()
        self._others = {}

    def aliases(self, text: str, languages: Iterable[str]) -> dict[int, int]:
        """For each term that `text` has in one of `languages`, the same word's term in `query`."""
        return {
            hash(other): hash(own)
            for language in sorted(languages)
            for (own, _), (other, _) in zip(self._terms(text), self.of(language)._terms(text), strict=True)
            if other != own
        }

    def term(self, word: str) -> int:
        """The hash of one folded word, or of one pair of unspaced characters."""
        return hash(self._term(word))

    def pack(self, text: str) -> bytes:
        """The hashes of the terms in `text`, as 64-bit integers."""
        return self.pack_chunks(text.split())

    def pack_chunks(self, chunks: Iterable[str]) -> bytes:
        return b"".join(map(self.__getitem__, chunks))

    def query(self, text: str) -> dict[int, float]:
        """Each term's hash and weight. Words such as "the" count only in a query that has no others."""
        terms = self.weighted(text)
        return {term: weight for term, weight in terms.items() if weight} or dict.fromkeys(terms, 1.0)

    def weighted(self, text: str) -> dict[int, float]:
        """Each term's hash and weight, which is 0 for words such as "the"."""
        return {
            hash(term): weight for term, weight in sorted(self._terms(text), key=lambda pair: pair[1] > 0)
        }

    def locate(self, query: dict[int, float], text: str) -> int:
        """The offset of the word that matches the query best; of equal ones, the longest."""

        def strength(word: regex.Match[str]) -> tuple[float, int]:
            weight = sum(query.get(hash(term), 0) for term, _ in self._terms(word[0]))
            return weight, len(word[0]) * bool(weight)

        best = max(_WORDS.finditer(text), key=strength, default=None)
        return best.start() if best else 0

    def __missing__(self, chunk: str) -> bytes:
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        packed = self[chunk] = b"".join(map(self._packed.__getitem__, _words(chunk)))
        return packed

    def _term(self, word: str) -> str:
        if "-" in word or _is_unspaced(word):
            return word
        with self._lock:
            return self._stemmed(word)

    def _terms(self, text: str) -> list[tuple[str, float]]:
        words = _words(text)
        # A character says little beside the pairs that it is part of.
        paired = {character for each in words if len(each) == 2 and _is_unspaced(each) for character in each}
        return [(self._term(word), 0.3 if word in paired else _weight(word)) for word in words]

    def _stemmed(self, word: str) -> str:
        if "а" <= word[0] <= "я":
            return self._stem_russian(word)
        if self._language == ENGLISH or not word.isalpha():
            return self._stem(_IRREGULAR.get(word, word))
        return f"{self._language} {self._stem(word)}"  # Or the Spanish "caro" would be a "car".


def _words(text: str) -> list[str]:
    """Folded, and with the pairs, but not yet stemmed."""
    text = fold(text)
    if text.isascii() and (bare := text.strip(_MARKS)).isalnum():
        return [bare]
    words: list[str] = []
    for unspaced, joined in (_ASCII_RUNS if text.isascii() else _RUNS).findall(text):
        if unspaced:
            words += [*unspaced, *map(add, unspaced, unspaced[1:])]
        elif joined.isalnum():
            words.append(joined)
        else:
            parts = _JOINER.split(joined)
            words += [*parts, *map("-".join, pairwise(parts))]
    return words


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and _STARTS_UNSPACED.match(word) is not None


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й")  # A letter of its own.
    # Composing again restores Hangul syllables and voiced kana.
    return unicodedata.normalize("NFC", apart.translate(_FOLDS))


def _weight(word: str) -> float:
    if word in _STOP_WORDS:
        return _STOP_WEIGHT
    is_id = len(word) > 4 and not word.isdigit() and any(map(str.isdigit, word))
    return _ID_WEIGHT if is_id else 1.0


STOP_TERMS = frozenset(Analyzer().weighted(" ".join(_STOP_WORDS)))
