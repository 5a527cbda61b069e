"""The commands that show what the model gets. A docstring here is a line of `--help`."""

from argparse import Namespace
from collections.abc import Sequence

from ..budget.splitting import clip
from ..display import tally
from ..plaintext import one_line
from ..prompt.report import usage
from ..prompt.result import Prompt
from ..skills.skill import TIERS, Skill
from .opening import budget_from, open_workspace
from .terminal import bar, say, say_json, say_table, warn


def prompt(arguments: Namespace) -> None:
    """Print the system prompt."""
    built = _build(arguments)
    if arguments.json:
        say_json({"text": built.text, "stable": built.stable, "volatile": built.volatile, **built.to_dict()})
    else:
        say(built.text)


def context(arguments: Namespace) -> None:
    """Show what went into the prompt, what was left out, and why."""
    built = _build(arguments)
    if arguments.json:
        say_json(built.to_dict())
        return
    rows = built.report()
    say(built.summary())
    for name, (used, limit) in usage(rows, built.budget).items():
        say(f"{bar(used / (limit or 1), 16)} {used:,} of {limit:,} {name}")
    lines: list[Sequence[object]] = [
        (row["section"], row["status"], row["source_chars"], row["sent_chars"], row["tokens"],
         f"{bar(row['share'], 8)} {row['share']:4.0%}" if row["share_of"] and row["sent_chars"] else "",
         row["reason"] + (f"; lines {clip(row['omitted_lines'], 80)}" if row["omitted_lines"] else ""))
        for row in rows
    ]  # fmt: skip
    lines.insert(sum(row["part"] == "stable" for row in rows), ("─ cache boundary ─", *[""] * 6))
    say("")
    say_table(("section", "status", "source", "sent", "tokens", "share", "why"), lines)


def skills(arguments: Namespace) -> None:
    """List every skill, and what became of it. `skills install SOURCE` adds one."""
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


def _build(arguments: Namespace) -> Prompt:
    built = open_workspace(arguments).prompt(arguments.session, budget_from(arguments))
    if arguments.strict:
        built.check()
    warn(built.diagnostics)
    return built
