"""Text that a prompt holds more than once, however it is wrapped, marked up or capitalised."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..budget.limits import Counter
from ..display import html
from ..prompt.result import Prompt
from ..text.plain import clip, line_range
from .rows import Row, Rows, first_rows, sent_lines

# In a script without spaces, a character is a word.
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W\u3040-\u9fff\uac00-\ud7af]+")
_LEAST_WORDS = 12


class _Text(NamedTuple):
    name: str
    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    line_ends: list[int]

    def lines(self, first: int, last: int) -> tuple[int, int]:
        """Of the words from `first` to `last`."""
        start, end = (bisect_right(self.line_ends, self.spans[each][0]) + 1 for each in (first, last))
        return start, end


def repeated_text(prompt: Prompt, count: Counter) -> Rows:
    files = (each for each in prompt.sections if each.limit == "total_chars")
    rows: list[Row] = []
    for later, start, earlier, origin, length in _runs(
        [_read(each.name, sent_lines(each)) for each in files]
    ):
        text = later.text[later.spans[start][0] : later.spans[start + length - 1][1]]
        lines = later.lines(start, start + length - 1)
        rows.append(
            {
                "file": later.name,
                "line": lines[0],
                "lines": line_range(*lines),
                "same_as": earlier.name,
                "its_lines": line_range(*earlier.lines(origin, origin + length - 1)),
                "chars": len(text),
                "tokens": count(text),
                "text": text,
            }
        )
    rows.sort(key=lambda row: -row["tokens"])
    chars, tokens = (sum(row[key] for row in rows) for key in ("chars", "tokens"))
    title = (
        f"{chars:,} characters are repeated, which take {tokens:,} tokens" if rows else "No text is repeated"
    )
    return Rows(title, rows, _draw)


def _read(name: str, lines: list[str]) -> _Text:
    text = "\n".join(lines)
    found = list(_WORD.finditer(text))
    ends = [each.start() for each in re.finditer("\n", text)]
    return _Text(name, text, [each[0].casefold() for each in found], [each.span() for each in found], ends)


def _runs(texts: list[_Text]) -> Iterator[tuple[_Text, int, _Text, int, int]]:
    """Each stretch of words seen before: its text and start, those of the first copy, and its length."""
    seen: dict[int, tuple[_Text, int]] = {}
    for text in texts:
        words, at = text.words, 0
        while at + _LEAST_WORDS <= len(words):
            earlier, origin = seen.setdefault(hash(tuple(words[at : at + _LEAST_WORDS])), (text, at))
            most = min(len(words) - at, (at if earlier is text else len(earlier.words)) - origin)
            length = next((n for n in range(most) if words[at + n] != earlier.words[origin + n]), most)
            if length >= _LEAST_WORDS:
                yield text, at, earlier, origin, length
            at += length if length >= _LEAST_WORDS else 1


def _draw(rows: Sequence[Row]) -> html.Html:
    lines = [
        (
            row["tokens"],
            html.bar([(row["tokens"] / (rows[0]["tokens"] or 1), "yellow")], "6em"),
            f"{row['file']}:{row['lines']}",
            f"{row['same_as']}:{row['its_lines']}",
            html.expandable(
                clip(" ".join(row["text"].split()), 60), html.preformatted(clip(row["text"], 4_000))
            ),
        )
        for row in rows
    ]
    return first_rows(("tokens", "", "place", "same as", "text"), lines)
