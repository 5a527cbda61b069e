"""The facade."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Coroutine, Iterable
from typing import Any

from ...budget.limits import Budget
from ...config.schema.running import Cron
from ...errors import StrPath, UsageError, as_list, expect, expect_function, host_faults
from ...files.cache import Cache
from ...host.base import WritableHost
from ...host.choice import writable
from ...search.embedder import Embedder
from ...session import Session
from ...text.plain import one_line
from ...tools.tool import Tool
from ...workspace import Workspace
from ..pairing import Pairings
from ..policy.message import Message
from ..reply import Reply, Speech
from ..schedule.store import Schedule
from . import unattended
from .incoming import HANDLED_BEFORE, respond
from .models import ModelArgument
from .options import Options, OwnTools, Send
from .services import Services


class Gateway:
    """Answers the messages of any channel with an agent's model and tools. It needs the extra `gateway`.

    One chat's messages run in order, and different chats at once. Several processes may share `state`,
    and then take turns in a chat.

    Args:
        workspace: A Workspace or its folder. Messages may be routed to the other agents of its config.
        state: The folder for transcripts, pairings and jobs. No tool may reach it, so keep it outside.
        model: A Pydantic AI model or a name such as `anthropic/claude-sonnet-5-6`, or a list of them to try
            in turn. By default, the config's.
        send: An async function that delivers a `Reply` for which no message asked, such as a reminder.
        tools: Your own, for the owner's sessions; or a function from a Session to its tools.
        owners: Each as `<channel>:<id>`, beside those in the config.
        budget: Limits on the prompt. Its `window` replaces the model's.
        embedder: As for `Workspace.memory`.
        host: Where `state` is. By default, where the workspace is.

    Raises:
        UsageError: There is no model that can be used.
        ConfigError: The config is broken. After the start, a broken edit leaves the last good one in force.
        HostError: The storage failed. Any method may raise this too.
    """

    @host_faults
    def __init__(
        self,
        workspace: Workspace | StrPath,
        state: StrPath,
        model: ModelArgument = None,
        *,
        send: Send | None = None,
        tools: OwnTools = (),
        owners: Iterable[str] = (),
        budget: Budget | None = None,
        embedder: Embedder | None = None,
        host: WritableHost | None = None,
    ) -> None:
        expect("budget", budget, Budget | None)
        expect_function("send", send)
        expect_function("embedder", embedder)
        if not callable(tools):
            for tool in (tools := as_list("tools", tools)):
                expect("a tool", tool, Tool)
        if not isinstance(workspace, Workspace):
            workspace = Workspace(workspace)
        options = Options(model, tools, send, tuple(as_list("owners", owners)), budget or Budget(), embedder)
        self._services = Services(workspace, state, writable(host or workspace.host), options)
        self._has_booted = False
        self._tasks: set[asyncio.Task[Any]] = set()
        self._unheard: Cache[Speech] = Cache(256)  # Of the streams that lost their listener.

    @property
    def schedule(self) -> Schedule:
        """Its jobs, to which you can add your own."""
        return self._services.schedule

    @property
    def pairings(self) -> Pairings:
        """Who has asked for access, and who got it."""
        return self._services.pairings

    async def handle(self, message: Message, *, session: Session | str | None = None) -> Reply:
        """Admit a message, and answer it. By naming its `session`, you skip admission and routing."""
        return await self._respond(message, session, Speech())

    async def stream(self, message: Message, *, session: Session | str | None = None) -> AsyncIterator[str]:
        """`handle`, yielding the reply's text in parts.

        The turn is finished even if you stop listening. The message's next delivery then gets the reply.
        """
        parts: asyncio.Queue[str | None] = asyncio.Queue()
        speech = Speech(parts.put_nowait)
        task = self._start(self._respond(message, session, speech))
        task.add_done_callback(lambda _: parts.put_nowait(None))
        try:
            while (part := await parts.get()) is not None:
                yield part
        except GeneratorExit, asyncio.CancelledError:
            self._unheard.put((message, session), speech, len(message.text))
            raise
        await task

    async def tick(self, *, own_jobs_only: bool = False) -> list[Reply]:
        """Run the heartbeats and jobs that are due and, the first time, BOOT.md.

        Returns what has been given to `send` or, without one, what you are to send. With `own_jobs_only`,
        it runs no BOOT.md, heartbeat or job of OpenClaw's, as befits a second gateway on one install.
        """
        services = self._services
        workspaces = await asyncio.to_thread(services.roster.current)
        config, opened = workspaces.config, [] if own_jobs_only else await asyncio.to_thread(workspaces.all)
        is_first, self._has_booted = not self._has_booted, True
        await self._all(unattended.boot(services, each) for each in opened if is_first)
        is_on = config.block(Cron, "cron").enabled
        due = (
            await asyncio.to_thread(services.schedule.claim, None if own_jobs_only else config)
            if is_on
            else []
        )
        beats = (unattended.beat(services, each) for each in opened)
        await self._all([*beats, *(unattended.run_job(services, workspaces, each) for each in due)])
        return await services.deliver()

    async def run(self, seconds: float = 5, *, own_jobs_only: bool = False) -> None:
        """`tick` every few `seconds`, until cancelled. A slow job holds up no other. It needs `send`."""
        if self._services.options.send is None:
            raise UsageError("run() needs a gateway with send=, or its reminders would reach no one")
        async with asyncio.TaskGroup() as ticks:
            while True:
                ticks.create_task(self._all([self.tick(own_jobs_only=own_jobs_only)]))
                await asyncio.sleep(seconds)

    def __repr__(self) -> str:
        return f"<Gateway {self._services.folder.path}>"

    async def _respond(self, message: Message, session: Session | str | None, speech: Speech) -> Reply:
        expect("message", message, Message)
        expect("session", session, Session | str | None)
        unheard = self._unheard.get((message, session))
        self._unheard.discard((message, session))
        reply = await respond(self._services, message, session, speech)
        if reply.reason == HANDLED_BEFORE and unheard and unheard.text:
            speech.add(unheard.text)
            return Reply(speech.text, reply.to)
        return reply

    def _start(self, work: Coroutine[Any, Any, Reply]) -> asyncio.Task[Reply]:
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The loop keeps only a weak reference.
        task.add_done_callback(self._tasks.discard)
        return task

    @staticmethod
    async def _all(works: Iterable[Awaitable[object]]) -> None:
        """One that fails is logged, and stops no other."""
        for outcome in await asyncio.gather(*works, return_exceptions=True):
            if isinstance(outcome, Exception):
                logging.getLogger("openclaw_core").error("a timed run failed: %s", one_line(repr(outcome)))
