"""The findings that a workspace has chosen not to hear of again."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from ..diagnostics import SEVERITIES, Diagnostic, diagnose
from ..files.decoding import MAX_MARKDOWN_BYTES, decode, unreadable
from ..files.reader import Reader
from ..text import paths

FILE = ".doctorignore"


def read_silences(reader: Reader, root: str) -> tuple[Callable[[Diagnostic], bool], list[Diagnostic]]:
    """Whether a finding is silenced, and what is wrong with the file. A line is a code, and any glob."""
    path, rules = paths.join(root, FILE), list[tuple[str, str]]()
    try:
        text, found = reader.load(path, MAX_MARKDOWN_BYTES, decode)
    except FileNotFoundError:
        text, found = "", ()
    except OSError as error:
        text, found = "", (unreadable(path, error),)
    problems = list(found)
    for number, line in enumerate(text.casefold().split("\n"), 1):
        if words := f" {line}".partition(" #")[0].split(maxsplit=1):
            code, pattern = words[0].strip("[]:"), "".join(words[1:]).strip().replace("\\", "/")
            rules.append((code, pattern.removeprefix("./") or "*"))
            if code not in SEVERITIES:
                fix = "start the line with a code that the doctor shows in brackets"
                problems.append(diagnose("never-matches", path, "this line silences nothing", fix, number))

    def is_silenced(finding: Diagnostic) -> bool:
        name = (paths.relative(finding.path or "", root) or finding.path or "").casefold()
        names = (name, f"{name}:{finding.line}")
        return any(
            code == finding.code and (fnmatchcase(each, pattern) or each.startswith(paths.join(pattern, "")))
            for code, pattern in rules
            for each in names
        )

    return is_silenced, problems
