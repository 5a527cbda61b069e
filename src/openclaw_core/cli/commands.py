"""What each command does. A docstring here is its line in `--help`."""

import sys
from argparse import Namespace
from dataclasses import asdict

from ..budget.limits import Budget
from ..loaders.reader import decode
from ..plaintext import one_line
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


def memory_search(arguments: Namespace) -> None:
    """Find passages in memory."""
    embedder = None
    if arguments.model:
        from ..memory.local_embedder import LocalEmbedder

        embedder = LocalEmbedder(arguments.model)
    hits = _open(arguments).memory(arguments.session, embedder).search(arguments.query, arguments.max_chars)
    warn(hits.diagnostics)
    if arguments.json:
        say_json([asdict(hit) for hit in hits])
    else:
        shown = [
            f"{one_line(hit.path)}:{hit.start_line}-{hit.end_line} ({hit.score:.2f})\n{hit.text}"
            for hit in hits
        ]
        say("\n\n".join(shown) or "No matches.")


def memory_get(arguments: Namespace) -> None:
    """Print lines of a memory file."""
    found = _open(arguments).memory(arguments.session).get(arguments.path, arguments.start, arguments.lines)
    if arguments.json:
        say_json(asdict(found))
    elif found.total_lines:
        say(found.text)
    else:
        print(f"{one_line(found.path)} is empty or does not exist.", file=sys.stderr)


def memory_append(arguments: Namespace) -> None:
    """Add an entry to today's note."""
    text = decode("stdin", sys.stdin.buffer.read())[0] if arguments.text == "-" else arguments.text
    path = _open(arguments).memory(arguments.session).append(text, long_term=arguments.long_term)
    if arguments.json:
        say_json({"path": path})
    else:
        say(f"Added to {path}")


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
