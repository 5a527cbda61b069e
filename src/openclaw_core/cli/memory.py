"""`openclaw-core memory`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from ..display.terminal import say_result, show_progress, warn
from ..errors import UsageError
from ..files.audience import LONG_TERM
from ..files.decoding import decode
from ..memory.store import SEARCH_CHARS
from ..text.plain import one_line
from .options import Commands, add_command, add_flags, open_workspace, with_session

if TYPE_CHECKING:
    from ..memory.entries import Entry
    from ..memory.memory import Memory
    from ..search.embedder import Embedder


def add(commands: Commands) -> None:
    about = "Search, read, change and tidy memory."
    actions = commands.add_parser("memory", help=about, description=about).add_subparsers(
        required=True, metavar="ACTION"
    )

    def action(name: str, run: Callable[[Namespace], None], **operands: str) -> ArgumentParser:
        return with_session(add_command(actions, name, run, **operands))

    parser = _with_bounds(action("search", search, query="any text"))
    parser.add_argument("--max-chars", type=int, default=SEARCH_CHARS, metavar="N", help="of all results")
    parser.add_argument(
        "--model", metavar="NAME", help="also search by meaning, with this model, or: default"
    )
    parser = action("get", get, path="such as memory/2026-03-23.md")
    parser.add_argument(
        "--from", "--start", dest="start", type=int, default=1, metavar="LINE", help="the first"
    )
    parser.add_argument("--lines", type=int, metavar="N", help="how many lines (default: all)")
    _with_bounds(action("list", list_notes))
    parser = action("append", append, text="the entry, or - for stdin")
    add_flags(parser, long_term="add to MEMORY.md instead of today's note")
    parser.add_argument("--heading", help="its section of MEMORY.md")
    parser = action("replace", replace, old="exactly as it stands", new='"" removes it')
    parser.add_argument("--path", default=LONG_TERM, help="the file (default: MEMORY.md)")
    parser.add_argument("--line", type=int, metavar="N", help="its line, if it occurs more than once")
    action("history", history)
    action("undo", undo).add_argument("--edit", type=int, metavar="N", help="that one of the history")
    add_flags(action("forget", forget, text="in any letter case"), dry_run="only show what would go")
    action("review", review).add_argument("--done", metavar="BOOKMARK", help="first mark that review as done")
    action("archive", archive).add_argument("--keep-chars", type=int, metavar="N", help="what may stay")
    parser = action("embed", embed)
    parser.add_argument("--model", default="default", metavar="NAME", help="an ONNX model's name or folder")


def search(arguments: Namespace) -> None:
    """Find passages in memory."""
    embedder = _embedder(arguments) if arguments.model else None
    memory = open_workspace(arguments).memory(arguments.session, embedder)
    hits = memory.search(arguments.query, arguments.max_chars, since=arguments.since, until=arguments.until)
    warn(hits.diagnostics)
    shown = "\n\n".join(f"{one_line(hit.place)} ({hit.score:.2f})\n{hit.in_context}" for hit in hits)
    say_result(arguments.json, [asdict(hit) for hit in hits], shown or "No matches.")


def get(arguments: Namespace) -> None:
    """Print lines of a memory file."""
    found = _memory(arguments).get(arguments.path, arguments.start, arguments.lines)
    if found.total_lines or arguments.json:
        say_result(arguments.json, asdict(found), found.text)
    else:
        print(f"{one_line(found.path)} is empty or does not exist.", file=sys.stderr)


def list_notes(arguments: Namespace) -> None:
    """List the memory files."""
    notes = _memory(arguments).notes(arguments.since, arguments.until)
    data = [{"path": each.path, "day": each.day and str(each.day)} for each in notes]
    say_result(arguments.json, data, "\n".join(one_line(each.path) for each in notes) or "No notes.")


def append(arguments: Namespace) -> None:
    """Add an entry to today's note."""
    text, problems = (
        decode("stdin", sys.stdin.buffer.read()) if arguments.text == "-" else (arguments.text, ())
    )
    if problems:
        raise UsageError("the text to append holds bytes that are not UTF-8 text")
    memory = _memory(arguments)
    close = memory.similar(text)[:1] if arguments.long_term else []
    path = memory.append(text, long_term=arguments.long_term, heading=arguments.heading)
    lines = (
        [f"Already in {path}"]
        if path.is_repeat
        else [f"Added to {path}", *(f"Like {each}" for each in close)]
    )
    lines += [f"{path}: {memory.fullness()}"] if arguments.long_term else []
    say_result(
        arguments.json, {"path": path, **({"is_repeat": True} if path.is_repeat else {})}, "\n".join(lines)
    )


