"""Tells a command that plainly destroys something. It catches a slip, and is no guard against a trick."""

import re
from collections.abc import Sequence

_REST = r"[^;&|\n]{0,500}?"  # The same command's other arguments.
_HARMS = {
    "delete a tree or many files": rf"""rm\b{_REST}\s(?:-[a-z]*r[a-z]*\b|--recursive|\S*\*)
        | find\b{_REST}\s(?:-delete|-exec(?:dir)?\s+\S*rm\b) | xargs\b{_REST}\srm\b
        | rsync\b{_REST}\s--delete
        | shred\b
        | (?:rd|rmdir|del)\b{_REST}\s/s\b | remove-item\b{_REST}\s-recurse
        | crontab\s+-r\b""",
    "overwrite a disk": rf"""mkfs\b | wipefs\b | (?:[sc]?fdisk|parted|blkdiscard)\b
        | dd\b{_REST}\sof=/dev/(?!null)
        | >\s*/dev/(?:sd|hd|vd|nvme|disk|mmcblk) | format\s+[a-z]: | diskutil\s+erase""",
    "discard work in git": rf"""git\b{_REST}\s(?:push\b{_REST}\s(?:-f\b|--force|--delete|--mirror|\+\w)
        | reset\b{_REST}\s--hard | clean\b{_REST}\s-[a-z]*f | (?:checkout|restore)\s+(?:--\s+)?\.(?!\S))""",
    "change the rights of a whole tree": rf"ch(?:mod|own|grp)\b{_REST}\s(?:-(?-i:[a-z]*R)|--recursive)",
    "stop the machine": r"""(?:shutdown|reboot|poweroff|halt)(?![\w.-]) | kill\s+(?:-\w+\s+)+-1\b
        | :\(\)\s*\{""",
    "drop data": rf"""(?:drop\s+(?:table|database|schema)|truncate\s+table|dropdb|flushall)\b
        | terraform\s+destroy | (?:docker|podman)\s+(?:system|volume)\s+prune | kubectl\s+delete\b
        | s3\s+(?:rb\b|rm\b{_REST}--recursive)""",
    "run a script from the network": r"(?:curl|wget)\b[^;&\n]{0,500}?\|\s*(?:sudo\s+)?(?:ba|z|da)?sh\b",
}
_PATTERNS = {harm: re.compile(rf"(?ix)(?:(?<![\w.-])|(?=>))(?:{words})") for harm, words in _HARMS.items()}


def harm_of(argv: Sequence[str]) -> str | None:
    """What it may do, as in "overwrite a disk". A shell's script is read too."""
    text = " ".join(argv)
    return next((harm for harm, pattern in _PATTERNS.items() if pattern.search(text)), None)
