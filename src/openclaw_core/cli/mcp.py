"""`openclaw-core mcp`."""

import logging
from argparse import Namespace

from ..display.terminal import warn
from .options import Commands, add_command, add_flags, budget_from, open_workspace, with_prompt_options


def add(commands: Commands) -> None:
    add_flags(with_prompt_options(add_command(commands, "mcp", mcp)), write="let the client add to memory")


def mcp(arguments: Namespace) -> None:
    """Serve the prompt and the tools to an MCP client, over stdio."""
    import asyncio

    from ..integrations.mcp import make_server, serve_stdio

    workspace, budget = open_workspace(arguments), budget_from(arguments)
    warn(workspace.prompt(arguments.session, budget).diagnostics)
    # What goes wrong from here on, such as a tool's fault, is told only to the log.
    logging.getLogger("openclaw_core").disabled = False
    asyncio.run(serve_stdio(make_server(workspace, arguments.session, budget, write=arguments.write)))
