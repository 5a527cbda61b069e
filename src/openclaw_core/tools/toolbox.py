"""The six tools, bound to one session. A docstring here is what the model is told."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from ..budget.limits import Budget
from ..budget.splitting import clip
from ..budget.window import fits_page
from ..errors import UsageError
from ..files.audience import Audience
from ..memory.excerpt import Excerpt, excerpt
from ..memory.memory import SEARCH_CHARS, Memory
from ..memory.store import MAX_QUERY_CHARS
from ..prompt.frame import TOOL_ADVICE
from ..prompt.sections import Frame
from ..prompt.snapshot import Snapshot
from ..search.results import Hits
from ..skills.catalog import Listing
from .tool import Result, Tool

PAGE_CHARS = 12_000
_CHARS_A_RESULT = 700

Start = Annotated[int, Field(alias="from", ge=1, description="The first line, counted from 1")]
Skip = Annotated[int, Field(ge=0, description="Characters to skip, to go on within a very long line")]
Lines = Annotated[int, Field(ge=1, description="How many lines")]


@dataclass(frozen=True)
class Toolbox:
    """Everything is looked up again on each call, so a tool that is kept never goes stale."""

    snapshot: Callable[..., Snapshot]
    memory: Callable[[], Memory]
    find_skills: Callable[[str], Sequence[Listing]]
    read_skill: Callable[[str, str | None], str]
    budget: Budget

    def tools(self, audience: Audience, write: bool, skills: bool) -> list[Tool]:
        offered: list[tuple[Callable[..., Result], bool]] = [
            (self.memory_search, audience.has_memory),
            (self.memory_get, audience.has_memory),
            (self.memory_append, write and bool(audience.note_folders)),
            (self.context_read, True),
            (self.skill_search, skills),
            (self.skill_read, skills),
        ]
        return [Tool(function) for function, allowed in offered if allowed]

    @classmethod
    def describe(cls) -> list[tuple[str, str, dict[str, Any]]]:
        """The name, description and schema of every tool, for no session in particular."""
        tools = (Tool(getattr(cls, name)) for name in TOOL_ADVICE)
        return [(tool.name, tool.description, tool.schema) for tool in tools]

    def memory_search(
        self,
        query: Annotated[str, Field(description="Words that the note is likely to hold")],
        max_results: Annotated[int, Field(alias="maxResults", ge=1, le=50)] = 20,
        min_score: Annotated[
            float, Field(alias="minScore", ge=0, le=1, description="The best result scores 1")
        ] = 0,
    ) -> Result:
        """Search this conversation's memory files. Returns the best passages with their file and lines."""
        memory = self.memory()
        return self._within(
            SEARCH_CHARS, lambda chars: _found(memory.search(query, chars), max_results, min_score)
        )

    def memory_get(
        self,
        path: Annotated[str, Field(description="As memory_search gives it")],
        start: Start = 1,
        lines: Lines = 200,
        skip: Skip = 0,
    ) -> Result:
        """Read lines of one memory file."""
        return self._page(self.memory().get(path, start, lines), skip)

    def memory_append(
        self,
        text: Annotated[
            str, Field(max_length=PAGE_CHARS, description="The entry, as Markdown that makes sense alone")
        ],
        long_term: Annotated[
            bool, Field(alias="longTerm", description="Add to MEMORY.md; in the owner's session only")
        ] = False,
    ) -> Result:
        """Add an entry to today's note, so that later conversations can find it."""
        return {"path": self.memory().append(text, long_term=long_term)}

    def context_read(
        self,
        path: Annotated[str, Field(description="The file's name, as in its heading")],
        start: Start = 1,
        lines: Lines = 200,
        skip: Skip = 0,
    ) -> Result:
        """Read lines of a file that the system prompt shortened or left out for lack of room."""
        contents = self.snapshot(skills=()).contents
        files = {each.name: each.text for each in contents if each.text and not isinstance(each, Frame)}
        if path not in files:
            raise UsageError(f"{path!r} is not one of this session's files, which are: {', '.join(files)}")
        return self._page(excerpt(path, files[path], start, lines), skip)

    def skill_search(
        self, query: Annotated[str, Field(max_length=MAX_QUERY_CHARS, description="The task")]
    ) -> Result:
        """Find skills for a task, also among those that the system prompt had no room to describe."""
        found = self.find_skills(query)

        def listed(chars: int) -> Result:
            return {
                "skills": [
                    {"name": each.name, "description": clip(each.description, chars)} for each in found
                ]
            }

        return self._within(_CHARS_A_RESULT, listed)

    def skill_read(
        self,
        name: Annotated[str, Field(description="The skill's name")],
        file: Annotated[
            str, Field(description="A file in the skill's folder; empty for its instructions")
        ] = "",
        start: Start = 1,
        skip: Skip = 0,
    ) -> Result:
        """Read a skill's instructions, or a file that they refer to."""
        if all(each.name != name for each in self.snapshot().skills):
            raise UsageError(f"there is no ready skill named {name!r}")
        return self._page(excerpt(file or name, self.read_skill(name, file or None), start, None), skip)

    def _page(self, found: Excerpt, skip: int) -> Result:
        return self._within(PAGE_CHARS, lambda chars: _page(found, skip, chars))

    def _within(self, chars: int, make: Callable[[int], Result]) -> Result:
        """The result for `chars` characters, or for fewer if the model's window needs that."""
        while not fits_page(self.budget, json.dumps(result := make(chars), ensure_ascii=False)) and chars > 1:
            chars = chars * 3 // 4
        return result


def _found(hits: Hits, most: int, least_score: float) -> Result:
    results = [
        {
            "path": hit.path,
            "startLine": hit.start_line,
            "endLine": hit.end_line,
            "score": round(hit.score, 3),
            **({"under": hit.context} if hit.context else {}),
            "snippet": hit.text,
        }
        for hit in hits[:most]
        if hit.score >= least_score
    ]
    return {"results": results} | (
        {"filesNotFullySearched": len(hits.diagnostics)} if hits.diagnostics else {}
    )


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
