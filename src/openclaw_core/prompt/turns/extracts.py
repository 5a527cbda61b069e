"""Some lines of a file with those that they depend on, and how a turn sets them out."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ...budget.outline import outline
from ...text.plain import line_range, one_line, quoted
from .lines import Line, as_context, lines_of


class Extract(NamedTuple):
    """`lines` are its point, and `context` their headings and lead-ins."""

    name: str
    lines: tuple[Line, ...]
    context: tuple[Line, ...] = ()


class Outlined:
    """A text that extracts can be taken from."""

    def __init__(self, name: str, text: str) -> None:
        self._name = name
        text, self._blocks = outline(text)
        self._lines = lines_of(text)
        self._starts = [*(block.line for block in self._blocks), len(self._lines) + 1]

    def extract(self, lines: Sequence[Line]) -> Extract:
        own = {line.number for line in lines}
        waiting = [bisect_right(self._starts, number) - 1 for number in own]
        needed: set[int] = set()
        while waiting:
            needs = set(self._blocks[waiting.pop()].needs) - needed
            needed |= needs
            waiting += needs
        numbers = {n for block in needed for n in range(self._starts[block], self._starts[block + 1])}
        # With the blank line after each, so that it does not pass for a gap.
        numbers |= {n + 1 for n in own if n < len(self._lines) and not self._lines[n].key}
        context = (as_context(self._lines[number - 1]) for number in sorted(numbers - own))
        return Extract(self._name, tuple(lines), tuple(context))


def set_out(extracts: Iterable[Extract], is_quoted: bool) -> str:
    """One passage for each file, after its name and line numbers. Notes are quoted, so that none can pose."""
    by_name: dict[str, dict[Line, None]] = {}
    for extract in extracts:
        by_name.setdefault(extract.name, {}).update(dict.fromkeys((*extract.context, *extract.lines)))
    passages = []
    for name, lines in by_name.items():
        runs = [
            [line for line in run if line.key] for run in _runs(sorted(lines, key=lambda line: line.number))
        ]
        runs = [run for run in runs if run]
        places = ", ".join(line_range(run[0].number, run[-1].number) for run in runs)
        # Not "…": Pydantic AI scans the whole history on each request, and ASCII many times faster.
        text = "\n...\n".join(map(_joined, runs))
        passages.append(f"{one_line(name)}, L{places}:\n{quoted(text) if is_quoted else text}")
    return "\n".join(passages)


def _joined(run: list[Line]) -> str:
    gaps = [0, *(min(2, below.number - above.number) for above, below in pairwise(run))]
    return "".join("\n" * gap + line.text for gap, line in zip(gaps, run, strict=True))


def _runs(lines: list[Line]) -> list[list[Line]]:
    return [
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda at: at[1].number - at[0])
    ]
