"""The entries of a memory file: what is repeated, replaced or forgotten as one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..budget.splitting import clip
from ..text import markdown
from ..text.plain import line_range

_WRAP_WIDTH = 60


@dataclass(frozen=True, slots=True)
class Entry:
    """A bullet with all that is under it, a table row or a line of prose, under its `heading`.

    Its `text` is lines `start_line` to `end_line`, from 1, of `path`.
    """

    path: str
    start_line: int
    end_line: int
    text: str = field(repr=False)
    heading: str = field(default="", repr=False)

    @property
    def place(self) -> str:
        """As in `MEMORY.md:3-5`."""
        return f"{self.path}:{line_range(self.start_line, self.end_line)}"

    def __str__(self) -> str:
        return f"{self.place}: {clip(' '.join(self.text.split()), 200)}"


def entries(path: str, text: str) -> list[Entry]:
    """The outermost ones. Headings, rulers, code and comments are none."""
    lines, found, heading, index = list(markdown.lines(text)), [], "", 0
    while index < len(lines):
        line, end = lines[index], index + 1
        is_header = end < len(lines) and lines[end].kind == "delimiter"
        if line.kind == "heading":
            heading = line.content
        elif line.kind in ("item", "text", "row", "label") and not is_header:
            end = _end(lines, index)
            found.append(Entry(path, index + 1, end, _joined(lines[index:end]), heading))
        index = end
    return found


def holding(path: str, text: str, wanted: re.Pattern[str]) -> list[Entry]:
    """The smallest entries that hold a match. Here a heading, or a line of code, is one too."""
    if not wanted.search(text):
        return []
    lines, spans = list(markdown.lines(text)), list[list[int]]()
    for first, last in _matched_lines(text, wanted):
        if spans and last < spans[-1][1]:
            continue
        while first and _wraps(lines[first - 1], lines[first]):
            first -= 1
        end = max(_end(lines, first), _end(lines, last))
        if spans and first < spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([first, end])
    return [Entry(path, first + 1, end, _joined(lines[first:end])) for first, end in spans]


def gist(text: str) -> str:
    """What two entries have in common if one repeats the other."""
    said = " ".join(re.sub(r"^\s*[-*+•]\s+", "", text).split()).rstrip(".。")
    # The case of a code or a path matters, and that of a word does not.
    return " ".join(word.casefold() if word.strip(",:;").isalpha() else word for word in said.split(" "))


def same_heading(one: str, other: str) -> bool:
    left, right = (re.sub(r"[^\w+]|_", "", each).casefold() or each for each in (one, other))
    return left == right


def section_end(text: str, heading: str) -> int | None:
    """How many lines come before the place for a new entry under `heading`, if there is such a heading."""
    end, is_inside = None, False
    for number, line in enumerate(markdown.lines(text), 1):
        if line.kind == "heading":
            is_inside = same_heading(line.content, heading)
        if is_inside and line.kind not in ("blank", "ruler"):
            end = number
    return end


def _matched_lines(text: str, wanted: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    line = offset = 0
    for match in wanted.finditer(text):
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        yield line, line + match[0].count("\n")


def _end(lines: Sequence[markdown.Line], first: int) -> int:
    """The index after the last line that belongs to the one at `first`."""
    end, top = first + 1, lines[first]
    if top.kind not in ("item", "text", "label"):
        return end
    for index in range(first + 1, len(lines)):
        line = lines[index]
        is_fenced = line.kind in ("inside", "closing")
        if (
            is_fenced
            or _wraps(lines[index - 1], line)
            or (line.kind != "blank" and _depth(line) > _depth(top))
        ):
            end = index + 1
        elif line.kind != "blank":
            break
    return end


def _depth(line: markdown.Line) -> int:
    return len(line.indent.expandtabs(4)) if ">" not in line.indent else 0


def _wraps(above: markdown.Line, line: markdown.Line) -> bool:
    """Lines that were appended one by one must not pass for one paragraph, so this asks for much."""
    if line.kind != "text" or above.kind not in ("item", "text") or markdown.ends_sentence(above.text):
        return False
    return bool(_depth(line)) or (len(above.text) >= _WRAP_WIDTH and line.content[:1].islower())


def _joined(lines: Sequence[markdown.Line]) -> str:
    return "\n".join(line.text for line in lines)
