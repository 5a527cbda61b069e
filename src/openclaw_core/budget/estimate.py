"""A token count for when the model's own tokenizer is not at hand."""

import re

from ..files.cache import Cache

# Tokens per match, fitted to cl100k_base. Accented letters weigh much because they stand for a
# language whose other words split more than English ones do.
_ASCII_WEIGHTS = (
    (r"[A-Za-z]+", 0.9),
    (r"[A-Za-z]{7}", 0.36),
    (r"\d{1,3}", 2.6),
    (r"[!-/:-@\[-`{-~]+", 1.0),
    (r"\n\s*", 0.55),
)
_WEIGHTS = (
    *_ASCII_WEIGHTS,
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
    weights = _ASCII_WEIGHTS if text.isascii() else _WEIGHTS
    return round(sum(weight * len(re.findall(pattern, text)) for pattern, weight in weights))
