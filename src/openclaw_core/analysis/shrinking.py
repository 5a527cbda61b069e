"""What is kept under each of several budgets."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from ..budget.limits import Counter
from ..display import html
from ..prompt.report import Section
from ..prompt.result import Prompt
from ..text.plain import line_range
from .rows import Row, Rows, first_rows


def side_by_side(prompts: Mapping[str, Prompt], count: Counter) -> Rows:
    """`prompts` are by the name of their budget."""
    sections = {
        (label, each.name): each
        for label, prompt in prompts.items()
        for each in prompt.sections
        if each.status in ("whole", "cut", "omitted") and each.limit and each.source
    }
    rows = [
        {
            "budget": label,
            "section": name,
            "status": section.status,
            "tokens": count(section.text),
            "kept": round(min(1, len(section.text) / section.source_chars), 4),
            "omitted_lines": ", ".join(line_range(*each) for each in section.omitted),
        }
        for (label, name), section in sections.items()
    ]

    def draw(rows: Sequence[Row]) -> html.Html:
        lines: dict[str, dict[str, object]] = {}
        for row in rows:
            cell = _cell(sections[row["budget"], row["section"]], row)
            lines.setdefault(row["section"], dict.fromkeys(prompts, ""))[row["budget"]] = cell
        return first_rows(("section", *prompts), [(name, *cells.values()) for name, cells in lines.items()])

    return Rows("What is kept of each file, from its first line to its last", rows, draw)


def _cell(section: Section, row: Row) -> html.Html:
    ends = [0, *accumulate(len(line) + 1 for line in section.source.removesuffix("\n").split("\n"))]
    stretches, done = [], 0
    for first, last in section.omitted:
        last = min(last, len(ends) - 1)
        stretches += [(ends[first - 1] - done, "blue"), (ends[last] - ends[first - 1], "red")]
        done = ends[last]
    shares = [(size / ends[-1], tone) for size, tone in (*stretches, (ends[-1] - done, "blue"))]
    if not section.omitted:  # The catalog is shortened throughout.
        shares = [(row["kept"], "blue"), (1 - row["kept"], "red")]
    pieces = (
        html.element("div", f"flex:{share:.4f};{html.tint(tone, 0.85 if tone == 'blue' else 0.25)}")
        for share, tone in shares
    )
    strip = html.element("div", "display:flex;height:12px;width:14em;margin-top:4px", *pieces)
    return html.element("div", "", strip, f"{row['tokens']:,} tokens, {row['kept']:.0%}")
