"""`openclaw-core chat`."""

import os
import sys
import threading
from argparse import Namespace
from typing import TYPE_CHECKING

from ..budget.limits import Budget
from ..errors import UsageError
from ..host.choice import writable
from ..session import Session
from ..text.plain import printable
from .locations import locate, without_passwords
from .options import Commands, add_command, folder_from, open_workspace, with_session

if TYPE_CHECKING:
    from ..gateway import Gateway, Reply


def add(commands: Commands) -> None:
    parser = with_session(add_command(commands, "chat", chat))
    parser.add_argument(
        "--model", metavar="NAME", help="such as anthropic/claude-sonnet-5-6 (default: the config's)"
    )
    parser.add_argument("--base-url", metavar="URL", help="of an OpenAI-style server that has that model")
    parser.add_argument("--window", type=int, metavar="N", help="the model's context window, in tokens")
    parser.add_argument("--state", metavar="FOLDER", help="default: one in the user's state folder")


def chat(arguments: Namespace) -> None:
    """Talk to the agent. /help lists the commands, and the end of input leaves."""
    import asyncio
    import logging

    from platformdirs import user_state_path

    from ..gateway import Gateway
    from ..gateway.runner.models import served_at
    from ..prompt.turns.known import digest

    workspace, model = open_workspace(arguments), arguments.model
    if arguments.base_url:
        if not model:
            raise UsageError("--base-url needs --model")
        model = served_at(arguments.base_url, model, os.environ.get("OPENCLAW_CHAT_API_KEY"))
    logging.getLogger("openclaw_core").disabled = False  # Why the model failed is told only there.
    typed = without_passwords(folder_from(arguments) or "")
    place = digest(typed if "://" in typed else workspace.path)
    host, state = locate(arguments.state or str(user_state_path("openclaw-core", appauthor=False) / place))
    budget = Budget(window=arguments.window)
    gateway = Gateway(workspace, state, model, send=_announce, budget=budget, host=writable(host))
    asyncio.run(_converse(gateway, workspace.session(arguments.session)))


async def _converse(gateway: "Gateway", session: Session) -> None:
    import asyncio

    from ..gateway import Message

    lines: asyncio.Queue[str] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def listen() -> None:
        for line in sys.stdin:
            loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, "")

    threading.Thread(target=listen, daemon=True).start()  # A daemon, so that Ctrl-C need not wait for a line.
    session = session if session.key else Session(session.kind, "terminal", session.agent)
    timer = asyncio.create_task(gateway.run(own_jobs_only=True))
    while True:
        print("> " if sys.stdin.isatty() else "", end="", flush=True)
        if not (line := await lines.get()):
            break
        async for part in gateway.stream(Message("terminal", "owner", line.strip()), session=session):
            print(printable(part), end="", flush=True)
        print(flush=True)
    timer.cancel()


async def _announce(reply: "Reply") -> None:
    if reply.to and reply.to.channel != "terminal":
        raise UsageError("that chat is not this terminal")
    print(f"\n{printable(reply.text)}", flush=True)
