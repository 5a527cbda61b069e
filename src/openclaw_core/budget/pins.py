"""The owner's marks: `<!-- pin -->` puts a line or a section first, and `<!-- optional -->` last."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .outline import Block

PINNED, PLAIN, OPTIONAL = 0, 1, 2

_MARK = re.compile(r"(?i)<!--\s*+(?:(pin)|optional)\s*+-->")


def has_marks(text: str) -> bool:
    return "<!--" in text and _MARK.search(text) is not None


def without_marks(text: str) -> str:
    return _MARK.sub(lambda mark: mark[0].replace("<!--", "<!-- not:"), text) if "<!--" in text else text


def tiers(text: str, blocks: "list[Block]") -> list[int]:
    """A mark covers its block and all that stands under it. On a line of its own, it marks the next."""
    found = [PLAIN] * len(blocks)
    waiting = None
    for index, block in enumerate(blocks) if has_marks(text) else ():
        said = text[block.start : block.end]
        mark = None if block.role == "code" else _MARK.search(re.sub(r"`++[^`]*+`++", "", said))
        tier = waiting if mark is None else PINNED if mark[1] else OPTIONAL
        if _MARK.fullmatch(said.strip(" \t\r\n>") + ">") or not said.strip():
            waiting = tier
            continue
        inherited = (found[needed] for needed in (*block.needs, index - block.follows) if needed < index)
        found[index] = next((each for each in inherited if each != PLAIN), PLAIN) if tier is None else tier
        waiting = None
    return found
