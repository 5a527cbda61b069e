"""Splits Markdown into the blocks that a cut keeps or drops whole, and says what each depends on.

The blocks tile the text. A block *needs* whatever would change its meaning by being absent: its
heading, its parent item, the lead-in of its list, its table's header, both ends of its fence.
Where the structure is unclear, it errs toward more needs.
"""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from ..text import markdown

Role = Literal["heading", "text", "item", "row", "code", "filler"]

LABEL_LEVEL = 7  # A line that is all bold serves as the lowest kind of heading.
_WRAP_WIDTH = 60
_MAX_WRAPPED = 8
_PLAIN_WORDS = re.compile(r"(?:- )?\s*+(?:[^\W\d]++,? ){3}[^:]*+")  # As against a label or a line of a log.
_MAX_STACKED = 4
_MAX_NESTED = 20
_MANY_BLOCKS = 20_000  # With more than this beyond what the grain allows, unlike neighbours are joined too.


@dataclass(slots=True)
class Block:
    """`text[start:end]`, beginning on `line`. `needs` are indexes of other blocks.

    A block that `follows` means little unless its neighbour is kept too. `level` is a heading's.
    """

    start: int
    end: int
    line: int
    role: Role
    needs: tuple[int, ...] = ()
    level: int = 0
    follows: bool = False


def outline(source: str) -> tuple[str, list[Block]]:
    """The text and its blocks. A fence that the source leaves open is closed in the text returned."""
    outliner = _Outliner(source)
    for number, line in enumerate(markdown.lines(source), 1):
        outliner.read(number, line)
    return outliner.finish()


def grain(text: str) -> int:
    """Like neighbours shorter than this are joined, so that millions of tiny lines fit in memory."""
    return len(text) // 200_000


def leads(text: str, blocks: list[Block]) -> list[bool]:
    """For each block, whether it only introduces others: as a heading, a lead-in or a table's header."""
    found = []
    for index, (block, below) in enumerate(zip_longest(blocks, blocks[1:])):
        has_body = below is not None and below.role != "heading"
        if block.role == "heading":
            found.append(has_body or block.level < LABEL_LEVEL)
        elif block.role == "row":
            is_header = not (block.needs and blocks[block.needs[0]].role == "row")
            found.append(
                is_header
                and (text.count("\n", block.start, block.end) > 1 or (has_body and index in below.needs))
            )
        else:
            found.append(block.role in ("text", "item") and markdown.announces(text[block.start : block.end]))
    return found


def _is_sentence(line: str) -> bool:
    return markdown.ends_sentence(line) and not markdown.announces(line)


