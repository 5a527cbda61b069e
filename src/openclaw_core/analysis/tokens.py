"""Tokens by file and heading."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..budget.limits import Counter
from ..display import html
from ..prompt.report import Section
from ..prompt.result import Prompt
from ..text import markdown
from ..text.plain import clip
from .rows import Row, Rows, sent_lines

OURS = "(headings and markers)"
_OF_CUTS = "(markers, and parts of lines)"
_DRAWN_A_FILE = 8


def tokens_by_heading(prompt: Prompt, count: Counter) -> Rows:
    total, rows = count(prompt.text), list[Row]()
    for section in filter(lambda each: each.text, prompt.sections):
        parts: Iterable[tuple[str, int | None, int]] = _headings(section, count)
        if section.limit == "skills_chars":
            parts = [(name, None, size) for name, size in skill_tokens(prompt, count).items()]
        elif section.omitted:
            parts = list(parts)
            parts.append((_OF_CUTS, None, max(0, count(section.text) - sum(size for *_, size in parts))))
        rows += [
            {"file": section.name, "heading": name, "line": line, "tokens": size}
            for name, line, size in parts
        ]
    if (rest := total - sum(row["tokens"] for row in rows)) > 0:
        rows.append({"file": OURS, "heading": "", "line": None, "tokens": rest})
    shared = (row | {"share": round(row["tokens"] / (total or 1), 4)} for row in rows if row["tokens"])
    return Rows(f"{total:,} tokens, by file and heading", shared, _draw)


def skill_tokens(prompt: Prompt, count: Counter) -> dict[str, int]:
    """The catalog's, shared out by characters."""
    tokens = sum(count(each.text) for each in prompt.sections if each.limit == "skills_chars")
    chars = sum(size for _, size in prompt.skill_costs)
    return {name: round(tokens * size / chars) for name, size in prompt.skill_costs}


def _headings(section: Section, count: Counter) -> Iterator[tuple[str, int | None, int]]:
    starts, above = [(0, "")], dict[int, str]()
    headings = [
        (at, line) for at, line in enumerate(markdown.lines(section.source)) if line.kind == "heading"
    ]
    # A title that stands over all the rest tells nothing of where a heading is.
    has_title = all(len(line.mark) > len(headings[0][1].mark) for _, line in headings[1:])
    for number, (at, line) in enumerate(headings):
        level = len(line.mark)
        above = {each: name for each, name in above.items() if each < level}
        starts.append((at, " > ".join([*above.values(), clip(line.content, 80)])))
        if number or not has_title:
            above[level] = clip(line.content, 80)
    lines = sent_lines(section)
    for (start, name), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=True):
        yield name, start + 1, count("\n".join(filter(None, lines[start:end])))


def _draw(rows: Sequence[Row]) -> html.Html:
    files = [(name, list(own)) for name, own in groupby(rows, lambda row: row["file"])]
    files.sort(key=lambda pair: -_sum(pair[1]))
    largest, total, drawn = _sum(files[0][1]), _sum(rows), []
    for name, own in files:
        size = _sum(own)
        drawn.append(_line(html.element("b", "", name), size, size / largest, "blue", f"{size / total:.0%}"))
        own.sort(key=lambda row: -row["tokens"])
        parts = [(row["heading"] or "(start)", row["tokens"]) for row in own[:_DRAWN_A_FILE]]
        if rest := own[_DRAWN_A_FILE:]:
            parts.append((f"{len(rest):,} more", _sum(rest)))
        for heading, tokens in parts if len(own) > 1 and size >= total / 25 else ():
            label = html.element("span", "padding-left:1.5em", html.with_tip(heading, heading))
            drawn.append(_line(label, tokens, tokens / largest, "grey", ""))
    return html.element("div", "max-width:64em;margin:6px 0", *drawn)


def _line(label: html.Html, tokens: int, length: float, tone: str, share: str) -> html.Html:
    bar = html.element("div", f"height:12px;min-width:1px;width:{length:.2%};{html.tint(tone, 0.8)}")
    return html.element(
        "div",
        "display:grid;grid-template-columns:minmax(8em,22em) 4.5em 3em 1fr;gap:8px;align-items:center",
        html.element("div", "overflow:hidden;text-overflow:ellipsis;white-space:nowrap", label),
        *(html.element("div", "text-align:right", each) for each in (f"{tokens:,}", share)),
        bar,
    )


def _sum(rows: Sequence[Row]) -> int:
    return sum(row["tokens"] for row in rows)
