"""One session's turn: the message goes in, the window is kept in bounds, and each step is stored."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from pydantic_ai.messages import ModelMessage

from ...budget.estimate import estimate_tokens
from ...chat import Chat
from ...config.visit import known_secrets
from ...errors import BudgetError, ModelError, host_faults
from ...prompt.result import Prompt
from ...prompt.turns.replay import since_reopening, without_thinking, without_turns
from ...search.embedder import Embedder
from ...session import Session
from ...tools.tool import Tool
from ..policy.sandbox import sandbox_for
from ..reply import Speech
from ..transcripts.repair import sendable
from ..transcripts.shapes import ModelMessage as Stored
from ..transcripts.shapes import blocks_of, calls_in, is_request, results_in
from ..transcripts.tokens import as_text, message_tokens
from ..transcripts.transcript import Transcript, add_message
from ..transcripts.window import ContextWindow
from .chat_store import ChatStore, Settled
from .kit import Kit
from .lanes import Lane
from .loop import MOST_STEPS, Run
from .messages import to_messages

_TOO_MANY_STEPS = f"I stopped after {MOST_STEPS} steps. Tell me if I should go on."
_UNANSWERED = (
    "[A fault left the message before this unanswered. It may come again; until then, do not act on it.]\n"
)
_OVERFLOW = re.compile(r"(?i)context[ _](?:length|window|size)|prompt is too long|too many (?:input )?tokens")
_LEAST_HISTORY_TOKENS = 1_000


@dataclass
class Conversation:
    """Its maker holds the session's lane. The model is told of all its tools, but only the `usable` work."""

    session: Session
    kit: Kit
    usable: Sequence[Tool]
    embedder: Embedder | None
    lane: Lane
    chats: ChatStore
    transcript: Transcript

    @host_faults
    def __post_init__(self) -> None:
        self.workspace, self.models, self.tools = self.kit.workspace, self.kit.models, self.kit.tools
        self.config = self.workspace.config
        setting = (self.workspace, [tool.name for tool in self.tools])
        held = self.chats.held(self.transcript, setting)
        self._held = held or self.chats.open(self.transcript, self.transcript.history(), setting, self._start)
        self._used = self._calm = self._limit = self._steps = 0
        self._added: list[Stored] = []
        self._compaction = self._held.compaction
        self._last_seen: str | None = self._held.last_entry
        self._is_sole_writer = True  # Another program may append to the transcript during a turn.

    @property
    def prompt(self) -> Prompt:
        return self._held.chat.prompt

    async def measure(self) -> ContextWindow:
        """Reads the history anew."""
        await self.lane.run(self._reload)
        return self._window

    async def answer(self, text: str, speech: Speech, label: str = "", receipt: str | None = None) -> None:
        """`label` goes before `text`. If `receipt` is that of the last request, its turn goes on."""
        past, self._held.settled, coming = self._held.settled, None, estimate_tokens(text)
        if past and past.used + coming <= past.calm and not (receipt and receipt == past.receipt):
            earlier, self._used, self._calm, self._limit = past.messages, past.used, past.calm, past.limit
        else:
            await self.measure()
            if receipt and receipt == _last_receipt(self._history.messages):
                return await self._go_on(speech)
            if self._history.messages and is_request(self._history.messages[-1], {}):
                label = _UNANSWERED + label
            await self._make_room(coming)
            earlier = await self.lane.run(self._for_model)
        if not await self.lane.run(self._add_request, text, label, receipt):
            return await self._go_on(speech)
        if not await self._goes_to_the_end(to_messages(sendable(self._added), earlier), speech):
            return await self._finish(speech)
        if self._is_sole_writer:
            messages = to_messages(sendable(self._added), earlier)
            self._held.settled = Settled(messages, self._used, self._calm, self._limit, receipt)
        return self.chats.hold(self.transcript, self._held)

    async def compact(self, keep_tokens: int | None = None) -> bool:
        """False if there was nothing to sum up."""
        if (plan := await self.lane.run((await self.measure()).plan, keep_tokens)) is None:
            return False
        await self._flush()
        run = self._run(())
        summary = await _aside(run, self._converted(without_turns(plan.summarize)), plan.instruction)
        # One that was cut off late will do, or a model with a low limit could never compact.
        is_stub = run.finish_reason == "length" and plan.count(summary) < plan.summary_tokens // 10
        if not summary or is_stub or run.finish_reason == "content_filter":
            raise ModelError(f"the model gave no summary (it ended with {run.finish_reason or 'no reason'})")
        await self.lane.run(self.transcript.record_compaction, plan, summary)
        await self.lane.run(self._reload)
        return True

    def _start(self, state: Mapping[str, Any] | None = None) -> Chat:
        sandbox = sandbox_for(self.config, self.session)
        return self.workspace.chat(
            self.session, self.kit.budget, self.tools, self.embedder, sandbox=sandbox, state=state
        )

    async def _go_on(self, speech: Speech) -> None:
        """With the last request, which is stored."""
        await self.measure()
        if (last := self._history.messages[-1]).get("role") == "assistant" and not calls_in(last):
            speech.end_step("".join(block.get("text", "") for block in blocks_of(last)), self.session)
        elif not await self._goes_to_the_end(await self.lane.run(self._for_model), speech):
            await self._finish(speech)

    async def _finish(self, speech: Speech) -> None:
        """A turn that was stopped, for want of room or for its old thinking."""
        while self._steps < MOST_STEPS:
            await self.measure()
            await self._make_room(0)
            if await self._goes_to_the_end(await self.lane.run(self._for_model), speech):
                return
        speech.end_step(_TOO_MANY_STEPS)

    async def _goes_to_the_end(self, messages: list[ModelMessage], speech: Speech) -> bool:
        try:
            return await self._run(self.usable).until_answered(messages, speech, self._record)
        except ModelError as error:
            if _OVERFLOW.search(str(error)) and await self._shrink_window():
                return False
            kinds = {part.part_kind for message in messages for part in message.parts}
            if not (re.search("thinking|signature", str(error)) and "thinking" in kinds):
                raise
        # Claude has found its old thinking under a prefix that changed, and would refuse it for good.
        self._held.compaction = None  # So the next turn reopens, which leaves it out.
        await self.lane.run(host_faults(self.chats.save), self.transcript, self._held)
        return False

    async def _shrink_window(self) -> bool:
        """The model has refused what we took to fit. False if only the prompt is left to give way."""
        window = await self.measure()
        size = window.prompt_tokens + (min(window.used, window.size) - window.prompt_tokens) * 2 // 3
        self.models = self.models._replace(window=size)
        return size * 7 // 8 - window.prompt_tokens > _LEAST_HISTORY_TOKENS

    async def _make_room(self, coming: int) -> None:
        """If the model fails at it, the window shortens what is sent instead."""
        try:
            if self._window.used + min(coming, self._window.limit // 4) > self._window.limit:
                await self.compact()
            elif self._window.flush_due:
                await self._flush()
        except (ModelError, BudgetError) as error:
            logging.getLogger("openclaw_core").error("a chat could not be compacted: %s", error)

    async def _flush(self) -> None:
        writers = [tool for tool in self.tools if tool.name == "memory_append"]
        if writers and (request := self._window.flush_prompt):
            await _aside(self._run(writers), await self.lane.run(self._for_model), request)
            await self.lane.run(self.transcript.record_flush)
            await self.lane.run(self._reload)

    def _run(self, usable: Sequence[Tool]) -> Run:
        secrets = partial(known_secrets, self.config, self.workspace.host)
        return Run(
            self.models.model, self.prompt, self.tools, {tool.name for tool in usable}, self.lane, secrets
        )

    @host_faults
    def _add_request(self, text: str, label: str, receipt: str | None) -> bool:
        """Whether what came before it can still be sent as it was."""
        held = self._held
        self.chats.release(self.transcript)  # Until the turn is stored, the one in memory is ahead.
        turn = held.chat.turn(text, reopen=held.compaction != self._compaction)
        held.compaction = self._compaction
        request = {
            "role": "user",
            "content": turn.text + label + text,
            **({"receipt": receipt} if receipt else {}),
        }
        self._store([request], 0)
        self.chats.save_turn(self.transcript, held)
        self.chats.hold(self.transcript, held)
        return not turn.reopened and self._used <= self._limit

    async def _record(self, messages: list[Stored], tokens: int) -> bool:
        await self.lane.run(self._store, messages, tokens)
        self._steps += any(each["role"] == "assistant" for each in messages)
        return self._steps < MOST_STEPS and self._used <= self._limit

    def _store(self, messages: list[Stored], tokens: int) -> None:
        # Some local servers count only what they had not cached, and the window would never seem full.
        tokens = tokens if 3 * tokens > self._used else 0
        for message in messages:
            entry = add_message(self.transcript, message, tokens)
            self._is_sole_writer &= entry["parentId"] == self._last_seen
            self._last_seen = self._held.last_entry = entry["id"]
            self._added.append(message)
            self._used = max(tokens, self._used + message_tokens(message, estimate_tokens))

    def _for_model(self) -> list[ModelMessage]:
        messages = since_reopening(self.prompt.volatile, self._window.for_model())
        # What was thought under a history that has since changed would be refused.
        has_changed = self._held.compaction != self._compaction or self._window.compaction_due
        return self._converted(without_thinking(messages) if has_changed else messages)

    def _converted(self, messages: Sequence[Stored]) -> list[ModelMessage]:
        """A provider may refuse calls and results in a request that offers no tool."""
        if not self.tools and any(map(calls_in, messages)):
            messages = [
                {"role": "user", "content": as_text(each)} if calls_in(each) or results_in(each) else each
                for each in without_thinking(messages)
            ]
        return to_messages(messages)

    def _reload(self) -> None:
        self._last_seen = self.transcript.last_id()  # First, so that no entry slips in unnoticed.
        self._history = self.transcript.history()
        self._window = window = ContextWindow(self.config, self.prompt, self._history, self.models.window)
        self._used, self._calm, self._limit = window.used, window.calm, window.limit
        self._compaction = self._history.compaction_id


async def _aside(run: Run, messages: list[ModelMessage], request: str) -> str:
    """An exchange that is not stored."""
    speech, steps = Speech(), count(1)

    async def goes_on(_: list[Stored], tokens: int) -> bool:
        return next(steps) < MOST_STEPS // 2

    await run.until_answered(to_messages([{"role": "user", "content": request}], messages), speech, goes_on)
    return speech.last_step


def _last_receipt(messages: Sequence[Stored]) -> object:
    """That of the last request, if only the steps of its own turn follow it."""
    others = (each for each in reversed(messages) if not (results_in(each) or "model" in each))
    return next(others, {}).get("receipt")
