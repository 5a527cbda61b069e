"""What git would keep of a folder. It reads git's files itself, so it needs no git program."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ..files.audience import is_key_file
from ..files.decoding import MAX_MARKDOWN_BYTES
from ..files.reader import Reader
from ..text import paths
from .git_index import git_folders, tracked_names
from .inventory import is_fixture
from .starter import IGNORE_RULES


class Index(NamedTuple):
    names: set[str]
    fault: OSError | None = None


class Repository:
    """`top` is None outside git, where only the folder's own ignore files count."""

    def __init__(self, reader: Reader, folder: str) -> None:
        self._reader, self._folder = reader, folder
        self.top: str | None = folder
        while self.top and not reader.exists(paths.join(self.top, ".git")):
            self.top = None if paths.parent(self.top) == self.top else paths.parent(self.top)
        self._excludes = f"{git_folders(reader, self.top or folder)[1]}/info/exclude"

    def ignores(self, name: str) -> bool:
        """The nearest ignore file that speaks of the name decides."""
        path, top = paths.join(self._folder, name), self.top or self._folder
        sources, level = [], path
        while level != top:
            level = paths.parent(level)
            sources.append((level, paths.join(level, ".gitignore")))
        for level, file in [*sources, (top, self._excludes)]:
            with suppress(OSError, ValueError):
                spec = self._reader.load(file, MAX_MARKDOWN_BYTES, _rules)
                if (verdict := spec.check_file(paths.relative(path, level) or "").include) is not None:
                    return verdict
        return False

    @cached_property
    def index(self) -> Index:
        try:
            return Index(tracked_names(self._reader, self.top) if self.top else set())
        except OSError as error:
            return Index(set(), error)

    def tracks(self, name: str) -> bool:
        return paths.relative(paths.join(self._folder, name), self.top or "") in self.index.names

    def missing_rules(self, files: list[str]) -> list[str]:
        """The rules for key files that are lacking, where there is any sign that they are needed."""
        if not (
            self.top
            or ".gitignore" in files
            or any(is_key_file(name) and not (is_fixture(name) or self.ignores(name)) for name in files)
        ):
            return []
        return [rule for rule in IGNORE_RULES if not self.ignores(rule.replace("*", "any"))]


def _rules(path: str, data: bytes) -> GitIgnoreSpec:
    # As git reads it, so a file saved as UTF-16 has no rules.
    return GitIgnoreSpec.from_lines(
        data.decode("utf-8-sig", "replace").splitlines() if b"\0" not in data else []
    )
