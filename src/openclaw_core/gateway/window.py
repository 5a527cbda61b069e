"""How full the context window is, and what to do about it. The caller's model writes any summary."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from ..budget.estimate import estimate_tokens
from ..budget.limits import Counter, check_size
from ..budget.truncation import Keep, truncate
from ..config.agents import find_agent
from ..config.model import Config
from ..errors import BudgetError
from ..prompt.result import Prompt
from .history import History, summary_message
from .model_messages import as_text, message_tokens, safe_cuts
from .sandbox import sandbox_for
from .schema import Compaction, Flush, for_agent

_MOST_SUMMARY_TOKENS = 4_000
_REQUEST_TOKENS = 200  # Room for asking the model to flush or to sum up.


@dataclass(frozen=True, slots=True)
class Plan:
    """Have `summarize` summed up, as `instruction` asks. `keep` stays word for word."""

    summarize: tuple[dict[str, Any], ...] = field(repr=False)
    keep: tuple[dict[str, Any], ...] = field(repr=False)
    marks: Mapping[str, str] = field(repr=False)
    summary_tokens: int
    count: Counter = field(repr=False)

    @property
    def instruction(self) -> str:
        return (
            f"Sum up the conversation so far in at most {self.summary_tokens * 2 // 3} words, for your own "
            "later use. Keep decisions, open tasks, names, numbers and what the user asked you to remember."
        )

    def fit(self, summary: str) -> str:
        """The summary, cut if the model wrote more than there is room for."""
        return _shorten(summary, self.summary_tokens, self.count, "important")


class ContextWindow:
    """One moment of one conversation, in a window of `size` tokens. Without `count`, tokens are estimated."""

    def __init__(
        self,
        config: Config,
        prompt: Prompt,
        history: History,
        size: int,
        count: Counter | None = None,
        agent: str | None = None,
    ) -> None:
        check_size("size", size)
        settings = find_agent(config, agent or prompt.session.agent)
        self._prompt, self._history, self._count = prompt, history, count or estimate_tokens
        self._flush = for_agent(Flush, settings, "compaction", "memoryFlush")
        self._sandbox = sandbox_for(config, prompt.session, settings.id)
        self._costs = [message_tokens(message, self._count) for message in history.for_model()]
        self._framing = message_tokens(summary_message(""), self._count)
        self.size = size
        self.limit = size - min(for_agent(Compaction, settings, "compaction").reserve_tokens_floor, size // 4)
        self.prompt_tokens = self._count(prompt.text)
        self.used = self.prompt_tokens + sum(self._costs)

    def status(self) -> str:
        """A line for `/status`."""
        return (
            f"{'About ' if self._count is estimate_tokens else ''}{self.used:,} of {self.size:,} tokens: "
            f"{self.prompt_tokens:,} for the prompt, and the rest for {len(self._costs):,} messages. "
            f"Compaction starts above {self.limit:,}."
        )

    @property
    def compaction_due(self) -> bool:
        return self.used > self.limit

    @property
    def flush_prompt(self) -> str | None:
        """What to ask the model so that it saves what matters. None if it has been, or cannot write."""
        note, kind = self._prompt.snapshot.note, self._prompt.session.kind
        locked = self._sandbox and self._sandbox.workspace_access != "rw"
        if not (note and self._flush.enabled) or locked or self._history.flushed or kind == "heartbeat":
            return None
        if self.used + _REQUEST_TOKENS > self.size:
            return None  # The model could not read the request.
        if custom := self._flush.prompt:
            return custom.replace("memory/YYYY-MM-DD.md", note)
        return (
            "The older part of this conversation is about to be replaced by a summary. Append to "
            f"{note} whatever should be remembered and is not there yet. Then reply NO_REPLY."
        )

    @property
    def flush_due(self) -> bool:
        early = min(self._flush.soft_threshold_tokens, max(0, self.limit - self.prompt_tokens) // 4)
        return self.used > self.limit - early and self.flush_prompt is not None

    def plan(self, keep_tokens: int | None = None) -> Plan | None:
        """A compaction that keeps the newest turns, by default in half the room. None if needless."""
        messages = self._history.messages
        room = self.limit - self.prompt_tokens
        summary_tokens = min(_MOST_SUMMARY_TOKENS, room // 4)
        if summary_tokens <= self._framing:
            raise BudgetError(
                f"the prompt leaves no room in a window of {self.size:,} tokens; give it a token budget"
            )
        room -= summary_tokens
        costs = self._costs[len(self._costs) - len(messages) :]
        from_end = list(accumulate(reversed(costs)))
        wanted = room // 2 if keep_tokens is None else min(keep_tokens, room)
        earliest, preferred = (len(messages) - bisect_right(from_end, tokens) for tokens in (room, wanted))

        cuts = [index for index in safe_cuts(messages) if index >= earliest]
        turns = [index for index in cuts if index < len(messages) and messages[index]["role"] == "user"]
        if not cuts:
            raise BudgetError(
                f"a tool call that awaits its result does not fit a window of {self.size:,} tokens"
            )
        # The start of a turn if one fits, else any place that parts no call from its result.
        cut = next((index for index in turns if index >= preferred), turns[-1] if turns else cuts[0])
        if not messages or (cut == 0 and not self.compaction_due):
            return None
        older = self._history.for_model()[: len(self._costs) - len(messages) + cut]
        summarize = self._within(older, self.size - self.prompt_tokens - summary_tokens - _REQUEST_TOKENS)
        ids = self._history.ids
        # Marked by an entry even when nothing is kept, so that a message that arrives meanwhile stays.
        marks = {"firstKeptEntryId": ids[cut]} if cut < len(ids) else {"lastSummarizedEntryId": ids[-1]}
        return Plan(tuple(summarize), messages[cut:], marks, summary_tokens, self._count)

    def _within(self, messages: list[dict[str, Any]], tokens: int) -> list[dict[str, Any]]:
        """`messages`, or if the model could not read them all, one message with the ends of each."""
        costs = self._costs[: len(messages)]
        if sum(costs) <= tokens:
            return messages
        cap = max(
            1, bisect_right(range(tokens), tokens, key=lambda cap: sum(min(cost, cap) for cost in costs))
        )
        texts = (
            _shorten(as_text(message), cap + self._framing, self._count, "head-and-tail")
            for message in messages
        )
        return [
            {"role": "user", "content": _shorten("\n\n".join(texts), tokens, self._count, "head-and-tail")}
        ]


def _shorten(text: str, tokens: int, count: Counter, keep: Keep) -> str:
    """`text`, cut until it takes at most `tokens` as a summary's message."""
    fitted = text
    while fitted and (cost := message_tokens(summary_message(fitted), count)) > tokens:
        fitted = truncate(text, len(fitted) * max(0, tokens) // cost, keep).text
    return fitted
