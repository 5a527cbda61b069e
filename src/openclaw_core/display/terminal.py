"""Everything that is printed passes through here, so that no file can send the terminal a command."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from textwrap import fill

from rich.cells import cell_len

from ..diagnostics import Diagnostic
from ..text.plain import one_line, printable
from .html import TONES

_WIDEST_COLUMN = 40
_REPORT_EVERY = 1_024

# The start of a line, the rest that may move below it, and a status in the start to colour.
_Line = tuple[str, str, str | None]


def say(text: str) -> None:
    print(printable(text.removesuffix("\n")))


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def say_result(as_json: bool, data: object, text: str) -> None:
    if as_json:
        say_json(data)
    else:
        say(text)


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        if diagnostic.severity != "info":
            print(diagnostic, file=sys.stderr)


def warn_briefly(diagnostics: Iterable[Diagnostic]) -> None:
    """What is wrong with skills takes one line, since there may be hundreds."""
    found = [each for each in diagnostics if each.severity != "info"]
    of_skills = [each for each in found if each.code.startswith("skill-")]
    sys.stdout.flush()
    warn(each for each in found if not each.code.startswith("skill-"))
    if of_skills:
        counts = ", ".join(
            f"{count:,} {code}" for code, count in Counter(each.code for each in of_skills).items()
        )
        print(f"skills: {counts}; `openclaw-core doctor` lists them", file=sys.stderr)


def bar(share: float, width: int) -> str:
    filled = min(width, max(round(share * width), share > 0))
    return "█" * filled + "░" * (width - filled)


def show_progress(things: str) -> Callable[[int, int], None]:
    """A bar on a terminal, and elsewhere a line now and then."""

    def report(done: int, total: int) -> None:
        if sys.stderr.isatty():
            print(
                f"\r{bar(done / total, 30)} {done:,} of {total:,}",
                end="\n" * (done == total),
                file=sys.stderr,
            )
        elif done == total or done % _REPORT_EVERY == 0:
            print(f"{done:,} of {total:,} {things}", file=sys.stderr)

    return report


def say_findings(findings: Iterable[Diagnostic], most: int | None = None) -> None:
    """By kind, with at most `most` of each."""
    lines: list[_Line] = []
    for (severity, code), same in groupby(findings, lambda each: (each.severity, each.code)):
        found = list(same)
        lines.append((f"{severity} [{code}]", f"{len(found):,} times" * (len(found) > 1), severity))
        for fix, group in groupby(found[:most], lambda each: each.fix):
            lines += [
                ("", one_line(": ".join(filter(None, (each.place, each.message)))), None) for each in group
            ]
            lines += [("  ", one_line(f"Fix: {fix}"), None)] if fix else []
        if rest := len(found) - len(found[:most]):
            lines.append(("", f"and {rest:,} more, which --verbose shows", None))
    _say_lines(lines)


def say_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Aligned columns, of which the second is a status and the last is free text."""
    numeric = [any(isinstance(row[index], int) for row in rows) for index in range(len(header))]
    cells = [
        [f"{cell:,}" if isinstance(cell, int) else one_line(str(cell)) for cell in row]
        for row in (header, *rows)
    ]
    widths = [min(_WIDEST_COLUMN, max(map(cell_len, column))) for column in zip(*cells, strict=True)]
    lines: list[_Line] = []
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [
            gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, numeric, strict=True)
        ]
        lines.append(("  ".join(padded[:-1]), row[-1], row[1] if row[1] in TONES else None))
    _say_lines(lines)


def _say_lines(lines: list[_Line]) -> None:
    """A pipe gets whole, plain lines. A terminal gets colour, and lines that fit it."""
    if not sys.stdout.isatty():
        sys.stdout.writelines(f"{start}  {rest}".rstrip() + "\n" for start, rest, _ in lines)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for start, rest, status in lines:
        line = f"{start}  {rest}".rstrip()
        if cell_len(line) > console.width:
            start = start.rstrip() if cell_len(start.rstrip()) <= console.width else " ".join(start.split())
            below = fill(
                rest, console.width, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
            )
            line = "\n".join(filter(None, (start, below)))
        text = Text(line)
        if status:
            position = 0 if line.startswith(f"{status} [") else start.rfind(status)
            text.stylize(TONES[status].replace("grey", "dim"), position, position + len(status))
        console.print(text)
