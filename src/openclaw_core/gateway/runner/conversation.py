"""One session's turn: the message goes in, the window is kept in bounds, and each step is stored."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from ...budget.estimate import estimate_tokens
from ...budget.limits import Budget
from ...config.visit import known_secrets
from ...errors import BudgetError, ModelError, host_faults
from ...prompt.result import Prompt
from ...prompt.turns.replay import since_reopening, without_thinking, without_turns
from ...search.results import Embedder
from ...session import Session
from ...tools.tool import Tool
from ...workspace import Workspace
from ..policy.sandbox import sandbox_for
from ..transcripts.history import History
from ..transcripts.repair import sendable
from ..transcripts.shapes import ModelMessage as Stored
from ..transcripts.shapes import blocks_of, calls_in
from ..transcripts.tokens import message_tokens
from ..transcripts.transcript import Transcript
from ..transcripts.window import ContextWindow
from .chat_store import ChatStore, summary_digest
from .lanes import Lane
from .loop import MOST_STEPS, Run
from .models import Models
from .reply import Speech

_TOO_MANY_STEPS = f"I stopped after {MOST_STEPS} steps. Tell me if I should go on."


@dataclass
class Conversation:
    """Its maker holds the session's lane."""

    workspace: Workspace
    session: Session
    models: Models
    tools: Sequence[Tool]
    budget: Budget
    embedder: Embedder | None
    lane: Lane
    chats: ChatStore
    transcript: Transcript

    @host_faults
    def __post_init__(self) -> None:
        workspace, history = self.workspace, self.transcript.history()
        self.config = workspace.config
        sandbox = sandbox_for(self.config, self.session)
        start = partial(workspace.chat, self.session, self.budget, self.tools, self.embedder, sandbox=sandbox)
        setting = (workspace, self.budget, [tool.name for tool in self.tools])
        self._held = self.chats.open(self.transcript, history, setting, start)
        self._used = self._steps = 0
        self._measure(history)

    @property
    def prompt(self) -> Prompt:
        return self._held.chat.prompt

    async def answer(self, text: str, speech: Speech, label: str = "", receipt: str | None = None) -> None:
        """`label` goes before `text`. If `receipt` is that of the last request, its turn goes on."""
        receipts = (
            each.get("receipt") for each in reversed(self._history.messages) if each.get("role") == "user"
        )
        if receipt and next(receipts, None) == receipt:
            if (last := self._history.messages[-1]).get("role") == "assistant" and not calls_in(last):
                speech.end_step("".join(block.get("text", "") for block in blocks_of(last)), self.session)
                return
            messages = self.window.for_model()
        else:
            await self._make_room(estimate_tokens(text))
            messages = await self.lane.run(self._add_request, text, label, receipt)
        messages, self._steps = since_reopening(self.prompt.volatile, messages), 0
        while not await self._goes_to_the_end(messages, speech):
            if self._steps >= MOST_STEPS:
                speech.end_step(_TOO_MANY_STEPS)
                return
            await self.lane.run(self._reload)
            await self._make_room(0)
            # What was thought under a history that has since changed would be refused.
            messages = without_thinking(since_reopening(self.prompt.volatile, self.window.for_model()))

    async def compact(self, keep_tokens: int | None = None) -> bool:
        """False if there was nothing to sum up."""
        if (plan := await self.lane.run(self.window.plan, keep_tokens)) is None:
            return False
        await self._flush()
        summary = await self._aside(without_turns(plan.summarize), plan.instruction, ())
        if not summary:
            raise ModelError("the model gave no summary")
        await self.lane.run(self.transcript.record_compaction, plan, summary)
        await self.lane.run(self._reload)
        return True

    async def _goes_to_the_end(self, messages: list[Stored], speech: Speech) -> bool:
        try:
            return await self._run(self.tools).until_answered(messages, speech, self._record)
        except ModelError as error:
            if not re.search("thinking|signature", str(error)) or without_thinking(messages) == messages:
                raise
        # Claude has found its old thinking under a prefix that changed, and would refuse it for good.
        self._held.summary = None  # So the next turn reopens, which leaves it out.
        await self.lane.run(host_faults(self.chats.save), self.transcript, self._held)
        return False

    async def _make_room(self, coming: int) -> None:
        """If the model fails at it, the window shortens what is sent instead."""
        try:
            if self.window.used + min(coming, self.window.limit // 4) > self.window.limit:
                await self.compact()
            elif self.window.flush_due:
                await self._flush()
        except (ModelError, BudgetError) as error:
            logging.getLogger("openclaw_core").error("a chat could not be compacted: %s", error)

    async def _flush(self) -> None:
        writers = [tool for tool in self.tools if tool.name == "memory_append"]
        if writers and (request := self.window.flush_prompt):
            await self._aside(
                since_reopening(self.prompt.volatile, self.window.for_model()), request, writers
            )
            await self.lane.run(self.transcript.record_flush)
            await self.lane.run(self._reload)

    async def _aside(self, messages: Sequence[Stored], request: str, usable: Sequence[Tool]) -> str:
        """An exchange that is not stored."""
        speech, steps = Speech(), count(1)

        async def goes_on(_: list[Stored], tokens: int) -> bool:
            return next(steps) < MOST_STEPS // 2

        await self._run(usable).until_answered(
            [*messages, {"role": "user", "content": request}], speech, goes_on
        )
        return speech.last_step

    def _run(self, usable: Sequence[Tool]) -> Run:
        secrets = partial(known_secrets, self.config, self.workspace.host)
        return Run(
            self.models.model, self.prompt, self.tools, {tool.name for tool in usable}, self.lane, secrets
        )

    @host_faults
    def _add_request(self, text: str, label: str, receipt: str | None) -> list[Stored]:
        """Returns all that the model is to be sent."""
        held, summary = self._held, summary_digest(self._history)
        self.chats.release(self.transcript)  # Until the turn is stored, the one in memory is ahead.
        turn, held.summary = held.chat.turn(text, reopen=held.summary != summary), summary
        request = {
            "role": "user",
            "content": turn.text + label + text,
            **({"receipt": receipt} if receipt else {}),
        }
        self._store([request], 0)
        if turn.text or not held.is_stored:
            self.chats.save(self.transcript, held)
        self.chats.hold(self.transcript, held)
        if turn.reopened or self._used > self.window.limit:
            self._reload()
            return self.window.for_model()
        return [*self.window.for_model(), *sendable([request])]

    async def _record(self, messages: list[Stored], tokens: int) -> bool:
        await self.lane.run(self._store, messages, tokens)
        self._steps += any(each["role"] == "assistant" for each in messages)
        return self._steps < MOST_STEPS and self._used <= self.window.limit

    def _store(self, messages: list[Stored], tokens: int) -> None:
        # Some local servers count only what they had not cached, and the window would never seem full.
        tokens = tokens if 3 * tokens > self._used else 0
        for message in messages:
            self._held.last_entry = self.transcript.append(message, usage={"total_tokens": tokens})
            self._used = max(tokens, self._used + message_tokens(message, estimate_tokens))

    def _reload(self) -> None:
        self._measure(self.transcript.history())

    def _measure(self, history: History) -> None:
        self._history = history
        self.window = ContextWindow(self.config, self.prompt, history, self.models.window)
        self._used = self.window.used
