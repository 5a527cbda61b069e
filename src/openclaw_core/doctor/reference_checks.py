"""Instructions that send the model to a file that is not there."""

import re
from collections.abc import Iterator

from ..diagnostics import Diagnostic, diagnose
from ..files.audience import is_memory
from ..prompt.layout import DEFAULT_LAYOUT
from ..prompt.sections import File, Notes
from ..text import markdown, paths
from .subject import Subject

_REFERENCE = re.compile(
    r"(?a)(?<![\w/.~:@*<{$\\-])(?:(?<=\w )@)?(?:\./|workspace/)?(\w[\w./-]{0,200}\.md)(?![\w/*>}-]|\.\w)"
)
_SENTENCE_END = re.compile(r"[.!?] |[。！？]")
# Without a folder, a name may be of any project's file, unless the model is sent to it.
_SENDS = re.compile(r"(?i)\b(?:read|see|follow|load|check|consult|open|in)\b|\]\(|读|见|参考")
_PATTERN = re.compile(
    r"(?i)YYYY|XX|\.md/|\.\.|(?:^|[/_-])(?:name|slug|example|foo|file|topic|date)(?:[/._-])|(?:^|/)(?:skill|readme)\.md"
)
# After such a word, or in a sentence with a condition, a name does not say that the file is there now.
_MAKES = re.compile(
    r"(?i)\b(?:creat\w*|writ\w*|sav\w*|log|record\w*|append\w*|add|generat\w*|output\w*|delet\w*|e\.g"
    r"|such as|like|examples?)\b|创建|新建|写|保存|记录|生成|例如|比如"
)
_IF = re.compile(r"(?i)\b(?:if|optional\w*)\b|如果|若|可选")


def check(subject: Subject) -> Iterator[Diagnostic]:
    present: set[str] = set()
    for name in subject.files:  # A name may be meant from any folder.
        parts = name.casefold().split("/")
        present.update("/".join(parts[start:]) for start in range(len(parts)))
    files = {
        each for prompt in subject.prompts for each in prompt.snapshot.contents if isinstance(each, File)
    }
    for file in sorted((each for each in files if not isinstance(each, Notes)), key=lambda each: each.name):
        for number, name in _references(file.text):
            path = paths.join(subject.settings.root, name)
            if name.casefold() not in present and not subject.reader.exists(path):
                present.add(name.casefold())  # Once is enough.
                message = f"it points to {name}, which does not exist"
                yield diagnose("dead-reference", file.name, message, "create it, or drop the line", number)


def _references(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(markdown.lines(text), 1):
        if ".md" not in line.text or line.kind in ("fence", "comment", "inside", "closing"):
            continue
        for said in _SENTENCE_END.split(markdown.without_comments(line.text)):
            rest = _REFERENCE.sub("", said)
            for found in () if _IF.search(rest) else _REFERENCE.finditer(said):
                name, is_made = found[1], _MAKES.search(_REFERENCE.sub("", said[: found.start()][-200:]))
                # The standard files are all optional, and memory is made as it is needed.
                is_exempt = DEFAULT_LAYOUT.slot(name) or is_memory(name) or _PATTERN.search(name)
                if not (is_exempt or is_made) and ("/" in name or _SENDS.search(rest)):
                    yield number, name
