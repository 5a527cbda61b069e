"""Tells whether the owner's memory could be taken for the prompt's own frame, or swallow it.

A guest's notes are always quoted. The owner's are sent as they are unless this says otherwise, since
a page or a mail that the agent read can put words in them too.
"""

import re

from ..text import markdown
from .turns.envelope import imitates

_OUR_TITLE = re.compile(
    r"(?i)\W*+(?:.*\.md|runtime|tools|skills|recalled notes|instructions for this chat"
    r"|heartbeat checklist|workspace updates)"
    r"(?: \(shortened.*)?\W*+"
)
_OUR_WORDS = re.compile(r"Left out for lack of room:|Could not be read:|</?available_skills>")
# The HTML blocks, other than comments, that a blank line does not end.
_RAW_HTML = re.compile(r"(?i)[ \t]*+<(?:(?:script|pre|style|textarea)(?![\w-])|\?|![\[a-z])")


def could_forge(text: str) -> bool:
    if _OUR_WORDS.search(text) or imitates(text) or text.rfind("<!--") > text.rfind("-->"):
        return True
    # A model may or may not take a rare line end, such as U+2028, for one.
    return any(map(_breaks_out, {text.removesuffix("\n"), "\n".join(text.splitlines())}))


def _breaks_out(text: str) -> bool:
    margin, above = None, ""  # What stands before the fence that is open, and the line above.
    for line in markdown.lines(text):
        if line.kind == "fence":
            margin = re.sub(r"[^>\t]", " ", line.text.partition(line.mark)[0])
        elif margin is not None:
            # A fence that leaves its margin is closed for some readers and open for others.
            rest = line.text.removeprefix(margin)
            if (line.text.strip() and not line.text.startswith(margin)) or (
                line.kind == "closing" and rest[0] not in "`~"
            ):
                return True
            margin = None if line.kind == "closing" else margin
        else:
            is_underline = line.kind != "blank" and not line.text.strip(" \t-")
            title = line.content if line.mark == "##" else above if is_underline else ""
            if (title and _OUR_TITLE.fullmatch(title)) or _RAW_HTML.match(line.text):
                return True
        above = line.text
    return margin is not None
