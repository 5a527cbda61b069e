"""What one session may see at one moment."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..budget.emphasis import Emphasis
from ..budget.limits import Limits
from ..diagnostics import Diagnostic
from ..session import Session
from ..skills.catalog import Listing
from .sections import Absent, Content, SkillCatalog

if TYPE_CHECKING:
    from .persona import Identity


@dataclass(frozen=True, slots=True)
class Snapshot:
    """All that one session may see at one moment: frozen, picklable and free of the config's secrets.

    Made by `Workspace.snapshot`. `assemble` needs nothing else to make a prompt of it.

    Attributes:
        session: Whose it is.
        diagnostics: What went wrong in loading it.
        note: The path of the note to which the session writes today, if it has one.
    """

    session: Session
    contents: tuple[Content, ...] = field(repr=False)
    limits: Limits
    emphasis: Emphasis = field(repr=False)
    diagnostics: tuple[Diagnostic, ...] = field(repr=False)
    note: str | None = field(repr=False)

    @property
    def identity(self) -> "Identity":
        """The fields of IDENTITY.md."""
        from .persona import read_identity

        return read_identity("".join(each.text for each in self._row("IDENTITY.md")))

    @property
    def nothing_to_run(self) -> bool:
        """True for a heartbeat whose HEARTBEAT.md holds no task, and for a boot without instructions."""
        from .persona import has_tasks

        if self.session.kind == "heartbeat":
            lists = self._row("HEARTBEAT.md")
            return bool(lists) and not any(isinstance(each, Absent) or has_tasks(each.text) for each in lists)
        steps = self._row("BOOT.md")
        is_unread = any(isinstance(each, Absent) and each.status == "unreadable" for each in steps)
        return self.session.kind == "boot" and not (is_unread or any(each.text.strip() for each in steps))

    @property
    def skills(self) -> tuple[Listing, ...]:
        """The skills that the session may use."""
        return next((each.listings for each in self.contents if isinstance(each, SkillCatalog)), ())

    def _row(self, name: str) -> list[Content]:
        found = [each for each in self.contents if each.slot.name == name]
        return [each for each in found if not (isinstance(each, Absent) and each.status == "missing")]
