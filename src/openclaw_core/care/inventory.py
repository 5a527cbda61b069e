"""Lists a workspace's own files."""

from collections import deque

from .. import paths
from ..diagnostics import Diagnostic
from ..host.protocol import Host
from ..loaders.reader import unreadable
from ..loaders.walking import MAX_FOLDERS

_NOT_OURS = {".git", "node_modules", "__pycache__", ".venv", "venv"}


def list_files(host: Host, root: str) -> tuple[list[str], list[Diagnostic]]:
    """Relative names of regular files. Links, and checkouts of other projects, are not entered."""
    files, problems = [], []
    waiting, entered = deque([""]), 0
    while waiting and entered < MAX_FOLDERS:
        folder, entered = waiting.popleft(), entered + 1
        try:
            entries = host.entries(paths.join(root, folder))
        except OSError as error:
            problems.append(unreadable(paths.join(root, folder), error))
            continue
        if ".git" in entries and folder and not folder.startswith(("skills/", "memory")):
            continue
        for name, kind in sorted(entries.items()):
            if kind == "file":
                files.append(paths.join(folder, name))
            elif kind == "folder" and name not in _NOT_OURS:
                waiting.append(paths.join(folder, name))
    if waiting:
        message = f"only its first {MAX_FOLDERS:,} folders were checked"
        problems.append(
            Diagnostic("too-many-folders", "warning", message, root, None, "keep other projects elsewhere")
        )
    return files, problems
