"""Brings what was changed in a copy back to the workspace.

A copy tells neither what was moved nor what was a link. Where that leaves a doubt, the old file stays.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress

from ..errors import AccessDenied, UsageError
from ..files.places import Place
from ..files.tree import FileTree
from ..memory.writing import Writer
from ..text import paths
from .file_steps import explained, store

Copy = Mapping[str, bytes]

_COPY_REFUSED = "it was not changed, as its old content went to a name that was refused"
_PERHAPS_MOVED = "it was not deleted, as it may have been moved to a name that was refused"


class WriteBack:
    """For one pair of copies. `writer_at` raises AccessDenied for a name that may not be written."""

    def __init__(
        self, before: Copy, after: Copy, tree: FileTree, writer_at: Callable[[str], tuple[Writer, Place]]
    ) -> None:
        self._before, self._after, self._tree, self._writer_at = dict(before), after, tree, writer_at
        self._refused: dict[str, str] = {}

    def run(self, lost: Mapping[str, str]) -> dict[str, str]:
        """Why any change was refused, by name, beginning with those that were `lost` on the way."""
        before, after = self._before, self._after
        self._refused.update(lost)
        self._rename_all()
        for name in sorted(after.keys() - before.keys()):
            self._change(name, None, after[name])
        self._overwrite(sorted(name for name in before if after.get(name, before[name]) != before[name]))
        deleted = sorted(before.keys() - after.keys() - lost.keys())
        if self._refused:
            return self._refused | dict.fromkeys(deleted, _PERHAPS_MOVED)
        self._delete(deleted)
        return self._refused

    def _rename_all(self) -> None:
        """So that a file keeps its permissions. What cannot be renamed is left as a write and a deletion."""
        before, after = self._before, self._after
        gone = {before[name]: name for name in sorted(before.keys() - after.keys())}
        for name in sorted(after.keys() - before.keys()):
            if (old_name := gone.pop(after[name], None)) and not self._is_linked(old_name):
                with suppress(AccessDenied, UsageError, PermissionError):
                    self._rename(old_name, name)

    def _rename(self, old_name: str, name: str) -> None:
        (_, source), (writer, target), data = self._target(old_name), self._target(name), self._after[name]
        with explained(target), writer.lock() or nullcontext():
            # Another chat's notes have a quota for each day, which only a write checks.
            if writer.is_owners and writer.host.read(source.real, len(data)) == data:
                writer.host.move(source.real, target.real)
                self._before[name] = self._before.pop(old_name)

    def _overwrite(self, names: Iterable[str]) -> None:
        before, after, refused = self._before, self._after, self._refused
        unsaved = {after[name] for name in refused if name in after} - {b""}
        overwritten: dict[bytes, list[str]] = {}
        for name in names:
            if before[name] in unsaved:
                refused[name] = _COPY_REFUSED
            elif target := self._link_target(name):
                refused[name] = f"it is a link to {target}; change that file, if it is the one meant"
            elif self._change(name, before[name], after[name]) and before[name]:
                overwritten.setdefault(before[name], []).append(name)
        # In a swap no order is safe, so a write is taken back if its counterpart was refused.
        homeless = [after[name] for name in refused if name in after]
        while homeless:
            for name in overwritten.pop(homeless.pop(), ()):
                if self._change(name, after[name], before[name]):
                    refused[name] = _COPY_REFUSED
                homeless.append(after[name])

    def _delete(self, names: list[str]) -> None:
        before, tree = self._before, self._tree
        contents = {before[name] for name in names}
        twins = (name for name in self._after if before.get(name) in contents)
        still_named = {tree.at(name).real for name in twins}
        # Links first, while they still lead somewhere.
        for name in sorted(names, key=self._is_linked, reverse=True):
            if self._is_linked(name.rpartition("/")[0]):
                self._refused[name] = "it was not deleted, as its folder is a link"
            elif paths.join(tree.top.real, name) in still_named:
                self._refused[name] = "it was not deleted, as a link still leads to it"
            else:
                self._change(name, before[name], None)

    def _change(self, name: str, old: bytes | None, new: bytes | None) -> bool:
        """Whether it was made. None stands for no file."""
        try:
            writer, place = self._target(name)
            if old is None and writer.tree.reader.exists(place.path):
                raise UsageError(f"the name is taken, by the file or folder {place.name}")
            with explained(place):
                store(writer, place, old, new)
        except PermissionError:
            self._refused[name] = "its permissions, or its folder's, do not allow the change"
        except (AccessDenied, UsageError) as error:
            self._refused[name] = str(error)
        return name not in self._refused

    def _target(self, name: str) -> tuple[Writer, Place]:
        if "\\" in name:  # It would be taken for a slash.
            raise UsageError("a name may have no backslash")
        return self._writer_at(name)

    def _is_linked(self, name: str) -> bool:
        """Whether it, or a folder above it, is a link."""
        return self._real_name(name) != name

    def _link_target(self, name: str) -> str | None:
        """Of a link to a file that the copy has under its own name too."""
        target = self._real_name(name)
        is_link = target != name and not self._is_linked(name.rpartition("/")[0])
        return target if is_link and target in self._before else None

    def _real_name(self, name: str) -> str | None:
        return paths.relative(self._tree.at(name).real, self._tree.top.real)
