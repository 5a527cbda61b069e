"""The command that keeps running. Its docstring is a line of `--help`."""

import logging
from argparse import Namespace

from .opening import budget_from, open_workspace
from .terminal import warn


def mcp(arguments: Namespace) -> None:
    """Serve the prompt and the tools to an MCP client, over stdio."""
    import asyncio

    from ..integrations.mcp import make_server, serve_stdio

    workspace, budget = open_workspace(arguments), budget_from(arguments)
    warn(workspace.prompt(arguments.session, budget).diagnostics)
    # What goes wrong from here on, such as a tool's fault, is told only to the log.
    logging.getLogger("openclaw_core").disabled = False
    asyncio.run(serve_stdio(make_server(workspace, arguments.session, budget, write=arguments.write)))
