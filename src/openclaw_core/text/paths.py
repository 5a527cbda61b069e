"""Paths as every Host spells them: strings with forward slashes, on Windows too."""

import re
from itertools import accumulate

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]")


def is_absolute(path: str) -> bool:
    return _ABSOLUTE.match(path) is not None


def join(folder: str, name: str) -> str:
    return folder + name if folder.endswith("/") or not folder else f"{folder}/{name}"


def anchor(path: str, folder: str) -> str:
    """`path` if it is absolute, else the same path taken from `folder`."""
    return path if is_absolute(path) else join(folder, path)


def parent(path: str) -> str:
    head, slash, _ = path.rpartition("/")
    return head + slash if not head or head[1:] == ":" else head


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def lineage(path: str) -> list[str]:
    """Each folder on the way to `path`, from the top, and then `path` itself."""
    return list(accumulate(path.split("/"), "{}/{}".format))


def relative(path: str, folder: str) -> str | None:
    """The part of `path` below `folder`: "" for the folder itself, None if it lies elsewhere."""
    if path == folder:
        return ""
    prefix = join(folder, "")
    return path[len(prefix) :] if path.startswith(prefix) else None
