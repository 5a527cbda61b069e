"""The facade."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from typing import NamedTuple

from ..budget.estimate import estimate_tokens
from ..budget.limits import Budget, check_size
from ..budget.tokenizers import counter_for
from ..chat import Chat
from ..display import html
from ..errors import BudgetError, as_list, expect
from ..prompt.report import Diff
from ..prompt.result import Prompt
from .billing import Exchange, bill
from .repeats import repeated_text
from .rows import Rows
from .savings import savings
from .shrinking import side_by_side
from .tokens import tokens_by_heading
from .twins import similar_skills

_USUAL_MESSAGE_TOKENS = 30


class Sources(NamedTuple):
    """What a Workspace lends an analysis, for one session. `bodies` are those of a prompt's skills."""

    prompt: Callable[[Budget], Prompt]  # Always of the same snapshot.
    chat: Callable[[Budget], Chat]
    bodies: Callable[[Prompt], list[str]]
    tool_schemas: str


class Analysis:
    """Where one prompt's tokens go, and which could be saved. Made by `Workspace.analyze`.

    Each method gives `Rows`: plain dicts, which a notebook draws. Tokens are estimated, unless the budget
    has a tokenizer. Shown itself, it draws all of its views.

    >>> import openclaw_core as oc
    >>> rule = "Never water the ferns at noon, and always write down how much they got."
    >>> host = oc.VirtualHost({"/ws/AGENTS.md": rule, "/ws/SOUL.md": rule})
    >>> [(row["file"], row["same_as"]) for row in oc.Workspace("/ws", host=host).analyze().repeats()]
    [('SOUL.md', 'AGENTS.md')]

    Attributes:
        prompt: The one that is analysed.
    """

    def __init__(self, sources: Sources, budget: Budget) -> None:
        self._sources, self._budget = sources, budget
        self._count = counter_for(budget) or estimate_tokens
        self.prompt, self._opening = sources.prompt(budget), sources.chat(budget).prompt

    def savings(self) -> Rows:
        """What could go, the largest first: `tokens`, `file`, `line`, `what` and `fix`."""
        return savings(self.prompt, self._count)

    def tokens(self) -> Rows:
        """What each heading or skill takes: `file`, `heading`, `line`, `tokens` and `share`."""
        return tokens_by_heading(self.prompt, self._count)

    def repeats(self) -> Rows:
        """Each stretch of twelve words or more that is sent twice.

        A row has the `file`, first `line` and `lines` of the later copy; the file that it is the `same_as`,
        and `its_lines`; and its `chars`, `tokens` and `text`.
        """
        return repeated_text(self.prompt, self._count)

    def similar_skills(self) -> Rows:
        """Each `skill` much `like` an earlier one, `by` description or body: `likeness`, `tokens`, `path`."""
        return similar_skills(self.prompt, self._count, self._sources.bodies(self.prompt))

    def budgets(self, *budgets: int | Budget) -> Rows:
        """What is kept under each budget, or number of tokens. By default, at all, a half and a quarter.

        A row has `budget`, `section`, `status`, `tokens`, the share `kept` and the `omitted_lines`.

        Raises:
            BudgetError: One that you gave cannot hold even the prompt's frame.
        """
        whole = self._count(self.prompt.text)
        prompts = {} if budgets else {f"as it is: {whole:,} tokens": self.prompt}
        for each in budgets or (whole // 2, whole // 4):
            expect("a budget", each, int | Budget)
            budget = (
                each
                if isinstance(each, Budget)
                else replace(self._budget, tokens=each, tokenizer=self._count)
            )
            try:
                prompts[_name(each)] = self._sources.prompt(budget)
            except BudgetError:
                if budgets:
                    raise
        return side_by_side(prompts, self._count)

    def diff(self, later: Analysis | Prompt) -> Diff:
        """What changed from this prompt to a later one, by section and by line."""
        expect("later", later, Analysis | Prompt)
        return self.prompt.diff(later.prompt if isinstance(later, Analysis) else later)

    def bill(self, messages: int | Iterable[str] = 20, *, reply_tokens: int = 200) -> Rows:
        """What a chat's input would be billed, in plain tokens, for these messages or so many short ones.

        A row has the `number`, the `message`, the tokens that its `turn` adds, and its bill both `cold` and
        `cached`. That is by Anthropic's rule: a token written to the cache costs 1.25, and one read 0.1.
        """
        check_size("reply_tokens", reply_tokens)
        if isinstance(messages, int):
            check_size("messages", messages)
        texts = [""] * messages if isinstance(messages, int) else as_list("messages", messages)
        count, chat = self._count, self._sources.chat(self._budget) if any(texts) else None
        opening, exchanges = count(self._opening.text) + count(self._sources.tool_schemas), []
        for text in texts:
            turn = count(chat.turn(text).text) if chat else 0
            exchanges.append(
                Exchange(text, opening, turn, count(text) or _USUAL_MESSAGE_TOKENS, reply_tokens)
            )
        return bill(exchanges)

    def html(self) -> str:
        """All views and the prompt, as one page that needs no network. It is as private as the prompt."""
        return html.page(self.prompt.summary(), self._repr_html_(), self.prompt._repr_html_())

    def __repr__(self) -> str:
        return f"<Analysis of the {self.prompt.summary()}>"

    def _repr_html_(self) -> str:
        views = (self.savings, self.tokens, self.repeats, self.similar_skills, self.budgets, self.bill)
        return "<br>".join(view()._repr_html_() for view in views)


def _name(budget: int | Budget) -> str:
    if isinstance(budget, int):
        return f"{budget:,} tokens"
    limits = {each.name: getattr(budget, each.name) for each in fields(budget)}
    return (
        ", ".join(f"{name}={size:,}" for name, size in limits.items() if isinstance(size, int)) or "default"
    )
