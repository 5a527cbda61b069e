"""What could be taken out of a prompt, the largest saving first."""

from collections.abc import Iterator, Sequence

from ..budget.limits import Counter
from ..display import html
from ..files.audience import is_memory
from ..prompt.result import Prompt
from .repeats import repeated_text
from .rows import Row, Rows, first_rows
from .tokens import tokens_by_heading
from .twins import similar_skills

_LEAST_TOKENS = 30
_LONG_SECTION_TOKENS = 500
_LONG_DESCRIPTION_TOKENS = 150
_A_SKILLS_TOKENS = 60  # What a skill's line in the catalog takes, if it is to the point.


def savings(prompt: Prompt, count: Counter) -> Rows:
    """No token is counted in two rows."""
    repeats, twins = repeated_text(prompt, count), similar_skills(prompt, count)
    found = [*_repeats(repeats), *_twins(twins), *_long_parts(prompt, count, repeats, twins)]
    rows = sorted((row for row in found if row["tokens"] >= _LEAST_TOKENS), key=lambda row: -row["tokens"])
    total = sum(row["tokens"] for row in rows)
    title = (
        f"About {total:,} of {count(prompt.text):,} tokens could be saved"
        if rows
        else "Nothing worth saving was found"
    )
    return Rows(title, rows, _draw)


def _row(tokens: int, file: str, line: int | None, what: str, fix: str) -> Row:
    return {"tokens": tokens, "file": file, "line": line, "what": what, "fix": fix}


def _repeats(repeats: Sequence[Row]) -> Iterator[Row]:
    pairs: dict[tuple[str, str], list[Row]] = {}
    for row in repeats:
        pairs.setdefault((row["file"], row["same_as"]), []).append(row)
    for (file, other), rows in pairs.items():
        what = f"text that {'it holds twice' if file == other else f'{other} holds too'}"
        yield _row(sum(row["tokens"] for row in rows), file, rows[0]["line"], what, "keep one copy")


def _twins(twins: Sequence[Row]) -> Iterator[Row]:
    for row in twins:
        yield _row(
            row["tokens"],
            row["path"],
            None,
            f"a near-copy of the skill {row['like']}",
            "remove or disable one",
        )


def _long_parts(
    prompt: Prompt, count: Counter, repeats: Sequence[Row], twins: Sequence[Row]
) -> Iterator[Row]:
    paths = {each.name: each.path for each in prompt.snapshot.skills}
    limits, copies = {each.name: each.limit for each in prompt.sections}, {row["skill"] for row in twins}
    shared = {each.name for each in prompt.snapshot.contents if "group" in each.slot.sessions}
    parts = tokens_by_heading(prompt, count)
    for row, following in zip(parts, [*parts[1:], {}], strict=True):
        file, tokens = row["file"], row["tokens"]
        if limits.get(file) == "skills_chars":
            if tokens > _LONG_DESCRIPTION_TOKENS and row["heading"] not in copies:
                fix = "say in a sentence when to use it, and the rest in its body"
                yield _row(tokens - _A_SKILLS_TOKENS, paths[row["heading"]], None, "a long description", fix)
        elif limits.get(file) == "total_chars" and row["heading"] and not is_memory(file):
            end = following["line"] if following.get("file") == file else float("inf")
            tokens -= sum(
                each["tokens"]
                for each in repeats
                if each["file"] == file and row["line"] - each["text"].count("\n") <= each["line"] < end
            )
            if tokens > _LONG_SECTION_TOKENS:
                # Every chat can read a skill.
                move = "make it a skill" if file in shared else "move it to a note in memory/"
                fix = f"if few messages need it, {move}"
                yield _row(tokens - _A_SKILLS_TOKENS, file, row["line"], "a long section", fix)


def _draw(rows: Sequence[Row]) -> html.Html:
    lines = [
        (row["tokens"], html.bar([(row["tokens"] / rows[0]["tokens"], "green")], "6em"),
         f"{row['file']}:{row['line']}" if row["line"] else "/".join(row["file"].split("/")[-3:]),
         row["what"], row["fix"])
        for row in rows
    ]  # fmt: skip
    return first_rows(("tokens", "", "place", "what", "to save them"), lines)
