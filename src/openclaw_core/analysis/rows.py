"""What every view of an analysis is."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..display import html
from ..prompt.report import Section

Row = dict[str, Any]

MOST_DRAWN = 40


class Rows(list[Row]):
    """A plain list of dicts, as `pandas.DataFrame` takes them. In a notebook it shows itself as a picture."""

    def __init__(self, title: str, rows: Iterable[Row], draw: Callable[[Sequence[Row]], html.Html]) -> None:
        super().__init__(rows)
        self.title, self._draw = title, draw

    def __repr__(self) -> str:
        return f"<{len(self):,} rows: {self.title}>"

    def _repr_html_(self) -> str:
        return html.card(self.title, self._draw(self) if self else "")


def first_rows(header: Sequence[str], rows: Sequence[Sequence[object]]) -> html.Html:
    """A table that says so if it is not whole."""
    rest = len(rows) - MOST_DRAWN
    return html.element("div", "", html.table(header, rows[:MOST_DRAWN]), f"and {rest:,} more" * (rest > 0))


def sent_lines(section: Section) -> list[str]:
    """Those of its source, with a blank for each that was left out."""
    lines = section.source.split("\n") if section.text else []
    for first, last in section.omitted if lines else ():
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
    return lines
