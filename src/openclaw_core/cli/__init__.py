"""The `openclaw-core` command. Each module here adds one of its commands."""

import io
import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from ..errors import OpenClawError
from ..text.plain import one_line
from . import chat, context, copy, doctor, init, install, mcp, memory, prompt, skills
from .locations import without_passwords


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {one_line(without_passwords(message))} (see --help)\n")


def _parse(argv: list[str]) -> Namespace:
    parser = _Parser(prog="openclaw-core", description="Turn an OpenClaw workspace into a system prompt.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (prompt, context, chat, skills, install, doctor, init, memory, copy, mcp):
        module.add(commands)
    # `skills` takes a workspace where another command would take an action.
    if argv[:1] == ["skills"] and "".join(argv[1:2]) in install.ACTIONS:
        argv = [f"skills {argv[1]}", *argv[2:]]
    return parser.parse_args(argv or ["--help"])


def main(argv: Sequence[str] | None = None) -> int:
    sys.stdout = sys.stdout or io.StringIO()  # It is None when the shell has closed it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    logger = logging.getLogger("openclaw_core")
    logger.disabled = True  # Each command prints its own diagnostics.
    try:
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # As with `| head`: no one is reading.
        return 0
    except (OpenClawError, OSError) as error:
        print(f"openclaw-core: {one_line(without_passwords(str(error)))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.disabled = False
