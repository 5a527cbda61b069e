"""The two workspace files that are read as data too: IDENTITY.md and HEARTBEAT.md."""

import re
from dataclasses import dataclass

_FIELD = re.compile(
    r"^[-+*_`> \t]*+(name|emoji|vibe|creature|theme|avatar)[*_` \t]*+[:：]"
    r"[*_` \t]*+(?:\n[ \t]++(?![-+*] ))?(.*)",  # The value may stand indented on the next line.
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"\(.*\)|（.*）|\[[^\]]*\]|\{\{.*\}\}|<.*>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NO_TASK = re.compile(
    r"""\#++(?:\s.*)?                              # a heading
      | (?:[-*+]|\d++[.)])?\s*+(?:\[[ xX]?\])?     # nothing, an empty bullet or an empty checkbox
      | (?:```|~~~)[`~]*+[\w-]*+ | [-*_=]{3,}+     # a fence or a rule
      | (?:[-*+]\s++)?(?:\[[^\]]*+\]\((?:/|https://docs\.)[^)]*+\)|<?https://docs\.\S++)  # a link to docs
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Identity:
    """Who the agent is. A field that is absent, empty or still a placeholder is None."""

    name: str | None = None
    emoji: str | None = None
    vibe: str | None = None
    creature: str | None = None
    theme: str | None = None
    avatar: str | None = None


def read_identity(text: str) -> Identity:
    values = [
        (label.casefold(), value.strip("*_` \t"))
        for label, value in _FIELD.findall(_COMMENT.sub("", text).replace("\xa0", " "))
    ]
    return Identity(
        **{
            label: value
            for label, value in values
            if value and label.isascii() and not _PLACEHOLDER.fullmatch(value)
        }
    )


def has_tasks(text: str) -> bool:
    return not all(_NO_TASK.fullmatch(line.strip()) for line in _COMMENT.sub("", text).split("\n"))
