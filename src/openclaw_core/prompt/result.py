"""A finished prompt, and the account of every part."""

from dataclasses import asdict, dataclass
from typing import Any

from ..budget.estimate import estimate_tokens
from ..budget.limits import Budget
from ..diagnostics import Diagnostic
from ..errors import IncompletePrompt
from ..session import Session
from .report import Diff, ReportRow, Section, diff, report_row, token_count
from .snapshot import Snapshot

_LOSS_CODES = ("section-cut", "section-omitted")
_LIMITS = ("file_chars", "total_chars", "skills_chars", "tokens")


@dataclass(frozen=True, slots=True, repr=False)
class Prompt:
    """A system prompt, and the account of every part. It shows itself in a notebook.

    Attributes:
        text: `stable` and then `volatile`. `str(prompt)` is the same.
        stable: The part that stays the same from turn to turn, which a provider can cache.
        volatile: Notes, the date, and whatever else changes.
        sections: Every part, sent or not.
        diagnostics: What went wrong, and what was cut.
        budget: The limits that applied.
        tokens: The exact count, if a tokenizer was asked for.
        skill_costs: The name of each listed skill, and the characters that it takes.
        snapshot: What it was made from.
    """

    text: str
    stable: str
    volatile: str
    sections: tuple[Section, ...]
    diagnostics: tuple[Diagnostic, ...]
    budget: Budget
    tokens: int | None
    skill_costs: tuple[tuple[str, int], ...]
    snapshot: Snapshot

    @property
    def session(self) -> Session:
        """Whose it is."""
        return self.snapshot.session

    @property
    def nothing_to_run(self) -> bool:
        """Whether this heartbeat or boot can be skipped without calling the model."""
        return self.snapshot.nothing_to_run

    def check(self) -> Prompt:
        """Raise IncompletePrompt if anything was cut, omitted or unreadable; else return this prompt."""
        losses = [
            str(each) for each in self.diagnostics if each.severity == "error" or each.code in _LOSS_CODES
        ]
        if losses:
            raise IncompletePrompt("\n".join(["the prompt is incomplete:", *losses]))
        return self

    def report(self) -> list[ReportRow]:
        """A plain row for each section, as `pandas.DataFrame` takes them."""
        return [report_row(section, self.budget, exact=self.tokens is not None) for section in self.sections]

    def summary(self) -> str:
        """The size of the prompt in one line."""
        size = f"{len(self.text):,} characters, {len(self.stable):,} of them stable"
        return f"{self.session.kind} session: {size}; {token_count(self.text, self.tokens)}"

    def to_dict(self) -> dict[str, Any]:
        """The report with its totals and diagnostics, ready for `json.dumps`."""
        return {
            "session": asdict(self.session),
            "chars": len(self.text),
            "stable_chars": len(self.stable),
            "tokens": estimate_tokens(self.text) if self.tokens is None else self.tokens,
            "tokens_are": "estimate" if self.tokens is None else "exact",
            "budget": {name: getattr(self.budget, name) for name in _LIMITS},
            "nothing_to_run": self.nothing_to_run,
            "sections": self.report(),
            "diagnostics": [asdict(each) for each in self.diagnostics],
        }

    def diff(self, later: Prompt) -> Diff:
        """What changed from this prompt to a later one."""
        return diff(self.sections, later.sections, stable_survived=self.stable == later.stable)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        sent = sum(bool(section.text) for section in self.sections)
        lost = sum(section.status in ("cut", "omitted", "unreadable") for section in self.sections)
        return (
            f"<Prompt {self.session.kind}: {len(self.text):,} characters, {sent} sections, {lost} incomplete>"
        )

    def _repr_html_(self) -> str:
        from .view import prompt_html

        return prompt_html(self.summary(), self.sections, self.report(), self.budget, self.diagnostics)
