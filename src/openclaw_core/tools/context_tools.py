"""The tools for instructions and skills. A docstring here is what the model is told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ..budget.limits import Budget
from ..errors import UsageError
from ..memory.excerpt import excerpt
from ..memory.store import MAX_QUERY_CHARS
from ..prompt.sections import Frame
from ..prompt.snapshot import Snapshot
from ..skills.catalog import Listing
from ..skills.skill import Skill
from ..text.plain import clip
from .paging import Lines, Skip, Start, page, within
from .tool import Result

_CHARS_A_RESULT = 700


@dataclass(frozen=True)
class ContextTools:
    """Everything is looked up again on each call, so a tool that is kept never goes stale."""

    snapshot: Callable[..., Snapshot]
    find_skills: Callable[[str], Sequence[Listing]]
    read_skill: Callable[[str, str | None], str]
    every_skill: Callable[[], Sequence[Skill]]
    budget: Budget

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
        return page(self.budget, excerpt(path, files[path], start, lines), skip)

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

        return within(self.budget, _CHARS_A_RESULT, listed)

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
        snapshot = self.snapshot()
        if all(each.name != name for each in snapshot.skills):
            # The reasons tell of the owner's machine and config.
            known = self.every_skill() if snapshot.session.is_owners else ()
            reasons = next((each.reasons for each in known if each.name == name), ())
            raise UsageError(
                f"there is no ready skill named {name!r}{': ' * bool(reasons)}{'; '.join(reasons)}"
            )
        return page(
            self.budget, excerpt(file or name, self.read_skill(name, file or None), start, None), skip
        )
