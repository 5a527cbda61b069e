"""The one rule for reading a date from a note's file name, for loading and for ranking."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from ..files.audience import CHATS

_YEAR = r"((?:19|20)\d\d)"
_YEAR_FIRST = re.compile(rf"(?<!\d){_YEAR}(?:[-_. 年](\d\d?)[-_. 月](\d\d?)|(\d\d)(\d\d))(?!\d)")
_YEAR_LAST = re.compile(rf"(?<!\d)(\d\d?)[-_. ](\d\d?)[-_. ]{_YEAR}(?!\d)")


def readings(name: str) -> set[date] | None:
    """The dates that a name may mean: two for `01-02-2026`, none for `2026-13-40`, None if undated."""
    if match := _YEAR_FIRST.search(name):
        year, month, day = (int(part) for part in match.groups() if part)
        orders = [(month, day)]
    elif match := _YEAR_LAST.search(name):
        first, second, year = map(int, match.groups())
        orders = [(first, second), (second, first)]
    else:
        return None
    dates = set()
    for month, day in orders:
        with suppress(ValueError):
            dates.add(date(year, month, day))
    return dates


def perhaps_dated(names: Iterable[str], days: Iterable[date]) -> list[str]:
    """A quick sieve: every name that can be read as one of `days`, and few others."""
    spellings = [
        rf"{day.year}\D?0?{day.month}\D?0?{day.day}(?!\d)|{day.day}\D0?{day.month}\D{day.year}"
        rf"|{day.month}\D0?{day.day}\D{day.year}"
        for day in days
    ]
    return list(filter(re.compile("|".join(spellings)).search, names))


def note_date(name: str) -> date | None:
    """The date in a name, if it can be read in exactly one way."""
    dates = readings(name)
    return dates.pop() if dates and len(dates) == 1 else None


def within_folder(name: str) -> list[str]:
    """The parts of a note's path below the owner's folder, or below a chat's."""
    return name.split("/")[2 if name.casefold().startswith(CHATS) else 1 :]


def date_of(name: str) -> date | None:
    """The date of the note at a path, which may be spread over folders, as in `memory/2026/03/23.md`."""
    return note_date("-".join(within_folder(name)))
