"""`openclaw-core prompt`."""

from argparse import Namespace

from ..display.terminal import say, say_json, warn
from .options import Commands, add_command, add_flags, budget_from, open_workspace, with_prompt_options


def add(commands: Commands) -> None:
    add_flags(
        with_prompt_options(add_command(commands, "prompt", prompt)),
        strict="fail if anything is cut or unreadable",
    )


def prompt(arguments: Namespace) -> None:
    """Print the system prompt."""
    built = open_workspace(arguments).prompt(arguments.session, budget_from(arguments))
    if arguments.strict:
        built.check()
    warn(built.diagnostics)
    if arguments.json:
        say_json({"text": built.text, "stable": built.stable, "volatile": built.volatile, **built.to_dict()})
    else:
        say(built.text)
