"""How full the context window is, and what to do about it. The caller's model writes any summary."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from ...budget.estimate import estimate_tokens
from ...budget.limits import Counter, Keep, check_size
from ...budget.truncation import truncate
from ...config.agents import find_agent
from ...config.model import Config
from ...config.schema.running import Compaction, Flush
from ...errors import BudgetError, expect, expect_function
from ...prompt.result import Prompt
from ..policy.sandbox import sandbox_for
from .cutting import choose, longest_results
from .history import History, summary_message
from .shapes import ModelMessage
from .shortening import with_results_within
from .tokens import as_text, message_tokens

_FLUSH_PROMPT = (
    "The older part of this conversation is about to be replaced by a summary. Append to "
    "memory/YYYY-MM-DD.md whatever should be remembered and is not there yet. Then reply NO_REPLY."
)
_MOST_SUMMARY_TOKENS = 4_000
_REQUEST_TOKENS = 200  # Room for asking the model to flush or to sum up.
_MOST_UNDERCOUNT = 2  # Beyond this, the difference is in what we do not see, such as the tools' schemas.


@dataclass(frozen=True, slots=True)
class Plan:
    """Have `summarize` summed up, as `instruction` asks. `keep` stays word for word."""

    summarize: tuple[dict[str, Any], ...] = field(repr=False)
    keep: tuple[dict[str, Any], ...] = field(repr=False)
    marks: Mapping[str, object] = field(repr=False)
    summary_tokens: int
    count: Counter = field(repr=False)

    @property
    def instruction(self) -> str:
        """What to ask the model, after the messages in `summarize`."""
        return (
            f"Sum up the conversation so far in at most {self.summary_tokens * 2 // 3} words, for your own "
            "later use. Keep decisions, open tasks, names, numbers and what the user asked you to remember."
        )

    def fit(self, summary: str) -> str:
        """The summary, cut if the model wrote more than there is room for."""
        return _shorten(summary, self.summary_tokens, self.count, "important")


class ContextWindow:
    """One moment of one conversation, in a window of `size` tokens.

    `used` goes by the provider's last count, if one was stored with a reply. The rest is counted
    by `count`, a function from text to tokens, or else estimated. Nothing is due up to `calm`,
    compaction is due above `limit`, and `prompt_tokens` is what the prompt takes.
    """

    def __init__(
        self, config: Config, prompt: Prompt, history: History, size: int, count: Counter | None = None
    ) -> None:
        expect("config", config, Config)
        expect("prompt", prompt, Prompt)
        expect("history", history, History)
        check_size("size", size)
        expect_function("count", count)
        agent = find_agent(config, prompt.session.agent)
        self._prompt, self._history, self._is_estimate = prompt, history, count is None
        self._flush = agent.block(Flush, "compaction", "memoryFlush")
        self._sandbox = sandbox_for(config, prompt.session)
        self._count, surplus = _calibrated(count or estimate_tokens, prompt, history)
        self._messages = history.for_model()
        self.size = size
        self.limit = size - min(agent.block(Compaction, "compaction").reserve_tokens_floor, size // 4)
        self.prompt_tokens = self._count(prompt.text)
        room = max(0, self.limit - self.prompt_tokens)
        self.calm = self.limit - min(self._flush.soft_threshold_tokens, room // 4)
        self.used = self.prompt_tokens + self._cost(self._messages) - surplus

    def status(self) -> str:
        """A line for `/status`."""
        return (
            f"{'About ' if self._is_estimate else ''}{self.used:,} of {self.size:,} tokens: "
            f"{self.prompt_tokens:,} for the prompt, and the rest for {len(self._messages):,} messages. "
            f"Compaction starts above {self.limit:,}."
        )

    def for_model(self) -> list[dict[str, Any]]:
        """The history's `for_model()`, shortened if the model could not otherwise read it and a request."""
        room = (self.limit + self.size) // 2 - self.prompt_tokens - _REQUEST_TOKENS
        return self._messages if self.used <= self.limit else self._within(self._messages, room)

    @property
    def compaction_due(self) -> bool:
        """Whether `used` has passed `limit`, so that it is time for `plan`."""
        return self.used > self.limit

    @property
    def flush_prompt(self) -> str | None:
        """What to ask the model so that it saves what matters. None if it has been, or cannot write."""
        note, kind = self._prompt.snapshot.note, self._prompt.session.kind
        locked = self._sandbox and self._sandbox.workspace_access != "rw"
        if not (note and self._flush.enabled) or locked or self._history.flushed or kind == "heartbeat":
            return None
        if self.prompt_tokens + _REQUEST_TOKENS >= self.limit:
            return None  # The model could read nothing of the conversation.
        return self._flush_text

    @property
    def _flush_text(self) -> str:
        note = self._prompt.snapshot.note or ""
        return (self._flush.prompt or _FLUSH_PROMPT).replace("memory/YYYY-MM-DD.md", note)

    @property
    def flush_due(self) -> bool:
        """Whether to send `flush_prompt` now, because a compaction is near."""
        return self.used > self.calm and self.flush_prompt is not None

    def plan(self, keep_tokens: int | None = None) -> Plan | None:
        """A compaction that keeps the newest turns, by default in half the room. None if needless.

        Of a turn that is too long for that, it keeps the request and the newest steps.

        Raises:
            BudgetError: The prompt, or a call that awaits its result, leaves no room.
        """
        if keep_tokens is not None:
            check_size("keep_tokens", keep_tokens)
        room = self.limit - self.prompt_tokens
        summary_tokens = min(_MOST_SUMMARY_TOKENS, room // 4)
        if summary_tokens <= self._cost([summary_message("")]):
            raise BudgetError(
                f"the prompt leaves no room in a window of {self.size:,} tokens; give it a token budget"
            )
        room -= summary_tokens
        messages, ids = self._history.messages, self._history.ids
        wanted = room // 2 if keep_tokens is None else min(keep_tokens, room)
        start, request, result_chars = choose(
            messages, self._count, room, wanted, self.compaction_due, self._flush_text
        )
        is_needless = not (self.compaction_due or History(messages[:start]).for_model())
        if not messages or is_needless:
            return None
        keep = [*([] if request is None else [messages[request]]), *messages[start:]]
        if result_chars is not None:
            keep = [with_results_within(message, result_chars) for message in keep]
        older = History(messages[: max(start, 1)], summary=self._history.summary).for_model()
        summarize = self._within(older, self.size - self.prompt_tokens - summary_tokens - _REQUEST_TOKENS)

        if start == 0:  # The first may be a request that was kept before, and lies far ahead of the rest.
            start, request = 1, 0
        marks: dict[str, object] = {
            # Marked by an entry even when nothing is kept, so that a message that arrives meanwhile stays.
            **({"firstKeptEntryId": ids[start]} if start < len(ids) else {"lastSummarizedEntryId": ids[-1]}),
            **({} if request is None else {"requestEntryId": ids[request]}),
        }
        # The file has each result whole, so one that an earlier compaction shortened is named again.
        caps = {id_: chars for id_, chars in self._history.shortened.items() if id_ in ids[start:]}
        if result_chars is not None:
            caps |= {id_: min(result_chars, caps.get(id_, result_chars)) for id_ in ids[start:]}
        if caps:
            marks["resultChars"] = caps
        return Plan(tuple(summarize), tuple(keep), marks, summary_tokens, self._count)

    def _cost(self, messages: Sequence[ModelMessage]) -> int:
        return sum(message_tokens(message, self._count) for message in messages)

    def _within(self, messages: list[ModelMessage], tokens: int) -> list[ModelMessage]:
        """`messages` if they fit; else with shorter results; else one message with the ends of each."""
        costs = [message_tokens(message, self._count) for message in messages]
        if sum(costs) <= tokens:
            return messages
        if (chars := longest_results(messages, self._count, tokens)) is not None:
            return [with_results_within(message, chars) for message in messages]
        cap = max(
            1, bisect_right(range(tokens), tokens, key=lambda cap: sum(min(cost, cap) for cost in costs))
        )
        cap += self._cost([summary_message("")])
        texts = (_shorten(as_text(message), cap, self._count, "head-and-tail") for message in messages)
        return [
            {"role": "user", "content": _shorten("\n\n".join(texts), tokens, self._count, "head-and-tail")}
        ]


def _calibrated(count: Counter, prompt: Prompt, history: History) -> tuple[Counter, int]:
    """`count`, raised to agree with the provider; and by how much it is still above the provider's count."""
    if history.reported is None:
        return count, 0
    number, reported = history.reported
    # Unmended, since the provider counted no stand-in for a result that was still to come.
    counted = [*([summary_message(history.summary)] if history.summary else []), *history.messages[:number]]

    def total(count: Counter) -> int:
        return count(prompt.text) + sum(message_tokens(message, count) for message in counted)

    factor = min(max(1, reported / max(1, total(count))), _MOST_UNDERCOUNT)

    def raised(text: str) -> int:
        return ceil(count(text) * factor)

    return raised, total(raised) - reported


def _shorten(text: str, tokens: int, count: Counter, keep: Keep) -> str:
    """`text`, cut until it takes at most `tokens` as a summary's message."""
    fitted = text
    while fitted and (cost := message_tokens(summary_message(fitted), count)) > tokens:
        fitted = truncate(text, len(fitted) * max(0, tokens) // cost, keep).text
    return fitted
