"""A Prompt as a notebook shows it."""

from collections.abc import Iterator, Sequence

from ..budget.limits import Budget
from ..diagnostics import Diagnostic
from ..display import html
from ..text.plain import clip
from .report import ReportRow, Section, token_shares, usage

_MOST_CUT_CHARS = 20_000  # Of a file that may be megabytes long, and would be saved with the notebook.
_STRUCK = " (struck lines were not sent in full; point at a line for why)"
_MOST_EXPLAINED_LINES = 1_000


def prompt_html(
    summary: str,
    sections: Sequence[Section],
    rows: Sequence[ReportRow],
    budget: Budget,
    diagnostics: Sequence[Diagnostic],
) -> str:
    bars = []
    for name, (used, limit) in usage(rows, budget).items():
        shares = [
            (row["share"], "yellow" if row["status"] == "cut" else "blue")
            for row in rows
            if row["share_of"] == name
        ]
        bars.append(html.element("div", "max-width:56em", f"{name}: {used:,} of {limit:,}", html.bar(shares)))
    lines: list[Sequence[object]] = [
        (row["section"], html.badge(row["status"]), row["source_chars"], row["sent_chars"], row["tokens"],
         html.bar([(share, "blue")], "6em"), row["reason"], clip(row["omitted_lines"], 60))
        for row, share in zip(rows, token_shares(rows), strict=True)
    ]  # fmt: skip
    boundary = html.element("i", "white-space:nowrap;opacity:.7", "── cache boundary ──")
    if stable := sum(row["part"] == "stable" for row in rows):
        lines.insert(stable, (boundary, *[""] * 7))
    texts = [
        html.expandable(
            section.name + (_STRUCK if section.omitted else ""),
            html.preformatted(*_with_cuts(section)),
        )
        for section in sections
        if section.text or section.omitted
    ]
    header = ("section", "status", "source", "sent", "tokens", "share", "why", "omitted lines")
    # The table already says what was cut.
    problems = html.diagnostics_table(each for each in diagnostics if not each.code.startswith("section-"))
    return html.card(summary, *bars, html.table(header, lines), *texts, problems)


def _with_cuts(section: Section) -> Iterator[object]:
    if not section.omitted:
        yield section.text
        return
    lines = [f"{line}\n" for line in section.source.removesuffix("\n").split("\n")]
    is_explained = section.reasons is not None and len(lines) <= _MOST_EXPLAINED_LINES

    def explained(first: int, last: int, room: int) -> Iterator[object]:
        if not is_explained:
            yield clip("".join(lines[first - 1 : last]), room)
            return
        for number in range(first, last + 1):
            line = clip(lines[number - 1], room)
            yield html.with_tip(section.why(number), line) if line.strip() else line

    shown, room = 0, max(200, _MOST_CUT_CHARS // len(section.omitted))
    for first, last in section.omitted:
        yield from explained(shown + 1, first - 1, len(section.source))
        cut = explained(first, last, room)
        yield html.element("del", f"display:block;opacity:.75;{html.tint('red', 0.18)}", *cut)
        shown = last
    yield from explained(shown + 1, len(lines), len(section.source))
