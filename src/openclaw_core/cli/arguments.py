"""The commands and their options."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, NoReturn

from ..plaintext import one_line
from ..prompt.recall import RECALL_CHARS
from . import commands


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {one_line(message)} (see --help)\n")


def parse(argv: list[str]) -> Namespace:
    parser = _Parser(prog="openclaw-core", description="Turn an OpenClaw workspace into a system prompt.")
    group = parser.add_subparsers(required=True, metavar="COMMAND")

    _prompt_options(_command(group, "prompt", commands.prompt))
    _command(group, "skills", commands.skills)

    about = "Search, read or add to memory."
    memory = group.add_parser("memory", help=about, description=about).add_subparsers(
        required=True, metavar="ACTION"
    )
    search = _session_option(_command(memory, "search", commands.memory_search, query="any text"))
    search.add_argument(
        "--max-chars", type=int, default=RECALL_CHARS, metavar="N", help="the size of all results"
    )
    search.add_argument(
        "--model", metavar="NAME", help="also search by meaning, with this ONNX sentence model"
    )
    get = _session_option(_command(memory, "get", commands.memory_get, path="such as memory/2026-03-23.md"))
    get.add_argument(
        "--from", "--start", dest="start", type=int, default=1, metavar="LINE", help="the first line"
    )
    get.add_argument("--lines", type=int, metavar="N", help="how many lines (default: all)")
    append = _session_option(
        _command(memory, "append", commands.memory_append, text="the entry, or - for stdin")
    )
    append.add_argument("--long-term", action="store_true", help="add to MEMORY.md instead of today's note")
    return parser.parse_args(argv or ["--help"])


def _command(
    group: Any, name: str, run: Callable[[Namespace], int | None], **operands: str
) -> ArgumentParser:
    """A command that takes its own `operands`, then the options that every command has."""
    parser: ArgumentParser = group.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    for operand, about in operands.items():
        parser.add_argument(operand, metavar=operand.upper(), help=about)
    parser.add_argument("folder", nargs="?", metavar="WORKSPACE", help="default: the installed OpenClaw's")
    parser.add_argument("-w", "--workspace", metavar="WORKSPACE", help="the same, as an option")
    parser.add_argument("--config", metavar="FILE", help="the openclaw.json to use")
    parser.add_argument("--agent", metavar="ID", help="default: the config's default agent")
    parser.add_argument("--profile", metavar="NAME", help="the install in ~/.openclaw-NAME")
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _session_option(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--session", default="main", help="a session kind or key (default: main)")
    return parser


def _prompt_options(parser: ArgumentParser) -> None:
    _session_option(parser)
    parser.add_argument("--tokens", type=int, metavar="N", help="limit the whole prompt to N tokens")
    parser.add_argument(
        "--tokenizer", metavar="NAME", help="a tiktoken encoding or model (default: o200k_base)"
    )
    for limit, what in (("file", "each file"), ("total", "all files"), ("skills", "the skill catalog")):
        parser.add_argument(f"--{limit}-chars", type=int, metavar="N", help=f"limit {what} to N characters")
    parser.add_argument(
        "--strict", action="store_true", help="fail if anything is cut, omitted or unreadable"
    )
