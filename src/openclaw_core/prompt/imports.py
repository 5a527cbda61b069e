"""The lines by which one file of instructions takes in another, as in `@rules/tone.md`."""

import re

from ..text import markdown

_IMPORT = re.compile(r"(?im)^[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?@(\S+\.md)\s*?$")


def imports_in(text: str) -> list[tuple[int, str]]:
    """The number of each such line outside code and comments, and the path that it names."""
    if "@" not in text or not _IMPORT.search(text):
        return []
    lines = enumerate(markdown.lines(text), 1)
    found = ((number, _IMPORT.match(line.text)) for number, line in lines if line.kind in ("text", "item"))
    return [(number, match[1].replace("\\", "/")) for number, match in found if match]
