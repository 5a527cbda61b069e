"""Quotes the remembered passages that the prompt does not already show."""

from collections.abc import Iterable

from ..plaintext import one_line
from .parts import Part
from .snapshot import Passage

RECALL_CHARS = 4_200


def quote(passages: Iterable[Passage], parts: list[Part], max_chars: int) -> str:
    """The best of `passages` that fit. Every line is quoted, so that a note cannot pose as a section."""
    shown = "\0".join(part.sent.text for part in parts if part.document.role == "file")
    quotations = []
    room = max_chars + 2
    for passage in passages:
        if passage.text in shown:
            continue
        lines = f"line {passage.start_line}"
        if passage.end_line > passage.start_line:
            lines = f"lines {passage.start_line}-{passage.end_line}"
        quotation = "\n> ".join([f"{one_line(passage.path)}, {lines}:", *passage.text.splitlines()])
        if len(quotation) + 2 <= room:
            quotations.append(quotation)
            room -= len(quotation) + 2
        elif room < 80:
            break
    return "\n\n".join(quotations)
