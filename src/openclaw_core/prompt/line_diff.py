"""The difference between two prompts, line by line."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from ..display import html
from ..text.plain import clip

_MOST_DRAWN = 2_000


def changed_lines(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    for name in {**old, **new}:
        before, after = (texts.get(name, "").splitlines() for texts in (old, new))
        changes = SequenceMatcher(None, before, after).get_opcodes() if before != after else []
        for _, start, end, new_start, new_end in (each for each in changes if each[0] != "equal"):
            sides = (("removed", before, range(start, end)), ("added", after, range(new_start, new_end)))
            for change, lines, places in sides:
                yield from (
                    {"section": name, "change": change, "line": at + 1, "text": lines[at]} for at in places
                )


def diff_html(summary: str, rows: Sequence[Mapping[str, Any]]) -> str:
    def line(row: Mapping[str, Any]) -> html.Html:
        sign, tone = ("+", "green") if row["change"] == "added" else ("−", "red")
        return html.element(
            "div", html.tint(tone, 0.18), f"{sign}{row['line']:>4}  {clip(row['text'], 1_000)}"
        )

    parts = [
        html.element("div", "margin-top:6px", name, html.preformatted(*map(line, own)))
        for name, own in groupby(rows[:_MOST_DRAWN], lambda row: row["section"])
    ]
    rest = len(rows) - _MOST_DRAWN
    return html.card(summary, *parts, f"and {rest:,} more lines" * (rest > 0))
