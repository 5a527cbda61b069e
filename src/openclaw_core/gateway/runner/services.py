"""The stores and settings that all of a gateway's turns share, and how one turn is set up from them."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cache, partial

from ...config.agents import find_agent
from ...config.owners import is_owner, named_senders, owners
from ...errors import HostError, StrPath
from ...host.base import WritableHost
from ...host.choice import may_be_same
from ...session import Session
from ...text.plain import one_line
from ...workspace import Workspace
from ..pairing import Pairings
from ..policy.admission import admit
from ..policy.message import Message
from ..policy.routing import route
from ..policy.tool_names import allows
from ..reply import Reply, Speech
from ..schedule.store import Schedule
from ..shell.pending import PendingCommands
from ..storage import Folder
from ..transcripts.store import Transcripts
from .chat_store import ChatStore
from .conversation import Conversation
from .kit import Kits
from .lanes import Lane, Lanes
from .options import Options
from .outbox import SEND_SECONDS, Outbox, OwnersChat
from .roster import Roster

_SENT_UNASKED = "[No message. A scheduled run of yours wrote to the owner, as follows.]"


@dataclass(frozen=True)
class Occasion:
    """Whose turn it is, and in which `chat`. `only` limits its tools."""

    workspace: Workspace
    session: Session
    chat: Message | None = None
    only: Sequence[str] | None = None
    is_fresh: bool = False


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
        self.kits = Kits(options, self.folder.path, self.schedule, self.pending)
        self.roster = Roster(workspace, self.folder.path if is_beside else None, alert, self.kits.models_of)
        self.pairings = Pairings(state, host, config=workspace.config, config_host=workspace.host)

    def lane(self, session: Session, receipt: str | None = None) -> AbstractAsyncContextManager[Lane]:
        return self.lanes.enter(self.transcripts.folder_of(session), receipt)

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
            while conversation.kit.asked:
                question = str(conversation.kit.asked.pop(0))
                if occasion.session.kind == "main" and chat and chat.text:
                    speech.add(question)
                else:
                    await lane.run(self.outbox.put, question, occasion.session.agent)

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
        kit = self.kits.of(workspace, session, chat)
        usable = [tool for tool in kit.tools if occasion.only is None or allows(occasion.only, tool.name)]
        if occasion.is_fresh:
            kit, transcript = kit._replace(tools=usable), self.transcripts.new(session)
        else:  # It is told of all tools, so that it keeps its prefix.
            transcript = self.transcripts.open(session, workspace.config, chat.channel if chat else None)
        return Conversation(session, kit, usable, self.options.embedder, lane, self.chats, transcript)
