"""Keeps users' text from acting as anything but text in a prompt, a log or a terminal."""

import re

# C0 and C1 controls but for tab and newline, direction overrides, and lone surrogates.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with each control character spelled out, as in `\\x1b`."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def line_range(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def quoted(text: str) -> str:
    """Every line behind `>`, whatever character ends it, so that none can pass for the text around it."""
    return "\n".join(f"> {line}" if line else ">" for line in text.splitlines())


def one_line(text: str) -> str:
    """`text` on a single printable line."""
    if text.isprintable():
        return text
    return printable(" ".join(text.split()))


def clip(text: str, max_chars: int) -> str:
    """The start of `text`, ending in `…` if there was more; at a word if one is near, else at a cluster."""
    if len(text) <= max_chars:
        return text
    if max_chars < 1:
        return ""
    end = text.rfind(" ", max_chars * 4 // 5, max_chars)
    if end < 0:
        end = max_chars - 1
        if not text[:max_chars].isascii():
            import regex

            end = sum(map(len, regex.findall(r"\X", text[:max_chars])[:-1]))
    return text[:end].rstrip() + "…"
