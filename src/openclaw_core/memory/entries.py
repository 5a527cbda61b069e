"""The entries of a memory file: what is repeated, replaced or forgotten as one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import UsageError
from ..text import markdown
from ..text.plain import clip, line_range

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
    """The outermost ones. Headings, rulers and comments are none."""
    lines, found, heading, index = list(markdown.lines(text)), [], "", 0
    while index < len(lines):
        line, end = lines[index], index + 1
        if line.kind == "heading":
            heading = line.content
        elif line.kind in ("item", "text", "row", "label", "fence") and not _is_header(lines, index):
            end = _end(lines, index, with_code=True)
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
        end = max(_end(lines, first), _end(lines, last), _list_end(lines, last))
        if spans and first < spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([first, end])
    return [Entry(path, first + 1, end, _joined(lines[first:end])) for first, end in spans]


def is_structure(lines: Sequence[markdown.Line], index: int) -> bool:
    """Whether the lines after this one would be misread without it."""
    return lines[index].kind in ("heading", "fence", "comment", "closing") or _is_header(lines, index)


def has_lines_under(text: str, first: int, end: int) -> bool:
    """Whether the entry at index `first` goes on past index `end`."""
    return _end(list(markdown.lines(text)), first) > end


def gist(text: str) -> str:
    """What two entries have in common if one repeats the other."""
    said = " ".join(re.sub(r"^\s*[-*+•]\s+", "", text).split()).rstrip(".。")
    return said[:1].lower() + said[1:]  # Further on, another case may be the very correction.


def same_heading(one: str, other: str) -> bool:
    """But for letter case, emphasis, emoji and a colon."""
    left, right = (" ".join(re.findall(r"\w[\w.#+/-]*", each.casefold())) or each for each in (one, other))
    return left == right


def section_end(text: str, heading: str) -> int | None:
    """How many lines come before the place for a new entry under `heading`, if there is such a heading."""
    ends: dict[str, int] = {}
    above: dict[int, str] = {}
    section = None
    for number, line in enumerate(markdown.lines(text), 1):
        if line.kind == "heading":
            above = {level: name for level, name in above.items() if level < len(line.mark)}
            path = " > ".join([*list(above.values())[-1:], line.content])
            section = path if same_heading(line.content, heading) or same_heading(path, heading) else None
            above[len(line.mark)] = line.content
        if section and line.kind not in ("blank", "ruler"):
            ends[section] = number
    if len(ends) > 1:
        raise UsageError(
            f"nothing was written: name one of the headings {' or '.join(map(repr, list(ends)[:5]))}"
        )
    return max(ends.values(), default=None)


def _matched_lines(text: str, wanted: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    line = offset = 0
    for match in wanted.finditer(text):
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        yield line, line + match[0].count("\n")


def _is_header(lines: Sequence[markdown.Line], index: int) -> bool:
    return index + 1 < len(lines) and lines[index + 1].kind == "delimiter"


def _list_end(lines: Sequence[markdown.Line], lead_in: int) -> int:
    """The index after the list that a line introduces."""
    end = lead_in + 1
    if lines[lead_in].kind in ("text", "label") and markdown.announces(lines[lead_in].text):
        while end < len(lines) and lines[end].kind == "item":
            end = _end(lines, end)
    return end


def _end(lines: Sequence[markdown.Line], first: int, with_code: bool = False) -> int:
    """The index after the last line that belongs to the one at `first`."""
    end, top = first + 1, lines[first]
    if top.kind not in ("item", "text", "label") and not (with_code and top.kind == "fence"):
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
    # Whoever ends this line with a full stop would have ended the last with one, had it been whole.
    goes_on = (
        line.content[:1].islower() or above.text.endswith((",", "，")) or markdown.ends_sentence(line.text)
    )
    return bool(_depth(line)) or (len(above.text.encode(errors="replace")) >= _WRAP_WIDTH and goes_on)


def _joined(lines: Sequence[markdown.Line]) -> str:
    return "\n".join(line.text for line in lines)
