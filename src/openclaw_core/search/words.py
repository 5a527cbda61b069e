"""Finds the words of a text with array operations, which leave Python only the distinct ones to look at.

In a script without spaces, each character is a word. Two such characters side by side are a pair, and
so are two words with a joiner between them, as in `INC-4471`.
"""

import re
import sys
import unicodedata
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Indexes, Mask
from .folding import fold

_BLOCK_CHARS = 1 << 16  # So much text is worked on at a time, which the processor's cache can hold.

_UNKNOWN, _SPACE, _OTHER, _JOINER, _APOSTROPHE, _LETTER, _UNSPACED, _TAIL = range(8)
# The scripts without spaces, and their tails, by how the names of their characters begin.
_SCRIPTS = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
_TAILS = (
    "COMBINING KATAKANA",
    "HALFWIDTH KATAKANA VOICED",
    "HALFWIDTH KATAKANA SEMI",
    "HANGUL JUNGSEONG",
    "HANGUL JONGSEONG",
)
_BLOCK = re.compile(rf"(?s).{{1,{_BLOCK_CHARS}}}(?:\Z|(?<=\s))|.{{1,{_BLOCK_CHARS}}}")
_MOST_SLOT_BITS = 17
_FACTOR = 0x9E3779B97F4A7C15

_class_of = np.zeros(sys.maxunicode + 1, np.uint8)  # Filled as characters are met.


class Words(NamedTuple):
    """Each word's place, and `which` of the `spellings` it has. Those hold few repeats.

    A word `is_paired` with the next, `is_alone` between spaces, `is_numbered` by a digit at an end, and
    `is_label` before a colon, bold or not.
    """

    spellings: list[str]
    which: Indexes
    starts: Indexes
    is_paired: Mask
    is_alone: Mask
    is_numbered: Mask
    is_label: Mask

    def spelled(self, indexes: Indexes) -> list[str]:
        return list(map(self.spellings.__getitem__, self.which[indexes].tolist()))


def split_words(text: str) -> Words:
    if len(text) <= _BLOCK_CHARS:
        starts, ends, hashes, *marks = _split(text, 0)
    else:
        blocks = [_split(block[0], block.start()) for block in _BLOCK.finditer(text)]
        starts, ends, hashes, *marks = map(np.concatenate, zip(*blocks, strict=True))
    chosen, which = _one_of_each(hashes)
    places = zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)
    return Words([text[start:end] for start, end in places], which, starts, *marks)


def _split(text: str, offset: int) -> tuple[NDArray[Any], ...]:
    """Each word's start, end and hash, and then what `Words` says of it."""
    points = np.frombuffer(f" {text}   ".encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)
    classes = _classes(points)
    following = classes[1:]
    edges = np.flatnonzero((following != classes[:-1]) & (following != _TAIL) | (following == _UNSPACED)) + 1
    runs = np.flatnonzero(classes[edges] >= _LETTER)
    starts, ends = edges[runs], edges[runs + 1]
    is_ending = (classes[starts - 1] == _APOSTROPHE) & (classes[starts - 2] == _LETTER)  # As in "we'll".
    is_ending &= (ends - starts <= 2) & (classes[starts] == _LETTER) & (points[starts] > ord("9"))
    starts, ends = starts[~is_ending], ends[~is_ending]

    own, before, after = classes[starts], classes[starts - 1], classes[ends]
    gaps, is_paired = starts[1:] - ends[:-1], np.zeros(len(starts), np.bool_)
    is_joined = (gaps == 1) & (after[:-1] == _JOINER)
    is_paired[:-1] = (own[:-1] == own[1:]) & np.where(own[1:] == _UNSPACED, gaps == 0, is_joined)
    is_alone = (before == _SPACE) & (after == _SPACE)
    is_numbered = (points[starts] <= ord("9")) | (points[ends - 1] <= ord("9"))
    follower = points[ends + 2 * (points[ends] == ord("*"))]
    is_label = (follower == ord(":")) | (follower == ord("："))

    # A polynomial hash, of which each word's is the difference of two running sums.
    powers, inverses = _powers()
    sums = np.cumsum(np.multiply(points, powers[: len(points)], out=points), out=points)
    starts, ends = starts - 1, ends - 1
    hashes = (sums[ends] - sums[starts]) * inverses[starts]
    return starts + offset, ends + offset, hashes, is_paired, is_alone, is_numbered, is_label


def _classes(points: Indexes) -> NDArray[np.uint8]:
    classes = _class_of.take(points)
    if not classes.all():
        unknown = np.flatnonzero(classes == _UNKNOWN)
        for point in set(points[unknown].tolist()):
            _class_of[point] = _classify(chr(point))
        classes[unknown] = _class_of[points[unknown]]
    return classes


def _classify(character: str) -> int:
    """A tail completes the unspaced character before it."""
    if character.isspace():
        return _SPACE
    if not (folded := fold(character)):  # An accent.
        return _LETTER
    if unicodedata.name(character, "").startswith(_TAILS):
        return _TAIL
    name, category = unicodedata.name(folded[0], ""), unicodedata.category(folded[0])[0]
    if category not in "LNM":
        return _APOSTROPHE if folded == "'" else _JOINER if folded in tuple("-_./:@") else _OTHER
    if name.startswith(_SCRIPTS):
        return _TAIL if category == "M" else _UNSPACED
    return _LETTER


def _one_of_each(hashes: Indexes) -> tuple[Indexes, Indexes]:
    """Some of the words, and for every word which of those it is the same as."""
    # The last word to land in a slot stands for its equals. One that finds another there stands for itself.
    # Half of the slots have negative numbers, which count from the table's end.
    numbers, bits = np.arange(len(hashes)), min(len(hashes).bit_length(), _MOST_SLOT_BITS)
    slots, table = hashes >> (64 - bits), np.empty(1 << bits, np.intp)
    table[slots] = numbers
    standing = table[slots]
    np.copyto(standing, numbers, where=hashes[standing] != hashes)
    chosen = np.flatnonzero(standing == numbers)
    numbers[chosen] = np.arange(len(chosen))
    return chosen, numbers[standing]


@cache
def _powers() -> tuple[Indexes, ...]:
    """Those of the factor and of its inverse, modulo 2 ** 64."""
    factors = (_FACTOR, pow(_FACTOR, -1, 1 << 64))
    return tuple(np.full(_BLOCK_CHARS + 4, each, np.uint64).cumprod().view(np.int64) for each in factors)
