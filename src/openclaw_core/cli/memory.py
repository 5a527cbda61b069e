"""The `memory` commands. A docstring here is a line of `--help`."""

import sys
from argparse import Namespace
from dataclasses import asdict

from ..errors import UsageError
from ..loaders.reader import decode
from ..plaintext import one_line
from .opening import open_workspace
from .terminal import say, say_json, warn


def search(arguments: Namespace) -> None:
    """Find passages in memory."""
    embedder = None
    if arguments.model:
        from ..memory.local_embedder import LocalEmbedder

        embedder = LocalEmbedder(arguments.model)
    hits = (
        open_workspace(arguments)
        .memory(arguments.session, embedder)
        .search(arguments.query, arguments.max_chars)
    )
    warn(hits.diagnostics)
    if arguments.json:
        say_json([asdict(hit) for hit in hits])
    else:
        shown = [f"{one_line(hit.place)} ({hit.score:.2f})\n{hit.text}" for hit in hits]
        say("\n\n".join(shown) or "No matches.")


def get(arguments: Namespace) -> None:
    """Print lines of a memory file."""
    found = (
        open_workspace(arguments)
        .memory(arguments.session)
        .get(arguments.path, arguments.start, arguments.lines)
    )
    if arguments.json:
        say_json(asdict(found))
    elif found.total_lines:
        say(found.text)
    else:
        print(f"{one_line(found.path)} is empty or does not exist.", file=sys.stderr)


def append(arguments: Namespace) -> None:
    """Add an entry to today's note."""
    text, problems = (
        decode("stdin", sys.stdin.buffer.read()) if arguments.text == "-" else (arguments.text, ())
    )
    if problems:
        raise UsageError("the text to append holds bytes that are not UTF-8 text")
    path = open_workspace(arguments).memory(arguments.session).append(text, long_term=arguments.long_term)
    if arguments.json:
        say_json({"path": path})
    else:
        say(f"Added to {path}")
