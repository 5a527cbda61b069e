"""The quick rewrite to JSON must agree with the json5 package."""

import json5
from hypothesis import example, given, settings
from hypothesis import strategies as st

from openclaw_core.text import relaxed_json

PIECES = [
    *"{}[],,:: \n",
    "a",
    "1",
    "-",
    ".",
    "e",
    "'b'",
    '"c"',
    "'",
    '"',
    "\\",
    "//",
    "/*",
    "*/",
    "/",
    "true",
    "é",
    "²",
]
OPENINGS = ["", "[", "{a:", "[1", "{a:1"]


def outcome(loads, text):
    try:
        return repr(loads(text))
    except ValueError:
        return None


@settings(max_examples=max(2_000, settings().max_examples))
@given(
    st.sampled_from(OPENINGS), st.lists(st.sampled_from(PIECES), max_size=6), st.sampled_from(["", "]", "}"])
)
@example("[", [","], "]")
@example("{", ["/**/", ","], "}")
@example("{a:1}", ["/* open"], "")
@example("{a:1}", ["/*/"], "")
def test_both_read_the_same_or_both_refuse(opening, pieces, end):
    text = "".join([opening, *pieces, end])
    assert outcome(relaxed_json.loads, text) == outcome(json5.loads, text)
