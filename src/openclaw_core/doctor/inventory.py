"""Lists a workspace's own files."""

import re
from dataclasses import replace

from ..diagnostics import Diagnostic
from ..files.places import top_place
from ..files.reader import Reader
from ..files.walk import Walk
from ..host.base import Host
from ..text import paths

_NOT_OURS = {
    ".git", ".tox", ".venv", "__pycache__", "bower_components", "dist-packages", "node_modules",
    "site-packages", "venv",
}  # fmt: skip
_FIXTURE = re.compile(
    r"(?i)(?:^|/)(?:(?:_*tests?_*|_*fixtures?_*|test_?data|spec)/|test_[^/]*\.py$)|[._](?:test|spec)\.\w+$"
)


def is_fixture(name: str) -> bool:
    """Whether it belongs to a program's tests, whose keys are made up. What a model may read never does."""
    within_skill = re.sub(r"^skills/[^/]+/", "", name)
    return bool(_FIXTURE.search(within_skill)) and not name.lower().endswith(".md")


def list_files(host: Host, root: str) -> tuple[list[str], list[Diagnostic]]:
    """Relative names of regular files. Links, packages and checkouts of other projects are not entered."""
    reader = Reader(host)
    files, walk = [], Walk(top_place(reader, root), lambda folder: host.entries(folder.path))
    for folder, entries in walk:
        is_checkout = ".git" in entries and not folder.name.startswith(("skills/", "memory"))
        if folder.name and (is_checkout or "pyvenv.cfg" in entries):
            continue
        for name, kind in sorted(entries.items()):
            if kind == "file":
                files.append(paths.join(folder.name, name))
            elif kind == "folder" and name not in _NOT_OURS:
                walk.enter(folder.child(reader, name, kind))
    # That the doctor saw only part of a workspace does the agent no harm.
    return files, [
        replace(each, severity="warning") if each.code == "too-many-folders" else each
        for each in walk.problems
    ]
