"""Lists a session's notes, and reads the dates by which a caller bounds them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from ..diagnostics import Diagnostic
from ..errors import UsageError, expect
from ..files.tree import FileTree
from ..search.results import Period
from .dates import date_of
from .notes import by_note
from .scope import memory_files


@dataclass(frozen=True, slots=True)
class Note:
    """A file of memory, by its `path` in the workspace, and the `day` in its name if there is one."""

    path: str
    day: date | None


def list_notes(tree: FileTree, within: Period | None) -> tuple[list[Note], list[Diagnostic]]:
    files, problems = memory_files(tree)
    notes = [Note(name, date_of(name)) for name in by_note(files)]
    if within:
        notes = [each for each in notes if each.day and within.first <= each.day <= within.last]
    return sorted(notes, key=lambda each: (each.day or date.max, each.path)), problems


def period_between(since: date | str | None, until: date | str | None, now: datetime) -> Period | None:
    if since is None and until is None:
        return None
    first = date.min if since is None else _days("since", since, now).first
    last = date.max if until is None else _days("until", until, now).last
    if first > last:
        raise UsageError(f"since ({first}) is after until ({last})")
    return Period(first, last)


def _days(name: str, given: date | str, now: datetime) -> Period:
    expect(name, given, date | str)
    if isinstance(given, str):
        with suppress(ValueError):
            given = datetime.fromisoformat(given)
    if isinstance(given, datetime):
        with suppress(OverflowError):
            given = given.astimezone(now.tzinfo) if given.tzinfo else given
        given = given.date()
    if isinstance(given, date):
        return Period(given, given)
    from ..search.times.periods import read_times

    reading = read_times(given, now.date())
    if len(reading.periods) != 1:
        raise UsageError(f'{name} must name one day or span, as "2026-03-23" or "last Friday" does')
    return reading.periods[0]
