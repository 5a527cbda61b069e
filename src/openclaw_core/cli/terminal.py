"""Everything that is printed passes through here, so that no file can send the terminal a command."""

import json
import sys
from collections.abc import Iterable, Sequence

from ..diagnostics import Diagnostic
from ..plaintext import one_line, printable

_COLOURS = {
    **dict.fromkeys(("whole", "ready"), "green"),
    **dict.fromkeys(("cut", "gated", "warning"), "yellow"),
    **dict.fromkeys(("omitted", "unreadable", "invalid", "error"), "red"),
    **dict.fromkeys(("withheld", "missing", "disabled", "shadowed", "info"), "dim"),
}


def say(text: str) -> None:
    print(printable(text.removesuffix("\n")))


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        if diagnostic.severity != "info":
            print(diagnostic, file=sys.stderr)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. On a terminal, statuses are coloured and a last cell that overflows goes below."""
    from rich.cells import cell_len

    cells = [
        [f"{cell:,}" if isinstance(cell, int) else one_line(str(cell)) for cell in row]
        for row in (header, *rows)
    ]
    widths = [min(40, max(map(cell_len, column))) for column in zip(*cells, strict=True)]
    numeric = [
        all(cell.replace(",", "").isdigit() or not cell for cell in column[1:])
        for column in zip(*cells, strict=True)
    ]
    lines = []
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [
            gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, numeric, strict=True)
        ]
        lines.append(
            ("  ".join(padded[:-1]), row[-1], next((cell for cell in row[:2] if cell in _COLOURS), None))
        )
    if sys.stdout.isatty():
        _say_on_terminal(lines)
    else:
        print("\n".join(f"{start}  {last}".rstrip() for start, last, _ in lines))


def _say_on_terminal(lines: list[tuple[str, str, str | None]]) -> None:
    from textwrap import fill

    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    texts: list[Text] = []
    for start, last, status in lines:
        line = f"{start}  {last}".rstrip()
        if cell_len(line) > console.width:
            start = start.rstrip() if cell_len(start.rstrip()) <= console.width else " ".join(start.split())
            line = f"{start}\n{fill(last, console.width, initial_indent='    ', subsequent_indent='    ')}".rstrip()
        text = Text(line, style="" if texts else "bold")
        if status:
            position = line.find(f" {status}") + 1 if not line.startswith(status) else 0
            text.stylize(_COLOURS[status], position, position + len(status))
        texts.append(text)
    console.print(*texts, sep="\n")
