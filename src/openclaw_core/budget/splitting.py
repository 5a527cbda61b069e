"""Finer cuts, for a block that is too long to keep whole: lines, sentences, words, then clusters."""

import re
from collections.abc import Iterator
from itertools import pairwise

from . import outline
from .outline import Block

WHOLE_SENTENCE = 300  # One that is no longer than this is never cut.
_LONGEST_SENTENCE = 1_000  # Longer text without a full stop is data, of which any part stands alone.
_LINE_END = re.compile(r"\n")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]*_]*+[ \t]++(?=[^\W\d])|[。！？；][”’）」』]*+(?=\w)""")
# Goes on to the end of the word, unless the word is too long for that to be worth it.
_REST_OF_WORD = r"(?:(?<=\S)(?=\S{0,30}+(?:\s|\Z))\X)*+"


def split_long(text: str, blocks: list[Block], longest: int) -> list[Block]:
    """`blocks`, with each one over `longest` characters replaced by its pieces."""
    if all(block.end - block.start <= longest for block in blocks):
        return blocks
    pieces: list[Block] = []
    ends: list[tuple[int, ...]] = []  # What stands in for each old block: its first and last piece.
    for block in blocks:
        first, line = len(pieces), block.line
        for start, end, follows in _spans(text, block, longest):
            pieces.append(
                Block(start, end, line, block.role, block.needs, block.level, follows or block.follows)
            )
            line += text.count("\n", start, end)
        ends.append((first, len(pieces) - 1))
    for block, (first, last) in zip(blocks, ends, strict=True):
        needs = tuple({piece: None for old in block.needs for piece in ends[old]})
        sentence_start = block.start
        for index, piece in enumerate(pieces[first : last + 1], first):
            # The bullet, the hashes or the fence are in the first piece.
            piece.needs = needs if index == first or block.role == "text" else (first,)
            sentence_start = sentence_start if piece.follows else piece.start
            # Without its start, the end of a sentence may say the opposite.
            if index > first and piece.follows and piece.start - sentence_start < _LONGEST_SENTENCE:
                piece.needs += (index - 1,)
    return pieces


def _spans(text: str, block: Block, longest: int) -> Iterator[tuple[int, int, bool]]:
    """Each piece's start and end, and whether it begins in the middle of a sentence."""
    if block.end - block.start <= longest or (block.role == "code" and _holds_fence(text, block)):
        yield block.start, block.end, False
        return
    for line_start, line_end in _between(_LINE_END, text, block.start, block.end):
        wrapped = line_start > block.start and block.role != "code"
        if line_end - line_start <= longest:
            yield line_start, line_end, wrapped
            continue
        for start, end in _between(_SENTENCE_END, text, line_start, line_end):
            is_whole = end - start <= max(longest, WHOLE_SENTENCE)
            cuts = [start, end] if is_whole else _word_cuts(text, start, end)
            for left, right in pairwise(cuts):
                yield left, right, left > start or (wrapped and left == line_start) or block.role == "code"


def _holds_fence(text: str, block: Block) -> bool:
    """Whether cutting this code could break a fence line, or part an inner fence from its end."""
    first_line, _, rest = text[block.start : block.end].partition("\n")
    marks = ("```", "~~~")
    return any(mark in rest or (mark in first_line and (block.follows or not rest.strip())) for mark in marks)


def _between(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    cuts, shortest = [start], outline.grain(text)
    # Trailing space stays with the last piece.
    for match in pattern.finditer(text, start, start + len(text[start:end].rstrip())):
        if match.end() - cuts[-1] > shortest:
            cuts.append(match.end())
    return pairwise([*cuts, end])


def _word_cuts(text: str, start: int, end: int) -> list[int]:
    """Places to cut one sentence: dense at both ends, where a cut can fall, and sparse between."""
    import regex

    cuts = [start]
    while (position := cuts[-1]) < end:
        clusters = 2 ** (min(position - start, end - position) // 64).bit_length()
        step = regex.compile(rf"\X{{1,{clusters}}}+{_REST_OF_WORD}").match(text, position, end)
        cuts.append(step.end() if step else end)
    return cuts
