"""What each command does. A docstring here is its line in `--help`."""

from argparse import Namespace
from dataclasses import asdict

from ..budget.limits import Budget
from ..prompt.result import Prompt
from ..workspace import Workspace
from .terminal import say, say_json, say_table, warn


def prompt(arguments: Namespace) -> None:
    """Print the system prompt."""
    built = _build(arguments)
    if arguments.json:
        say_json({"text": built.text, "stable": built.stable, "volatile": built.volatile})
    else:
        say(built.text)


def skills(arguments: Namespace) -> None:
    """List every skill, and what became of it."""
    found = _open(arguments).skills()
    warn(found.diagnostics)
    if arguments.json:
        say_json(
            [
                {"name": skill.name, "status": skill.status, "requires": asdict(skill.requires)}
                for skill in found
            ]
        )
    else:
        say_table(
            ("skill", "status", "why"),
            [(skill.name, skill.status, "; ".join(skill.reasons)) for skill in found],
        )


def _open(arguments: Namespace) -> Workspace:
    choice = {"config": arguments.config, "agent": arguments.agent, "profile": arguments.profile}
    folder = arguments.workspace or arguments.folder
    return Workspace.discover(**choice) if folder is None else Workspace(folder, **choice)


def _build(arguments: Namespace) -> Prompt:
    budget = Budget(
        arguments.file_chars,
        arguments.total_chars,
        arguments.skills_chars,
        arguments.tokens,
        arguments.tokenizer,
    )
    built = _open(arguments).prompt(arguments.session, budget)
    if arguments.strict:
        built.check()
    warn(built.diagnostics)
    return built
