"""Gives each line a key that outlasts edits around it: its heading and its words.

So the same words under two headings are two lines, and a line that moves to another heading is a new one.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...search.results import Passage
from ...text import markdown
from ...text.plain import clip

_PART = "…\n"  # Opens the key of a part of a line. No heading looks like this.
_LONGEST_HEADING = 1_200  # Search takes a longer one for text.
_MOST_CONTEXT_CHARS = 200


class Line(NamedTuple):
    """`number` counts from 1. A blank line has no `key`."""

    number: int
    text: str
    key: str


def lines_of(text: str) -> list[Line]:
    lines, heading = [], ""
    repeats: Counter[str] = Counter()
    for number, line in enumerate(markdown.lines(text), 1):
        is_heading = line.kind == "heading" and len(line.text) <= _LONGEST_HEADING
        key = _key("" if is_heading else heading, line.text)
        heading = line.text if is_heading else heading
        repeats[key] += bool(key)
        lines.append(Line(number, line.text, key if repeats[key] < 2 else f"{key}\n{repeats[key]}"))
    return lines


def lines_in(passage: Passage) -> list[Line]:
    if passage.is_part:
        return [Line(passage.start_line, passage.text, _PART + passage.text)]
    numbered = enumerate(passage.text.split("\n"), passage.start_line)
    return [Line(number, text, _key(passage.heading, text)) for number, text in numbered]


def lines_above(passage: Passage) -> tuple[Line, ...]:
    """Its heading and its lead-in."""
    above = (
        (passage.heading_line, passage.section, ""),
        (passage.lead_in_line, passage.lead_in, passage.heading),
    )
    return tuple(
        as_context(Line(number, text, _key(heading, text))) for number, text, heading in above if text
    )


def as_context(line: Line) -> Line:
    """A long line need not come again in full for the sake of one under it."""
    text = clip(line.text, _MOST_CONTEXT_CHARS)
    return line if text == line.text else Line(line.number, text, _PART + text[:-1])


def plain(key: str) -> str:
    return key.split("\n")[1]


def holds_all(text: str, keys: Iterable[str]) -> bool:
    present = {line.key for line in lines_of(text)}
    return all(plain(key) in text if key.startswith(_PART) else key in present for key in keys)


def _key(heading: str, text: str) -> str:
    return f"{heading.strip()[:80]}\n{text.strip()}" if text.strip() else ""
