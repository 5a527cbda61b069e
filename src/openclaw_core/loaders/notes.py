"""Finds the daily notes of today and yesterday."""

from datetime import date, timedelta

from ..audience import NOTES, Audience
from ..diagnostics import Diagnostic
from ..note_dates import readings
from .reader import unreadable
from .territory import Place, Territory
from .walking import Matches


def note_folder(territory: Territory, folder: str) -> Place:
    """Where the notes of `memory` or of one chat are, or would be."""
    existing = territory.spellings(NOTES) if folder == NOTES else []
    return existing[0] if existing else territory.at(folder)


def recent_notes(territory: Territory, audience: Audience, folder: Place, today: date) -> Matches:
    """Yesterday's notes, then today's; each day's plain note first, and its others by name."""
    matches = Matches()
    path = territory.path(folder)
    if not territory.visible(folder, audience):
        message = "it leads to memory that is not this session's"
        matches.diagnostics.append(
            Diagnostic("link-refused", "error", message, path, None, "remove the link")
        )
        return matches
    if refusal := territory.refusal(path, folder.real):
        matches.diagnostics.append(refusal)
        return matches
    try:
        entries = territory.entries(folder)
    except FileNotFoundError:
        return matches
    except OSError as error:
        matches.diagnostics.append(unreadable(path, error))
        return matches

    days = {today - timedelta(1), today}
    this_year, last_year = str(max(days).year), str(min(days).year)
    day_numbers = [str(day.day) for day in days]
    dated = []
    for name in entries:
        # Reading a date is the slow part, and nearly every name fails these cheaper tests.
        if (this_year not in name and last_year not in name) or name[0] == "." or name[-3:].lower() != ".md":
            continue
        if not (day_numbers[0] in name or day_numbers[1] in name) or days.isdisjoint(
            dates := readings(name) or ()
        ):
            continue
        if len(dates) == 1:
            day = min(dates)
            dated.append((day, name != f"{day}.md", name))
        else:
            message = f"not loaded: its name could mean {' or '.join(map(str, sorted(dates)))}"
            fix = "rename it to YYYY-MM-DD.md"
            matches.diagnostics.append(
                Diagnostic("note-name", "warning", message, f"{path}/{name}", None, fix)
            )
    matches.diagnostics.sort(key=str)
    matches.files = [territory.child(folder, name, entries[name]) for _, _, name in sorted(dated)]
    return matches
