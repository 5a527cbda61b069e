"""The options that commands share, and the Workspace and Budget that they stand for."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from ..budget.limits import Budget
from ..errors import UsageError
from ..prompt.layout import Layout
from ..workspace import Workspace
from .locations import locate

type Commands = _SubParsersAction[Any]


def add_command(
    commands: Commands, name: str, run: Callable[[Namespace], int | None], /, **operands: str
) -> ArgumentParser:
    """A command that takes its own `operands`, then the options of all. `run`'s docstring is its help."""
    parser: ArgumentParser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run, share=[])
    for operand, about in operands.items():
        parser.add_argument(operand, metavar=operand.upper(), help=about)
    parser.add_argument("folder", nargs="?", metavar="WORKSPACE", help="default: the installed OpenClaw's")
    parser.add_argument("-w", "--workspace", metavar="WORKSPACE", help="the same, as an option")
    parser.add_argument("--config", metavar="FILE", help="the openclaw.json to use")
    parser.add_argument("--agent", metavar="ID", help="default: the config's default agent")
    parser.add_argument("--profile", metavar="NAME", help="the install in ~/.openclaw-NAME")
    add_flags(parser, json="print JSON")
    return parser


def add_flags(parser: ArgumentParser, **flags: str) -> None:
    for name, about in flags.items():
        parser.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=about)


def with_session(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--session", default="main", help="a session kind or key (default: main)")
    return parser


def with_prompt_options(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument(
        "--share", action="append", metavar="FILE", help="give USER.md or TOOLS.md to any chat"
    )
    parser.add_argument("--tokens", type=int, metavar="N", help="limit the whole prompt to N tokens")
    parser.add_argument(
        "--tokenizer", metavar="NAME", help="a tiktoken encoding or model (default: o200k_base)"
    )
    parser.add_argument("--window", type=int, metavar="N", help="fit a model whose window is N tokens")
    for limit, what in (("file", "each file"), ("total", "all files"), ("skills", "the skill catalog")):
        parser.add_argument(f"--{limit}-chars", type=int, metavar="N", help=f"limit {what} to N characters")
    return with_session(parser)


def folder_from(arguments: Namespace) -> str | None:
    folder: str | None = arguments.workspace or arguments.folder
    return folder


def open_workspace(arguments: Namespace) -> Workspace:
    choice = {name: getattr(arguments, name) for name in ("config", "agent", "profile")}
    if "://" in (arguments.config or ""):
        raise UsageError("--config is a path on the workspace's storage, and no URL")
    folder, layout = folder_from(arguments), Layout().share(*arguments.share or ())
    if folder is None:
        return Workspace.discover(layout=layout, **choice)
    host, folder = locate(folder)
    return Workspace(folder, host=host, layout=layout, **choice)


def budget_from(arguments: Namespace) -> Budget:
    return Budget(**{each.name: getattr(arguments, each.name, None) for each in fields(Budget)})
