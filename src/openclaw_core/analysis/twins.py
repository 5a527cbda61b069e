"""Skills that are near-copies of each other."""

from collections.abc import Sequence

from ..budget.limits import Counter
from ..display import html
from ..memory.likeness import alike
from ..prompt.result import Prompt
from ..search.terms import Analyzer
from .rows import Row, Rows, first_rows
from .tokens import skill_tokens

_LEAST_WORDS = 3
_LEAST_LIKENESS = {"description": 0.72, "body": 0.85}
_SHORT_BYTES = 60
_LEAST_BODY_CHARS = 300


def similar_skills(prompt: Prompt, count: Counter, bodies: Sequence[str] = ()) -> Rows:
    """`bodies` are in the order of the snapshot's skills. Without them, only descriptions are compared."""
    skills, analyzer, costs = prompt.snapshot.skills, Analyzer(), skill_tokens(prompt, count)
    long = [body if len(body) >= _LEAST_BODY_CHARS else "" for body in bodies]
    descriptions = [each.description for each in skills]
    pairs = [
        (likeness, earlier, later, part)
        for part, texts in (("description", descriptions), ("body", long))
        for likeness, earlier, later in alike(texts, analyzer, _LEAST_WORDS)
        # A short text that differs in one word is a template filled in for another job.
        if likeness >= (_LEAST_LIKENESS[part] if len(texts[later].encode()) >= _SHORT_BYTES else 1)
    ]
    rows: dict[int, Row] = {}
    for likeness, earlier, later, part in sorted(pairs, key=lambda pair: -pair[0]):
        skill = skills[later]
        about = {
            "skill": skill.name,
            "like": skills[earlier].name,
            "likeness": round(likeness, 2),
            "by": part,
        }
        rows.setdefault(later, about | {"tokens": costs.get(skill.name, 0), "path": skill.path})
    title = (
        f"Skills that are near-copies of another: {len(rows):,}"
        if rows
        else "No skill is a near-copy of another"
    )
    return Rows(title, rows.values(), _draw)


def _draw(rows: Sequence[Row]) -> html.Html:
    lines = [
        (row["skill"], row["like"], html.bar([(row["likeness"], "yellow")], "6em"),
         f"{row['likeness']:.0%} of the {row['by']}", row["tokens"])
        for row in rows
    ]  # fmt: skip
    return first_rows(("skill", "like", "", "words in common", "tokens"), lines)
