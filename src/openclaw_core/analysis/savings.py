"""What could be taken out of a prompt, the largest saving first."""

from collections.abc import Iterator, Sequence

from ..budget.limits import Counter
from ..budget.phrases import PhraseLists
from ..display import html
from ..files.audience import STRANGERS, is_memory
from ..prompt.report import Section
from ..prompt.result import Prompt
from .repeats import repeated_text
from .rows import Row, Rows, first_rows, sent_lines
from .tokens import tokens_by_heading
from .twins import similar_skills

_LEAST_TOKENS = 30
_LONG_SECTION_TOKENS = 500
_LONG_FILE_TOKENS = 2_500
_LONG_DESCRIPTION_TOKENS = 150
_A_SKILLS_TOKENS = 60  # What a skill's entry in the catalog takes, if it is to the point.
_MOST_TWINS_NAMED = 5
_LEAST_RULES = 0.3  # With this share of prohibitions, a section is needed in every request.


def savings(prompt: Prompt, count: Counter) -> Rows:
    """No token is counted in two rows."""
    repeats, twins = repeated_text(prompt, count), similar_skills(prompt, count)
    parts = tokens_by_heading(prompt, count)
    found = [*_repeats(prompt, repeats), *_skills(prompt, parts, twins)]
    for section in prompt.sections:
        if section.limit == "total_chars" and not is_memory(section.name):
            own = [[row for row in rows if row["file"] == section.name] for rows in (parts, repeats)]
            found += _long_parts(prompt, section, *own)
    cut = {each.name for each in prompt.sections if each.status == "cut"}
    for row in found:
        row["fix"] += "; what is now cut will first take its place" if row["file"] in cut else ""
    rows = sorted((row for row in found if row["tokens"] >= _LEAST_TOKENS), key=lambda row: -row["tokens"])
    total, verb = (
        sum(row["tokens"] for row in rows),
        "freed for what is now cut, or saved" if cut else "saved",
    )
    title = f"About {total:,} of {count(prompt.text):,} tokens could be {verb}"
    return Rows(title if rows else "Nothing worth saving was found", rows, _draw)


def _row(tokens: int, file: str, line: int | None, what: str, fix: str) -> Row:
    return {"tokens": tokens, "file": file, "line": line, "what": what, "fix": fix}


def _is_shared(prompt: Prompt, name: str) -> bool:
    """Whether every chat gets that file, as it does a skill."""
    slots = (each.slot for each in prompt.snapshot.contents if each.name == name)
    return all("group" in slot.sessions for slot in slots) and STRANGERS.may_see(name)


def _repeats(prompt: Prompt, repeats: Sequence[Row]) -> Iterator[Row]:
    pairs: dict[tuple[str, str], list[Row]] = {}
    for row in repeats:
        pairs.setdefault((row["file"], row["same_as"]), []).append(row)
    for (file, other), rows in pairs.items():
        what = f"text that {'it holds twice' if file == other else f'{other} holds too'}"
        is_only_shared = _is_shared(prompt, file) and not _is_shared(prompt, other)
        fix = "keep one copy; other chats get only this one" if is_only_shared else "keep one copy"
        yield _row(sum(row["tokens"] for row in rows), file, rows[0]["line"], what, fix)


def _skills(prompt: Prompt, parts: Sequence[Row], twins: Sequence[Row]) -> Iterator[Row]:
    for row in twins[:_MOST_TWINS_NAMED]:
        what = f"a near-copy of the skill {row['like']}"
        yield _row(row["tokens"], row["path"], None, what, "remove or disable one")
    if rest := twins[_MOST_TWINS_NAMED:]:
        what, fix = f"{len(rest):,} more near-copies", "remove or disable them; `context --html` lists them"
        yield _row(sum(row["tokens"] for row in rest), "skills", None, what, fix)
    copies = {row["skill"] for row in twins}
    paths = {each.name: each.path for each in prompt.snapshot.skills if each.name not in copies}
    for row in parts:
        if row["file"] == "skills" and row["heading"] in paths and row["tokens"] > _LONG_DESCRIPTION_TOKENS:
            fix = "say in a sentence when to use it, and the rest in its body"
            yield _row(
                row["tokens"] - _A_SKILLS_TOKENS, paths[row["heading"]], None, "a long description", fix
            )


def _long_parts(
    prompt: Prompt, section: Section, parts: Sequence[Row], repeats: Sequence[Row]
) -> Iterator[Row]:
    file, lines, headed = section.name, sent_lines(section), [row for row in parts if row["line"]]
    move = "a skill" if _is_shared(prompt, file) else "a note in memory/"
    left = sum(row["tokens"] for row in parts) - sum(row["tokens"] for row in repeats)
    ends = [*(row["line"] for row in headed[1:]), len(lines) + 1]
    for row, end in zip(headed, ends, strict=False):
        start = row["line"]
        within = (each for each in repeats if start - each["text"].count("\n") <= each["line"] < end)
        tokens = row["tokens"] - sum(each["tokens"] for each in within)
        if tokens > _LONG_SECTION_TOKENS and _are_rules(prompt, lines[start - 1 : end - 1]):
            left -= tokens
        elif tokens > _LONG_SECTION_TOKENS and row["heading"]:
            left -= tokens
            fix = f"if few messages need it, move it to {move}"
            yield _row(tokens - _A_SKILLS_TOKENS, file, start, "a long section", fix)
    fix = f"keep the rules, and move what few messages need to {move}"
    yield _row(left - _LONG_FILE_TOKENS, file, None, f"a file's length beyond {_LONG_FILE_TOKENS:,}", fix)


def _are_rules(prompt: Prompt, lines: list[str]) -> bool:
    emphasis, said = prompt.snapshot.emphasis, list(filter(str.strip, lines))
    rules, headings = PhraseLists([emphasis.rules]), PhraseLists([emphasis.headings])
    is_headed_so = said[0].startswith("#") and headings.find(said[0])[0]
    return bool(is_headed_so) or sum(rules.find(line)[0] for line in said) >= _LEAST_RULES * len(said)


def _draw(rows: Sequence[Row]) -> html.Html:
    lines = [
        (row["tokens"], html.bar([(row["tokens"] / rows[0]["tokens"], "green")], "6em"),
         f"{row['file']}:{row['line']}" if row["line"] else "/".join(row["file"].split("/")[-3:]),
         row["what"], row["fix"])
        for row in rows
    ]  # fmt: skip
    return first_rows(("tokens", "", "place", "what", "to save them"), lines)
