"""A token count for reports and context windows that have no tokenizer. No Budget relies on it."""

import re

# Tokens per match, fitted to cl100k_base. Accented letters weigh much because they stand for a
# language whose other words split more than English ones do.
_WEIGHTS = (
    (r"[A-Za-z]+", 0.9),
    (r"[A-Za-z]{7}", 0.36),
    (r"\d{1,3}", 2.6),
    (r"[!-/:-@\[-`{-~]+", 1.0),
    (r"\n\s*", 0.55),
    ("[\u00c0-\u024f]", 1.75),
    ("[\u0250-\u052f]", 0.5),
    ("[\u0530-\u1fff]", 1.0),
    ("[\u2000-\U0010ffff]", 1.08),
)


def estimate_tokens(text: str) -> int:
    return round(sum(weight * len(re.findall(pattern, text)) for pattern, weight in _WEIGHTS))
