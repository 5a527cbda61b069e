"""A token count for when the model's own tokenizer is not at hand."""

import re
import string

from ..files.cache import Cache


def _only(characters: str) -> bytes:
    """A table that turns these into `x`, and every other byte into a space."""
    return bytes(ord("x" if chr(code) in characters else " ") for code in range(256))


_LETTERS, _DIGITS, _MARKS = map(_only, (string.ascii_letters, string.digits, string.punctuation))
# Accented letters weigh much because they stand for a language whose other words split more than
# English ones do.
_OTHER_WEIGHTS = (
    (r"[^\D0-9]{1,3}", 2.6),
    ("[\u00c0-\u024f]", 1.75),
    ("[\u0250-\u052f]", 0.5),
    ("[\u0530-\u1fff]", 1.0),
    ("[\u2000-\U0010ffff]", 1.08),
)

# A chat's prompt and history are counted again for each message. Keyed by hash, this keeps no text alive.
_counts: Cache[int] = Cache(65_536)


def estimate_tokens(text: str) -> int:
    return _counts.remember((hash(text), len(text)), 0, lambda: _estimate(text))


def _estimate(text: str) -> int:
    """The weights are tokens for each occurrence, fitted to cl100k_base."""
    data = b" " + text.encode(errors="surrogatepass")
    letters, digits, marks = map(data.translate, (_LETTERS, _DIGITS, _MARKS))
    return round(
        0.9 * letters.count(b" x")
        + 0.36 * letters.count(b"xxxxxxx")
        + 2.6 * digits.replace(b" x", b" xxx").count(b"xxx")  # Each three, or the fewer that are left.
        + 1.0 * marks.count(b" x")
        + 0.55 * len(re.findall(r"\n\s*", text))
        + sum(weight * len(re.findall(each, text)) for each, weight in _OTHER_WEIGHTS if not text.isascii())
    )