class _Outliner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.grain = grain(source)
        self.blocks: list[Block] = []
        self.offset = 0
        self.number = 0
        self.headings: list[tuple[float, int]] = []  # Level and block of each open heading.
        self.items: list[tuple[int, int]] = []  # Indent and block of each open list item.
        self.lead_in: int | None = None  # The latest paragraph under this heading.
        self.announcer: tuple[int, int] | None = None  # Indent and block of a line that ended in a colon.
        self.table: int | None = None
        self.fence: tuple[int, str] | None = None  # The opening block, and the mark that closes it.
        self.nested_fence = False
        self.previous = ""  # The line above, if it was prose that this line might continue.
        # A bold line that ends in a colon speaks for its list, and not for a paragraph after that.
        self.label_announces = self.label_ends = False
        self.blanks = 0
        self.colons = 0  # Lead-ins in a row. Each qualifies the next, up to a point.

    def read(self, number: int, line: markdown.Line) -> None:
        self.number = number
        if self.fence:
            self._fenced(line, self.fence[0])
        else:
            if line.kind == "blank":
                self._blank()
            else:
                self._structured(*line)
                self.blanks = 0
            self.previous = line.text if line.kind in ("text", "item") and self.table is None else ""
        self.offset += len(line.text) + 1
        self.blocks[-1].end = self.offset

    def finish(self) -> tuple[str, list[Block]]:
        text = self.source
        if self.fence:
            text = f"{text.removesuffix(chr(10))}\n{self.fence[1]}\n"
            self.read(self.number + 1, markdown.Line("closing", self.fence[1]))
        self.blocks[-1].end = len(text)
        return text, self.blocks

    def _add(self, role: Role, needs: tuple[int, ...] = (), level: int = 0, follows: bool = False) -> int:
        last = self.blocks[-1] if self.grain and self.blocks else None
        if last and self.offset - last.start < self.grain:
            if (last.role, last.needs, last.level) == (role, needs, level):
                return len(self.blocks) - 1
            if len(self.blocks) > _MANY_BLOCKS + self.offset // self.grain:
                last.needs = tuple(dict.fromkeys((*last.needs, *needs)))
                return len(self.blocks) - 1
        self.blocks.append(Block(self.offset, self.offset, self.number, role, needs, level, follows))
        return len(self.blocks) - 1

    def _blank(self) -> None:
        self.table = None
        self.blanks += 1
        if not self.blocks or self.blanks % 4 == 0:
            self._add("filler")

    def _structured(self, kind: markdown.Kind, line: str, margin: str, mark: str) -> None:
        indent = len(margin.expandtabs(4))
        if kind == "item":
            self._item(line, indent)
        elif kind == "heading":
            self._heading(len(mark))
        elif kind == "label" and not (indent or self._continues(line) or _is_sentence(line)):
            self._heading(LABEL_LEVEL)
            self.label_announces = markdown.announces(line)
        elif kind == "fence" or kind == "comment":
            role: Role = "code" if kind == "fence" else "filler"
            self.fence = (
                self._add(role, self._context(indent)),
                mark if kind == "fence" else markdown.COMMENT_END,
            )
        elif kind == "ruler":
            self._ruler(line)
        elif kind == "delimiter" and self.blocks and not self.blanks:
            self.table = len(self.blocks) - 1
        elif self.table is not None and "|" in line:
            self._add("row", (self.table,))
        elif kind == "row":
            self.table = self._add("row", self._context(indent))
        else:
            self._prose(line, indent)

    def _heading(self, level: int) -> None:
        inherited = self._announced() if level == LABEL_LEVEL else ()
        is_announced = self.announcer and self.announcer[1] == len(self.blocks) - 1 == self.lead_in
        if is_announced and self.headings and self.headings[-1][0] < level < LABEL_LEVEL:
            self.headings.append((level - 0.5, len(self.blocks) - 1))  # It speaks for all these subsections.
        while self.headings and self.headings[-1][0] >= level:
            self.headings.pop()
        self.headings.append((level, self._add("heading", self._section() + inherited, level)))
        self.items.clear()
        self.lead_in = self.announcer = self.table = None
        self.label_announces = self.label_ends = False

    def _ruler(self, line: str) -> None:
        if not (self.previous and line[0] in "=-" and self.blocks[-1].role == "text"):
            self._add("filler")
            return
        underlined = self.blocks.pop()
        self._heading(1 if line[0] == "=" else 2)
        heading = self.blocks[-1]
        heading.start, heading.line = min(heading.start, underlined.start), min(heading.line, underlined.line)

    def _item(self, line: str, indent: int) -> None:
        if self.announcer and self.blocks[self.announcer[1]].role == "item" and indent != self.announcer[0]:
            self.announcer = None  # It had children of its own, so it does not speak for its siblings.
        announces = markdown.announces(line)
        if announces and self.announcer and self.blocks[self.announcer[1]].role == "item":
            self.announcer = None
        index = self._add("item", self._context(indent))
        self.items.append((indent, index))
        self.label_ends, self.label_announces = self.label_ends or self.label_announces, False
        if announces and not self.announcer:
            self.announcer = (indent, index)

    def _prose(self, line: str, indent: int) -> None:
        self.table = None
        index, announces = len(self.blocks) - 1, markdown.announces(line)
        if self._continues(line):
            if self.number - self.blocks[index].line >= _MAX_WRAPPED:
                index = self._add("text", self.blocks[index].needs, follows=True)
        else:
            self.colons = self.colons + 1 if announces else 0
            if self.colons % _MAX_STACKED == 0 and announces:
                self.announcer = None
            # A colon speaks for the next paragraph or list, up to the next colon.
            if (
                self.announcer
                and self.announcer[1] != index
                and (self.blanks or announces or self.blocks[index].role != "text")
            ):
                self.announcer = None
            if self.label_ends and self.blanks and not indent:
                self.headings.pop()
                self.label_ends = False
            if self.items and not self.blanks and self.previous:
                needs: tuple[int, ...] = (self.items[-1][1],)
            else:
                needs = self._context(indent, prose=True)
            index = self._add("text", needs)
            if not self.items:
                self.lead_in = index
        if announces:
            self.announcer = (indent, index)

    def _continues(self, line: str) -> bool:
        """Whether `line` goes on with a sentence that was wrapped."""
        previous = self.previous
        return (
            bool(previous)
            and not markdown.ends_sentence(previous)
            and not line.lstrip(markdown.INDENT).startswith("<!--")
            and (
                len(previous) >= _WRAP_WIDTH
                or line.lstrip(markdown.INDENT)[:1].islower()
                or bool(_PLAIN_WORDS.fullmatch(previous) and _PLAIN_WORDS.match(line))
            )
        )

    def _context(self, indent: int, prose: bool = False) -> tuple[int, ...]:
        """What a new block at this indent needs."""
        while self.items and self.items[-1][0] >= indent:
            self.items.pop()
        if self.items:
            return (self.items[-1][1], *self._announced())
        if prose or self.lead_in is None:
            return self._section() + self._announced()
        return (self.lead_in, *self._announced())

    def _section(self) -> tuple[int, ...]:
        return (self.headings[-1][1],) if self.headings else ()

    def _announced(self) -> tuple[int, ...]:
        return (self.announcer[1],) if self.announcer else ()

    def _fenced(self, line: markdown.Line, opener: int) -> None:
        bare = line.text.strip(" \t\r>") if self.blocks[opener].role == "code" else line.text
        if line.kind == "closing":
            closer = self._add(self.blocks[opener].role, (opener,), follows=True)
            self.blocks[opener].needs += (closer,)
            self.fence, self.nested_fence = None, False
        elif self.nested_fence and self.number - self.blocks[-1].line < _MAX_NESTED:
            self.nested_fence = not bare.startswith(("```", "~~~"))
        elif bare:
            # The first line joins the opening fence, so that no empty block is shown.
            if self.number > self.blocks[opener].line + 1:
                self._add(self.blocks[opener].role, (opener,), follows=True)
            # An inner fence stays together, so that it is not left open either.
            self.nested_fence = bare.startswith(("```", "~~~"))
