"""Self-contained HTML for notebooks. A plain value is always escaped; only `Html` passes as it is.

Styles are inline, and colours are translucent or inherited, so that any theme shows through.
"""

from collections.abc import Iterable, Sequence

from ..diagnostics import Diagnostic, by_kind
from ..text.plain import printable

TONES = {
    **dict.fromkeys(("whole", "ready"), "green"),
    **dict.fromkeys(("cut", "gated", "warning"), "yellow"),
    **dict.fromkeys(("omitted", "unreadable", "invalid", "error"), "red"),
    **dict.fromkeys(("withheld", "missing", "disabled", "shadowed", "info"), "grey"),
}
_RGB = {
    "green": "46,160,67",
    "yellow": "210,153,34",
    "red": "248,81,73",
    "grey": "128,128,128",
    "blue": "56,139,253",
}
_CELL = "padding:3px 8px;vertical-align:top;border-bottom:1px solid rgba(128,128,128,.25);text-align:"


class Html(str):
    """Markup that this module built."""


def element(tag: str, style: str, *children: object) -> Html:
    from html import escape

    inner = "".join(child if isinstance(child, Html) else escape(printable(str(child))) for child in children)
    return Html(f'<{tag} style="{style}">{inner}</{tag}>')


def with_tip(tip: str, text: str) -> Html:
    from html import escape

    return Html(f'<span title="{escape(printable(tip))}">{escape(printable(text))}</span>')


def tint(tone: str, strength: float = 0.3) -> str:
    return f"background:rgba({_RGB[tone]},{strength})"


def badge(status: str) -> Html:
    return element("span", f"padding:1px 7px;border-radius:9px;{tint(TONES[status])}", status)


def bar(segments: Iterable[tuple[float, str]], width: str = "100%") -> Html:
    """A track filled from the left by each segment's share, in its tone."""
    pieces = (
        element("div", f"width:{min(share, 1):.2%};{tint(tone, 0.85)}") for share, tone in segments if share
    )
    track = f"display:flex;gap:1px;height:10px;margin:4px 0;border-radius:5px;overflow:hidden;width:{width};"
    return element("div", track + tint("grey", 0.2), *pieces)


def preformatted(*children: object) -> Html:
    style = "white-space:pre-wrap;overflow-wrap:anywhere;max-height:28em;overflow:auto;margin:4px 0"
    return element("pre", f"{style};color:inherit;background:none;font-size:12px", *children)


def expandable(summary: object, *children: object) -> Html:
    return element("details", "", element("summary", "cursor:pointer;display:list-item", summary), *children)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Html:
    """Columns of whole numbers are aligned right."""
    sides = [
        "right" if any(isinstance(row[index], int) for row in rows) else "left"
        for index in range(len(header))
    ]

    def line(tag: str, row: Sequence[object]) -> Html:
        shown = (f"{cell:,}" if isinstance(cell, int) else cell for cell in row)
        cells = (element(tag, _CELL + side, cell) for cell, side in zip(shown, sides, strict=True))
        return element("tr", "background:none", *cells)

    style = "border-collapse:collapse;table-layout:auto;margin:6px 0;color:inherit;font-size:inherit"
    return element("table", style, line("th", header), *(line("td", row) for row in rows)) if rows else Html()


def diagnostics_table(diagnostics: Iterable[Diagnostic]) -> Html:
    """A row for each kind, which opens to show all of it."""
    rows = []
    for first, *others in by_kind(diagnostics):
        more = [element("div", "", f"{each.place}: {each.message}") for each in others]
        place = element("span", "overflow-wrap:anywhere", first.place)
        problem = element(
            "div", "", first.message, expandable(f"and {len(more):,} more", *more) if more else ""
        )
        rows.append((badge(first.severity), first.code, place, problem, first.fix or ""))
    return table(("severity", "code", "place", "problem", "fix"), rows)


def card(title: str, *children: object) -> str:
    body = element("div", "font:13px/1.5 system-ui,sans-serif", element("b", "", title), *children)
    # These classes keep Jupyter from reading `$…$` in users' text as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def page(title: str, *cards: str) -> str:
    """A whole document, which follows the reader's theme and may load nothing."""
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">{element("title", "", title)}'
        f'<body style="max-width:72em;margin:2em auto;padding:0 1em">{"<br>".join(cards)}'
    )


def tally(statuses: Iterable[str]) -> str:
    """As in `2 ready, 1 gated`."""
    found = list(statuses)
    return ", ".join(f"{found.count(status)} {status}" for status in TONES if status in found)
