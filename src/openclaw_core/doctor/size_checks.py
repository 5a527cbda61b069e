"""Files that are close to being cut, or longer than is wise, and the largest savings."""

from collections.abc import Iterator

from ..analysis.savings import savings
from ..budget.estimate import estimate_tokens
from ..diagnostics import Diagnostic, diagnose
from ..prompt.sections import File
from .subject import Subject

_MOST_LINES = {"agents.md": 300, "memory.md": 200}
_NEAR_CAP = 0.9
_MOST_SAVINGS = 5
_LEAST_SAVING = 100


def check(subject: Subject) -> Iterator[Diagnostic]:
    for prompt in subject.prompts:
        for file in (content for content in prompt.snapshot.contents if isinstance(content, File)):
            cap = file.slot.max_chars or prompt.snapshot.limits.file_chars
            if 0 < cap * _NEAR_CAP <= len(file.text) <= cap:
                message = f"{len(file.text):,} characters, close to the {cap:,} at which it is cut"
                yield diagnose("near-cap", file.name, message, "shorten it, or raise bootstrapMaxChars")
            most, lines = _MOST_LINES.get(file.name.casefold()), file.text.removesuffix("\n").count("\n") + 1
            if most and lines > most:
                message = f"{lines:,} lines, more than the advised {most}, and all are paid for on every turn"
                fix = "move detail into skills or into notes under memory/"
                yield diagnose("long-file", file.name, message, fix, most + 1)
    for row in savings(subject.prompts[0], estimate_tokens)[:_MOST_SAVINGS]:
        if row["tokens"] >= _LEAST_SAVING:
            message = f"about {row['tokens']:,} tokens of each request go to {row['what']}"
            yield diagnose("saving", row["file"], message, row["fix"], row["line"])
