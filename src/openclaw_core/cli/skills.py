"""`openclaw-core skills`."""

from argparse import Namespace

from ..display.html import tally
from ..display.terminal import say, say_json, say_table, warn
from ..skills.skill import TIERS, Skill
from ..text.plain import clip, one_line
from .options import Commands, add_command, open_workspace


def add(commands: Commands) -> None:
    parser = add_command(commands, "skills", skills)
    parser.add_argument("-v", "--verbose", action="store_true", help="add files, install hints and costs")


def skills(arguments: Namespace) -> None:
    """List every skill, and what became of it. See also `skills install`."""
    workspace = open_workspace(arguments)
    found = workspace.skills()
    warn(found.diagnostics)
    shows_costs = arguments.json or arguments.verbose
    costs = dict(workspace.prompt("main", skills=found).skill_costs) if shows_costs else {}
    chars = [costs.get(skill.name, 0) if skill.offered else 0 for skill in found]
    if arguments.json:
        say_json([row | {"prompt_chars": cost} for row, cost in zip(found.report(), chars, strict=True)])
        return
    if arguments.verbose:
        for skill, cost in zip(found, chars, strict=True):
            say("\n  ".join(map(one_line, _details(skill, cost))) + "\n\n")
    elif found:
        rows = [(skill.name, skill.status, skill.tier, "; ".join(skill.reasons)) for skill in found]
        say_table(("skill", "status", "tier", "why"), rows)
    say(f"Skills: {tally(skill.status for skill in found) or 'none'}")


def _details(skill: Skill, cost: int) -> list[str]:
    absence = "no room in the prompt" if skill.offered else "not in the prompt"
    return [
        f"{skill.name}: {skill.status}",
        *([clip(skill.description, 200)] if skill.description else []),
        f"file: {skill.path}",
        f"tier: {skill.tier} (precedence {TIERS.index(skill.tier) + 1} of {len(TIERS)})",
        *(f"why: {reason}" for reason in skill.reasons),
        *(["why: it sets disable-model-invocation"] if not skill.manifest.for_model else []),
        *(f"install: {hint}" for hint in skill.install_hints if skill.status == "gated"),
        f"cost: {cost:,} characters" if cost else f"cost: {absence}",
    ]
