"""The pure step from Snapshot to Prompt.

Limits apply in order: each section's own cap, the total of the files, then tokens. A section is
always cut from its source, never from an earlier cut. The text and the account of it come from
the same pass.
"""

import collections
import sys
from collections.abc import Iterator
from functools import partial

from ..budget.allocation import Claim, allocate
from ..budget.limits import Budget, Counter, Limits
from ..diagnostics import Diagnostic, diagnose
from .draft import FEWEST_CHARS, Draft, render
from .memo import Memo
from .report import Section
from .result import Prompt
from .sections import File, Fitting, Recalled, SkillCatalog
from .snapshot import Snapshot


def assemble_prompt(snapshot: Snapshot, budget: Budget, counter: Counter | None, memo: Memo) -> Prompt:
    """`counter` stands in for `budget.tokenizer`, and must be given if `budget.tokens` is."""
    limits = snapshot.limits.under(budget)
    count = partial(memo.count, counter) if counter else None
    drafts: list[Draft] = []

    def shown() -> str:
        return "\0".join(each.body.plain for each in drafts if isinstance(each.content, File))

    # A glob or a busy day may bring any number of files. Together they weigh at most as two.
    files = collections.Counter(content.slot.name for content in snapshot.contents if content.text)
    for content in snapshot.contents:
        weight = content.slot.weight * 2 / max(2, files[content.slot.name])
        drafts.append(Draft(content, Fitting(memo, snapshot.emphasis, shown), weight))
    _fit_chars(drafts, limits)
    if count and budget.tokens is not None:
        from .token_fit import fit_tokens

        fit_tokens(drafts, budget.tokens, count)

    stable, volatile = render(drafts)
    sections = tuple(draft.section(count) for draft in drafts)
    return Prompt(
        text=stable + volatile,
        stable=stable,
        volatile=volatile,
        sections=sections,
        diagnostics=(*snapshot.diagnostics, *_losses(drafts, sections)),
        budget=limits.as_budget(budget),
        tokens=count(stable + volatile) if count else None,
        skill_costs=tuple(cost for draft in drafts for cost in draft.body.skill_costs),
        snapshot=snapshot,
    )


def _fit_chars(drafts: list[Draft], limits: Limits) -> None:
    def fit(draft: Draft, cap: int, reason: str, heading: int, allowance: int) -> int:
        room = allowance - heading
        if room < cap:
            cap, reason = room, f"over its share of the total (total_chars={limits.total_chars:,})"
        used = draft.fit(0 if heading and room < FEWEST_CHARS else cap, reason)
        return used + heading if used else 0

    claims: list[Claim] = []
    in_row: collections.Counter[str] = collections.Counter()
    for draft in drafts:
        content = draft.content
        cap, reason = content.cap(limits)
        if content.slot.max_chars is not None:
            cap, reason = content.slot.max_chars, f"over its own cap (max_chars={content.slot.max_chars:,})"
        need = draft.fit(cap if content.limit else sys.maxsize, reason)
        if isinstance(content, SkillCatalog) and len(draft.body.skill_costs) == content.most:
            draft.reason = f"over the config's count (maxSkillsInPrompt={content.most})"
        if isinstance(content, Recalled) and content.passages:
            need = cap  # It will have more to quote once the files are cut.
        if content.limit == "total_chars" and need:
            in_row[content.slot.name] += 1
            # From a row's third file on, headings count too, or they could pass any total.
            heading = len(content.heading(is_cut=True)) + 2 if in_row[content.slot.name] > 2 else 0
            shrink = partial(fit, draft, cap, reason, heading)
            least = min(need, draft.least_useful)
            claims.append(
                Claim(need + heading, draft.weight, draft.volatile, shrink, content.is_by_guest, least)
            )
    if sum(claim.need for claim in claims) > limits.total_chars:
        allocate(claims, limits.total_chars)


def _losses(drafts: list[Draft], sections: tuple[Section, ...]) -> Iterator[Diagnostic]:
    for draft, section in zip(drafts, sections, strict=True):
        if not draft.body.is_whole:
            line = section.omitted[0][0] if section.omitted else None
            message = f"{section.status}: {section.reason}{draft.body.loss}"
            yield diagnose(f"section-{section.status}", section.name, message, draft.content.advice, line)
        if lost := draft.body.cut and draft.body.cut.lost_pins:
            message = f"{len(lost)} pinned piece(s) did not fit"
            yield diagnose("pin-cut", section.name, message, "pin less, or raise the limit", lost[0])
