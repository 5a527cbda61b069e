"""The list that `Workspace.skills` returns."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from .. import display
from ..diagnostics import Diagnostic
from .skill import Skill


class SkillList(list[Skill]):
    """A plain list, with the diagnostics of the scan that made it."""

    def __init__(self, skills: Iterable[Skill] = (), diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(skills)
        self.diagnostics = diagnostics

    def report(self) -> list[dict[str, Any]]:
        """A plain row for each skill, for `pandas.DataFrame` or `json.dumps`."""
        fields = ("name", "status", "tier", "offered", "description", "path", "reasons", "install_hints")
        return [
            {**{name: getattr(skill, name) for name in fields}, "requires": asdict(skill.requires)}
            for skill in self
        ]

    def __repr__(self) -> str:
        return f"<Skills: {display.tally(skill.status for skill in self) or 'none'}>"

    def _repr_html_(self) -> str:
        statuses = [skill.status for skill in self]
        shares = [
            (statuses.count(status) / len(self), tone)
            for status, tone in display.TONES.items()
            if status in statuses
        ]
        rows = [
            (
                display.expandable(skill.name, display.preformatted(f"{skill.description}\n{skill.path}")),
                display.badge(skill.status),
                skill.tier,
                "; ".join(skill.reasons),
                " or ".join(skill.install_hints) if skill.status == "gated" else "",
            )
            for skill in self
        ]
        return display.card(
            f"Skills: {display.tally(statuses) or 'none'}",
            display.bar(shares, "min(100%,56em)"),
            display.table(("skill", "status", "tier", "why", "to install"), rows),
            display.diagnostics_table(self.diagnostics),
        )
