"""`openclaw-core context`."""

from argparse import Namespace
from collections.abc import Sequence
from datetime import date
from functools import cache, partial
from typing import TYPE_CHECKING

from ..display.terminal import bar, say, say_json, say_table, warn_briefly
from ..errors import UsageError
from ..host.base import PRIVATE
from ..host.local import LocalHost
from ..prompt.report import token_shares, usage
from ..text.plain import clip
from .options import Commands, add_command, add_flags, budget_from, open_workspace, with_prompt_options

if TYPE_CHECKING:
    from ..prompt.result import Prompt
    from ..prompt.turns.turn import Turn


def add(commands: Commands) -> None:
    parser = with_prompt_options(add_command(commands, "context", context))
    add_flags(parser, strict="fail if anything is cut or unreadable")
    parser.add_argument("--message", metavar="TEXT", help="also show the turn that a new chat adds for TEXT")
    parser.add_argument("--html", metavar="FILE", help="also write a page that shows where the tokens go")
    parser.add_argument("--on", type=date.fromisoformat, metavar="YYYY-MM-DD", help="as of that day")
    for unit, name in (("chars", "characters"), ("tokens", "tokens")):
        parser.add_argument(f"--turn-{unit}", type=int, metavar="N", help=f"limit that turn to N {name}")


def context(arguments: Namespace) -> None:
    """Show what went into the prompt, what was left out, and why."""
    workspace, session, budget = open_workspace(arguments), arguments.session, budget_from(arguments)
    if arguments.on and arguments.message is not None:
        raise UsageError("give --on or --message, not both")
    turn, analyze = None, cache(partial(workspace.analyze, session, budget, on=arguments.on))
    if arguments.message is not None:
        chat = workspace.chat(session, budget)
        turn, built = chat.turn(arguments.message), chat.prompt
    else:
        built = analyze().prompt if arguments.on else workspace.prompt(session, budget)
    if arguments.strict:
        built.check()
    if arguments.html:  # First, since a reader such as `head` may end the output early.
        host = LocalHost()
        host.replace(host.resolve(arguments.html), analyze().html().encode(), PRIVATE)
    if arguments.json:
        say_json(built.to_dict() | ({"turn": turn.to_dict()} if turn else {}))
    else:
        _show(built)
        if turn:
            say("")
            _show(turn)
            say(f"\n{turn.text.strip() or 'This message needs nothing beyond the prompt above.'}")
    warn_briefly(built.diagnostics)


def _show(built: "Prompt | Turn") -> None:
    rows = built.report()
    say(built.summary())
    for name, (used, limit) in usage(rows, built.budget).items():
        say(f"{bar(used / (limit or 1), 16)} {used:,} of {limit:,} {name}")
    lines: list[Sequence[object]] = [
        (row["section"], row["status"], row["source_chars"], row["sent_chars"], row["tokens"],
         f"{bar(share, 8)} {share:4.0%}" if share else "",
         row["reason"] + (f"; lines {clip(row['omitted_lines'], 80)}" if row["omitted_lines"] else ""))
        for row, share in zip(rows, token_shares(rows), strict=True)
    ]  # fmt: skip
    if stable := sum(row["part"] == "stable" for row in rows):
        lines.insert(stable, ("─ cache boundary ─", *[""] * 6))
    if lines:
        say("")
        say_table(("section", "status", "source", "sent", "tokens", "share", "why"), lines)
