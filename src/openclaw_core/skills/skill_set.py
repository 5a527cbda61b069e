"""Some skills, with what a prompt takes from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..diagnostics import Diagnostic
from ..errors import UsageError, expect
from ..files.screen import Screen
from .catalog import Listing
from .skill import TIERS, Skill


@dataclass(frozen=True, eq=False, repr=False)
class SkillSet:
    """Compared by identity, which is quick. `listings` are those that the model is told of."""

    skills: tuple[Skill, ...]
    listings: tuple[Listing, ...]
    diagnostics: tuple[Diagnostic, ...]

    def screened(self, screen: Screen) -> SkillSet:
        listings, diagnostics = [], list(self.diagnostics)
        for listing in self.listings:
            description, masked = screen.text(listing.path, listing.description)
            listings.append(listing._replace(description=description))
            diagnostics += masked
        return SkillSet(self.skills, tuple(listings), tuple(diagnostics))

    def find(self, wanted: Skill | str) -> Skill:
        expect("skill", wanted, Skill | str)
        for skill in self.skills:
            is_it = skill.path == wanted.path if isinstance(wanted, Skill) else skill.name == wanted
            if is_it and skill.status != "invalid":
                return skill
        raise UsageError(f"there is no readable skill named {getattr(wanted, 'name', wanted)!r}")


def skill_set(skills: Sequence[Skill], problems: Iterable[Diagnostic] = ()) -> SkillSet:
    if not all(isinstance(skill, Skill) for skill in skills):
        raise UsageError("skills takes Skill objects from Workspace.skills(), not names")
    offered = {skill.name: skill for skill in reversed(skills) if skill.offered}
    listings = [
        Listing(TIERS.index(each.tier), name, each.description, each.path, each.root)
        for name, each in offered.items()
    ]
    notes = (note for skill in skills for note in skill.manifest.diagnostics)
    return SkillSet(tuple(skills), tuple(sorted(listings)), (*problems, *notes))


class GivenSkills(tuple[Skill, ...]):
    """A cache key. Hashing every skill would take longer than a whole turn; comparing them does not."""

    def __hash__(self) -> int:
        return len(self)
