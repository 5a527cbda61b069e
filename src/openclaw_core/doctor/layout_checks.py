"""Files that are in the wrong place, or under the wrong name, to do what their author meant."""

import re
from collections import Counter
from collections.abc import Iterator

from ..diagnostics import Diagnostic, diagnose
from ..files.audience import CHATS, NOTES, is_memory
from ..memory.dates import note_date, readings
from ..prompt.layout import DEFAULT_LAYOUT
from ..prompt.loading import name_clash
from ..prompt.onboarding import stale_bootstrap
from ..prompt.result import Prompt
from ..text import paths
from .subject import Subject

_ROOT_FILES = {slot.name.casefold() for slot in DEFAULT_LAYOUT.slots if slot.name.endswith(".md")}
_HAS_OWN_FILES = re.compile(
    rf"(?:skills|\.[^/]+|{CHATS})/|(?:.*/)?[^/]*(?:agent|template|example|sample|starter|archive|backup|workspace|persona|role)[^/]*/",
    re.IGNORECASE,
)
_SHORT_DATE = re.compile(r"\d\d?[-_.]\d\d?[-_.]\d\d?\.md|\d{3,5}-\d{1,3}-\d{1,3}\.md", re.IGNORECASE)


def check(subject: Subject) -> Iterator[Diagnostic]:
    files, prompt = subject.files, subject.prompts[0]
    yield from _misplaced(files, prompt)
    yield from filter(None, map(_note_name, files))
    names, folded = set(files), set(map(str.casefold, files))
    for name in files:
        folder, file = name.rpartition("/")[::2]
        if file.casefold().removesuffix(".txt") in {"skill.md", *_ROOT_FILES} - {file.casefold()}:
            is_wanted = file.casefold() == "skill.md.txt" or not folder
            if is_wanted and name[:-4].casefold() not in folded:
                message = "not loaded: an editor added .txt to its name"
                yield diagnose("misplaced-file", name, message, f"rename it to {file[:-4]}")
        if file != "SKILL.md" and file.casefold() == "skill.md" and f"{folder}/SKILL.md" in names:
            yield name_clash(name, "SKILL.md")
    if bootstrap := outlived_bootstrap(files, prompt):
        yield stale_bootstrap(bootstrap)


def outlived_bootstrap(files: list[str], prompt: Prompt) -> str | None:
    """The name of BOOTSTRAP.md, if it is here though the agent has a name or a note, or is set up."""
    is_in_use = (
        prompt.snapshot.identity.name
        or any(each.code == "stale-bootstrap" for each in prompt.diagnostics)
        or any(name.casefold().startswith(f"{NOTES}/") and note_date(name) for name in files)
    )
    names = (each.name for each in prompt.sections if each.status != "missing")
    return next((name for name in names if is_in_use and name.casefold() == "bootstrap.md"), None)


def _misplaced(files: list[str], prompt: Prompt) -> Iterator[Diagnostic]:
    loaded = {
        section.name.casefold()
        for section in prompt.sections
        if section.status not in ("missing", "withheld")
    }
    loaded |= {name.casefold() for name in files if "/" not in name}
    strays = [
        name
        for name in files
        if paths.basename(name).casefold() in _ROOT_FILES
        and name.casefold() not in loaded
        and not _HAS_OWN_FILES.match(name)
    ]
    in_folder = Counter(map(paths.parent, strays))
    of_name = Counter(paths.basename(name).casefold() for name in strays)
    for name in strays:
        file = paths.basename(name)
        # Beside a copy at the top, or with others like it, it is another agent's or a template. Moving it
        # could overwrite the real one, and a stray BOOTSTRAP.md would start onboarding again.
        is_alone = in_folder[name.rpartition("/")[0]] == of_name[file.casefold()] == 1
        if (
            is_alone
            and file.casefold() not in {*loaded, "bootstrap.md"}
            and not is_memory(paths.parent(name))
        ):
            message = f"not loaded: {file} counts only at the top of the workspace"
            yield diagnose("misplaced-file", name, message, "move it there, or name it as an extra file")


def _note_name(name: str) -> Diagnostic | None:
    folder, file = name.rpartition("/")[::2]
    if folder.casefold() not in ("", NOTES) or file.startswith("."):
        return None
    dates, day = readings(file), note_date(file)
    if not folder:
        if file != f"{day}.md":
            return None
        message, fix = "a daily note outside memory/ is neither loaded nor searched", f"move it into {NOTES}/"
    elif not file.casefold().endswith(".md"):
        if not (day and file.casefold().endswith((".txt", ".markdown"))):
            return None
        message, fix = "only .md files are loaded and searched", f"rename it to {day}.md"
    elif day:
        if str(day) in file:
            return None
        message = f"read here as {day}, but OpenClaw does not take it for a daily note"
        fix = f"start its name with {day}"
    elif dates is not None or _SHORT_DATE.fullmatch(file):
        message, fix = "its name is nearly a date, but not one clear date", "rename it to YYYY-MM-DD.md"
    else:
        return None
    return diagnose("note-name", name, message, fix)
