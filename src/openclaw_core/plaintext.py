"""Keeps users' text from acting as anything but text in a heading, a log or a terminal."""

import re

# C0 and C1 controls but for tab and newline, direction overrides, and lone surrogates.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with each control character spelled out, as in `\\x1b`."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """`text` on a single printable line."""
    if text.isprintable():
        return text
    return printable(" ".join(text.split()))
