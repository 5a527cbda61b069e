"""Keeps a tool's result to a size that the model can take."""

import json
from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from ..budget.limits import Budget
from ..budget.window import fits_page
from ..memory.excerpt import Excerpt
from .tool import Result

PAGE_CHARS = 12_000

Start = Annotated[int, Field(alias="from", ge=1, description="The first line, counted from 1")]
Skip = Annotated[int, Field(ge=0, description="Characters to skip, to go on within a very long line")]
Lines = Annotated[int, Field(ge=1, description="How many lines")]


def within(budget: Budget, chars: int, make: Callable[[int], Result]) -> Result:
    """The result for `chars` characters, or for fewer if the model's window needs that."""
    while not fits_page(budget, json.dumps(result := make(chars), ensure_ascii=False)) and chars > 1:
        chars = chars * 3 // 4
    return result


def page(budget: Budget, found: Excerpt, skip: int) -> Result:
    return within(budget, PAGE_CHARS, lambda chars: _page(found, skip, chars))


def _page(found: Excerpt, skip: int, chars: int) -> Result:
    """As many whole lines as fit a page, and where to go on."""
    text, more = found.text[skip:], {}
    next_line = found.end_line + 1
    if len(text) > chars:
        end = text.rfind("\n", 0, chars + 1)
        text = text[: chars if end < 0 else end]
        next_line = found.start_line + found.text.count("\n", 0, skip + len(text)) + 1
        if end < 0:
            more = {"lineCutAfterChars": skip + chars}
    if next_line <= found.total_lines:
        more["nextFrom"] = next_line
    return {
        "path": found.path,
        "text": text,
        "from": found.start_line,
        "totalLines": found.total_lines,
        **more,
    }
