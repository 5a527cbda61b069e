"""The stores and settings that all of a gateway's turns share, and how one turn is set up from them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from functools import cache, partial

from ...budget.estimate import estimate_tokens
from ...budget.limits import Budget
from ...config.agents import find_agent
from ...config.owners import is_owner, named_senders, owners
from ...config.schema.running import Cron
from ...errors import HostError, StrPath
from ...files.cache import Cache
from ...host.base import WritableHost
from ...host.choice import may_be_same
from ...search.embedder import Embedder
from ...session import MAIN_KINDS, Session
from ...text.plain import one_line
from ...tools.tool import Tool
from ...workspace import Workspace
from ..pairing import Pairings
from ..policy.admission import admit
from ..policy.message import Message, address_of
from ..policy.routing import route
from ..policy.sandbox import sandbox_for
from ..policy.tool_names import allows
from ..policy.tool_policy import allowed_tools
from ..reply import Reply, Speech
from ..schedule.store import Schedule
from ..schedule.tool import CronTool
from ..shell.pending import Asked, Command, PendingCommands
from ..shell.shell import Shell
from ..storage import Folder
from ..transcripts.store import Transcripts
from .chat_store import ChatStore
from .conversation import Conversation
from .lanes import Lane, Lanes
from .models import ModelArgument, Models, models_for
from .outbox import SEND_SECONDS, Outbox, OwnersChat
from .roster import Roster

OwnTools = Iterable[Tool] | Callable[[Session], Iterable[Tool]]
Send = Callable[[Reply], Awaitable[object]]

_SENT_UNASKED = "[No message. A scheduled run of yours wrote to the owner, as follows.]"


@dataclass(frozen=True)
class Options:
    model: ModelArgument
    tools: OwnTools
    send: Send | None
    owners: tuple[str, ...]
    budget: Budget
    embedder: Embedder | None


@dataclass
class Occasion:
    """Whose turn it is, and in which `chat`. `only` limits its tools. `asked` gathers what needs approval."""

    workspace: Workspace
    session: Session
    chat: Message | None = None
    only: Sequence[str] | None = None
    is_fresh: bool = False
    asked: list[Asked] = field(default_factory=list)


class Services:
    def __init__(self, workspace: Workspace, state: StrPath, host: WritableHost, options: Options) -> None:
        self.options, self.folder = options, Folder(state, host)
        self.outbox, self.chats, self.lanes = Outbox(self.folder), ChatStore(host), Lanes(host)
        self.transcripts, self.schedule = (
            Transcripts(state, host),
            Schedule(state, host, config_host=workspace.host),
        )
        self.pending = PendingCommands(state, host)
        is_beside = may_be_same(host, workspace.host)
        alert = partial(self.outbox.put, agent=workspace.agent)
        self._models: Cache[Models] = Cache(64)
        self.roster = Roster(workspace, self.folder.path if is_beside else None, alert, self._models_of)
        self.pairings = Pairings(state, host, config=workspace.config, config_host=workspace.host)

    def lane(self, session: Session) -> AbstractAsyncContextManager[Lane]:
        return self.lanes.enter(self.transcripts.folder_of(session))

    async def conversation(self, occasion: Occasion, lane: Lane) -> Conversation:
        return await lane.run(self._conversation, occasion, lane)

    async def converse(
        self, occasion: Occasion, lane: Lane, text: str, speech: Speech, receipt: str | None = None
    ) -> None:
        """One turn. What the owner must approve is then put to them. Raises ModelError."""
        chat, workspace = occasion.chat, occasion.workspace
        conversation = await self.conversation(occasion, lane)
        # The prompt holds no time of day, so that it stays cached.
        now = find_agent(conversation.config, occasion.session.agent).local_time(workspace.host.now())
        speaker = f", from {one_line(chat.peer)}" if chat and chat.group and chat.text else ""
        try:
            await conversation.answer(text, speech, f"[{now:%H:%M}{speaker}] ", receipt)
        finally:
            while occasion.asked:
                question = str(occasion.asked.pop(0))
                if occasion.session.kind == "main" and chat and chat.text:
                    speech.add(question)
                else:
                    await lane.run(self.outbox.put, question, occasion.session.agent)

    def may_exec(self, occasion: Occasion) -> bool:
        tools = self._tools(occasion, self.options.budget, self._models_of(occasion.workspace))
        return any(tool.name == "exec" for tool in tools)

    def shell(self, workspace: Workspace) -> Shell:
        return Shell(workspace, [self.folder.path])

    def owners_chat(self, agent: str, wanted: Message | None = None) -> OwnersChat | None:
        """`wanted`, if an owner's. Else where one last wrote, to this agent if ever; or the first named."""
        config, also = self.roster.current().config, self.options.owners
        seen = self.outbox.owners_chats()
        latest = [*filter(None, [seen.get(agent)]), *reversed(seen.values())]
        named = sorted(named_senders(config, also) or owners(config))
        asked = [*(each for each in latest if each.chat == wanted), (wanted, None, False)] if wanted else []
        for chat, session, vouched in [*asked, *latest, *((Message(*each), None, False) for each in named)]:
            if vouched and session:
                return OwnersChat(chat, session, True)
            if is_owner(config, chat.chat, also) and admit(config, chat, paired=True):
                return OwnersChat(chat, route(config, chat, also).session, False)
        return None

    async def deliver(self) -> list[Reply]:
        """Hands what waits in the outbox to `send`, if there is one. Returns what has now left it."""
        replies, send, tried = [], self.options.send, set[str]()

        @cache
        def find_owner(agent: str) -> Message | None:
            return (found := self.owners_chat(agent)) and found.chat

        async def hand_over() -> None:
            while letter := await asyncio.to_thread(self.outbox.take, find_owner, tried):
                tried.add(letter.id)
                reply = Reply(letter.text, letter.to)
                try:
                    if send:
                        await asyncio.wait_for(send(reply), SEND_SECONDS)
                except Exception as error:  # It stays in the outbox.
                    logging.getLogger("openclaw_core").error(
                        "sending failed, for now: %s", type(error).__name__
                    )
                else:
                    replies.append(reply)
                    await asyncio.to_thread(self.outbox.sent, letter)

        try:
            async with self.lanes.queue("outbox"):
                await hand_over()
        except HostError:
            if not replies:  # Those have left the outbox, and would be lost with the error.
                raise
        return replies

    async def note_sent(self, workspace: Workspace, text: str) -> None:
        """Adds to the owner's chat what another session has told them, so that they can answer it."""
        found = await asyncio.to_thread(self.owners_chat, workspace.agent)
        if not (found and found.session.agent == workspace.agent):
            return

        def note() -> None:
            transcript = self.transcripts.open(found.session, workspace.config, found.chat.channel)
            transcript.append({"role": "user", "content": _SENT_UNASKED})
            transcript.append({"role": "assistant", "content": text})

        async with self.lane(found.session) as lane:
            await lane.run(note)

    def _conversation(self, occasion: Occasion, lane: Lane) -> Conversation:
        workspace, session, chat = occasion.workspace, occasion.session, occasion.chat
        models = self._models_of(workspace)
        given = self.options.budget
        # An estimate will do: a model's own tokenizer is seldom at hand, and the window allows for that.
        budget = replace(
            given, window=given.window or models.window, tokenizer=given.tokenizer or estimate_tokens
        )
        models = models._replace(window=budget.window or models.window)
        tools = self._tools(occasion, budget, models)
        usable = [tool for tool in tools if occasion.only is None or allows(occasion.only, tool.name)]
        transcript = (
            self.transcripts.new(session)
            if occasion.is_fresh
            else self.transcripts.open(session, workspace.config, chat.channel if chat else None)
        )
        embedder = self.options.embedder
        tools = usable if occasion.is_fresh else tools  # A chat that goes on keeps its prefix.
        return Conversation(
            workspace, session, models, tools, usable, budget, embedder, lane, self.chats, transcript
        )

    def _models_of(self, workspace: Workspace) -> Models:
        def choose() -> Models:
            return models_for(
                find_agent(workspace.config, workspace.agent), self.options.model, workspace.host
            )

        return self._models.remember(workspace, 0, choose)

    def _tools(self, occasion: Occasion, budget: Budget, models: Models) -> list[Tool]:
        workspace, session, own = occasion.workspace, occasion.session, self.options.tools
        config, shell = workspace.config, self.shell(workspace)
        tools = workspace.tools(session, files=True, embedder=self.options.embedder, budget=budget)
        if sandbox := sandbox_for(config, session):
            closed = {"none": ("read", "ls", "write", "edit"), "ro": ("write", "edit"), "rw": ()}
            tools = [tool for tool in tools if tool.name not in closed[sandbox.workspace_access]]

        def ask(command: Command, reason: str) -> None:
            occasion.asked.append(self.pending.ask(command, reason, occasion.chat))

        if not shell.why_unavailable(session):
            tools.append(shell.tool(session, ask))
        if session.kind in MAIN_KINDS and config.block(Cron, "cron").enabled:
            to = occasion.chat and address_of(occasion.chat)
            tools.append(
                Tool(CronTool(self.schedule, find_agent(config, session.agent), workspace.host.now, to).cron)
            )
        added = own(session) if callable(own) else own if session.is_owners else ()
        tools = list({tool.name: tool for tool in (*tools, *added)}.values())
        for provider in models.names:
            tools = allowed_tools(config, session, tools, message=occasion.chat, provider=provider)
        return tools
