"""The list that `Workspace.skills` returns."""

from collections import Counter
from collections.abc import Iterable

from ..diagnostics import Diagnostic
from .skill import Skill


class SkillList(list[Skill]):
    """A plain list, with the diagnostics of the scan that made it."""

    def __init__(self, skills: Iterable[Skill] = (), diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(skills)
        self.diagnostics = diagnostics

    def __repr__(self) -> str:
        counts = Counter(skill.status for skill in self).most_common()
        return (
            f"<{len(self)} skills{': ' if self else ''}{', '.join(f'{n} {status}' for status, n in counts)}>"
        )