def replace(arguments: Namespace) -> None:
    """Change or remove one entry."""
    edit = _memory(arguments).replace(arguments.old, arguments.new, arguments.path, line=arguments.line)
    say_result(arguments.json, asdict(edit), str(edit))


def history(arguments: Namespace) -> None:
    """List the replacements that can be undone."""
    edits = _memory(arguments).history()
    shown = "\n\n".join(f"{number}. {each.time} {each}" for number, each in enumerate(edits, 1))
    say_result(arguments.json, list(map(asdict, edits)), shown or "Nothing to undo.")


def undo(arguments: Namespace) -> None:
    """Take back the last replacement."""
    memory = _memory(arguments)
    numbered = dict(enumerate(memory.history(), 1))
    if arguments.edit is not None and arguments.edit not in numbered:
        raise UsageError(f"the history has no edit {arguments.edit}")
    edit = memory.undo(numbered.get(arguments.edit))
    say_result(arguments.json, asdict(edit), f"Undid {edit}")


def forget(arguments: Namespace) -> None:
    """Erase every entry that holds a text, for good."""
    found = _memory(arguments).forget(arguments.text, arguments.dry_run)
    _say_entries(arguments, "Would erase" if arguments.dry_run else "Erased", found)


def review(arguments: Namespace) -> None:
    """Show the notes since the last review, and what in MEMORY.md needs tidying."""
    memory = _memory(arguments)
    if arguments.done:
        memory.mark_reviewed(arguments.done)
    found = memory.review()
    parts = [f"{one_line(each.path)}:{each.start_line}\n{each.text}" for each in found.notes]
    parts += [f"Nearly the same:\n{one}\n{other}" for one, other in found.duplicates]
    parts += ["\n".join([f"{LONG_TERM}: {found.fullness}", *map(str, found.fullness.left_out)])]
    if found.notes:
        parts.append(f"When done, pass --done {found.bookmark}{' for more' if found.has_more else ''}.")
    say_result(arguments.json, asdict(found), "\n\n".join(parts))


def archive(arguments: Namespace) -> None:
    """Move the oldest entries of MEMORY.md to memory/archive/."""
    _say_entries(arguments, "Archived", _memory(arguments).archive(arguments.keep_chars))


def embed(arguments: Namespace) -> None:
    """Embed memory and skills now, so that no search by meaning has to wait."""
    count = open_workspace(arguments).embed(
        _embedder(arguments), arguments.session, show_progress("passages")
    )
    say_result(arguments.json, {"passages": count}, f"Embedded {count:,} passages.")


def _with_bounds(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--since", metavar="DAY", help='such as 2026-03-23 or "last Friday"')
    parser.add_argument("--until", metavar="DAY", help="the last day")
    return parser


def _memory(arguments: Namespace) -> "Memory":
    return open_workspace(arguments).memory(arguments.session)


def _embedder(arguments: Namespace) -> "Embedder":
    from ..search.local_embedder import LocalEmbedder

    return LocalEmbedder() if arguments.model == "default" else LocalEmbedder(arguments.model)


def _say_entries(arguments: Namespace, verb: str, entries: "list[Entry]") -> None:
    lines = [f"{verb} {len(entries):,} {'entry' if len(entries) == 1 else 'entries'}.", *map(str, entries)]
    say_result(arguments.json, list(map(asdict, entries)), "\n".join(lines))
