"""The one Markdown parser. It says what each line is; cutting, search and the rest build on that.

It is deliberately looser than CommonMark. It must cope with any text in one pass, so it takes a
fence for a fence at any indent, and knows nothing of inline markup.
"""

import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, Literal, NamedTuple

# A `label` is a line all in bold, and a `delimiter` the one under a table's header. `inside` and
# `closing` are the lines that follow a `fence` or a `comment`.
Kind = Literal[
    "blank", "heading", "label", "item", "row", "delimiter", "ruler", "text",
    "fence", "comment", "inside", "closing",
]  # fmt: skip

COMMENT_END = "-->"
INDENT = " \t>"
_LINE = re.compile(
    r"""(?P<indent>[ \t>]*+)(?:(?![A-Za-z])(?:
        (?P<blank>\r?$)
      | (?P<heading>\#{1,6}+)(?=\s|$|[^\x00-\x7f])
      | (?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?(?P<fence>`{3,}+(?!.*`)|~{3,}+)
      | (?P<comment><!--)(?!.*-->)
      | (?P<ruler>(?:[-*_=][ \t]*+){3,}+\r?$)
      | (?P<delimiter>(?=[-|:])(?=[-: \t]*+\|)(?=[|: \t]*+-)[-|: \t]{3,}+\r?$)
      | (?P<item>(?:[-*+]|\d{1,9}[.)])(?:\s|$)|\d{1,3}、|[•・❌✅→]|[–—][ ]|[(（]\w{1,3}[)）]|<li\b)
      | (?P<row>\|)
      | (?P<label>\*\*[^*]++\*\*[:：]?\s*+(?:<!--[^>]*+>\s*+)?$)
    ) | (?P<text>))""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TRAILING = " \t\r\n*_`\"'”’)）"


class Line(NamedTuple):
    """`mark` is what makes it of its kind: the hashes, the bullet, the fence. `indent` includes any `>`."""

    kind: Kind
    text: str
    indent: str = ""
    mark: str = ""

    @property
    def content(self) -> str:
        """What a heading, an item or a line of text says."""
        return self.text[len(self.indent) + len(self.mark) :].strip()


_new = tuple.__new__  # Twice as fast as calling Line.


def kinds(texts: Iterable[str]) -> Iterator[Kind]:
    """Of the lines of one text."""
    return map(itemgetter(0), _matched(texts))


def lines(text: str) -> Iterator[Line]:
    for kind, line, match in _matched(text.removesuffix("\n").split("\n")):
        yield _new(Line, (kind, line, match["indent"], match[kind]) if match else (kind, line, "", ""))


def _matched(texts: Iterable[str]) -> Iterator[tuple[Kind, str, re.Match[str] | None]]:
    ending = ""  # What would close the fence or comment that is open.
    for line in texts:
        if ending:
            ending = "" if ending in line and _closes(line, ending) else ending
            yield "inside" if ending else "closing", line, None
        elif line and (match := _LINE.match(line)):
            kind: Any = match.lastgroup
            yield kind, line, match
            if kind in ("fence", "comment"):
                ending = match["fence"] or COMMENT_END
        else:
            yield "blank", line, None


def level(heading: str) -> int:
    marked = heading.lstrip(INDENT)
    return len(marked) - len(marked.lstrip("#"))


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def announces(line: str) -> bool:
    """Whether a line ends in a colon, and so speaks for what follows."""
    return (":" in line or "：" in line) and _said(line).endswith((":", "："))


def ends_sentence(line: str) -> bool:
    return _said(line).endswith((".", "!", "?", ":", ";", "。", "！", "？", "：", "；"))


def _said(line: str) -> str:
    """Without what closes it: a comment, quotation marks, emphasis."""
    line = line.rstrip(_TRAILING)
    return line[: line.rfind("<!--")].rstrip(_TRAILING) if line.endswith(COMMENT_END) else line


def _closes(line: str, ending: str) -> bool:
    if ending == COMMENT_END:
        return ending in line
    bare = line.strip(" \t\r>")
    return bare.startswith(ending) and not bare.strip(ending[0])
