"""The tools for one session's memory. A docstring here is what the model is told."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Annotated

from pydantic import Field

from ..budget.limits import Budget
from ..errors import UsageError
from ..files.audience import LONG_TERM
from ..memory.entries import Entry
from ..memory.memory import REVIEW_CHARS, Memory
from ..memory.reviewing import Fullness, Review
from ..memory.store import SEARCH_CHARS
from ..search.results import Hits
from ..text.plain import clip
from .paging import PAGE_CHARS, Lines, Skip, Start, page, within
from .tool import Result

_MOST_LISTED = 100
_MOST_SHOWN = 10
_ENTRY_CHARS = 300

Text = Annotated[str, Field(max_length=PAGE_CHARS)]
Since = Annotated[str, Field(description="The first day, as YYYY-MM-DD")]
Until = Annotated[str, Field(description="The last day")]


@dataclass(frozen=True)
class MemoryTools:
    """`has_long_term` says whether the session sees MEMORY.md."""

    memory: Callable[[], Memory]
    has_long_term: bool
    budget: Budget

    def memory_search(
        self,
        query: Annotated[
            str, Field(description='Words that the note may hold, or a time such as "last week"')
        ],
        max_results: Annotated[int, Field(alias="maxResults", ge=1, le=50)] = 20,
        min_score: Annotated[
            float, Field(alias="minScore", ge=0, le=1, description="The best result scores 1")
        ] = 0,
        since: Since = "",
        until: Until = "",
    ) -> Result:
        """Search this conversation's memory files. Returns the best passages with their file and lines."""
        search = partial(self.memory().search, query, since=since or None, until=until or None)
        return within(self.budget, SEARCH_CHARS, lambda chars: _found(search(chars), max_results, min_score))

    def memory_get(
        self,
        path: Annotated[str, Field(description="As memory_search gives it")],
        start: Start = 1,
        lines: Lines = 200,
        skip: Skip = 0,
    ) -> Result:
        """Read lines of one memory file."""
        return page(self.budget, self.memory().get(path, start, lines), skip)

    def memory_list(self, since: Since = "", until: Until = "") -> Result:
        """List the memory files, the newest first."""
        notes = self.memory().notes(since or None, until or None)[::-1]
        dated, undated = (
            [each.path for each in notes if bool(each.day) is has_day] for has_day in (True, False)
        )

        def listed(most: int) -> Result:
            shown = {"dated": dated[:most], "undated": undated[:most]}
            return shown | (
                {"notListed": rest} if (rest := len(notes) - sum(map(len, shown.values()))) else {}
            )

        return within(self.budget, _MOST_LISTED, listed)

    def memory_append(
        self,
        text: Annotated[Text, Field(description="The entry, as Markdown that makes sense alone")],
        long_term: Annotated[
            bool, Field(alias="longTerm", description="Add to MEMORY.md; in the owner's session only")
        ] = False,
        heading: Annotated[str, Field(max_length=200, description="Its section of MEMORY.md")] = "",
    ) -> Result:
        """Add an entry to today's note, so that later conversations can find it."""
        memory = self.memory()
        close = memory.similar(text) if self.has_long_term else []
        written = memory.append(text, long_term=long_term, heading=heading)
        result: Result = {"path": written}
        if written.is_repeat:
            result["alreadyThere"] = True
        elif close:
            result["similar"] = _shown(close[0]) | {"advice": "if the new entry outdates this, replace it"}
        return result | self._fullness()

    def memory_replace(
        self,
        old: Annotated[Text, Field(description="Exactly as it stands in the file")],
        new: Annotated[Text, Field(description="Empty to remove it")],
        path: str = LONG_TERM,
        line: Annotated[int, Field(ge=0, description="Its line, if it occurs more than once")] = 0,
    ) -> Result:
        """Correct or remove one entry of a memory file."""
        edit = self.memory().replace(old, new, path, line=line or None)
        outcome = {"nowReads": clip(edit.new, _ENTRY_CHARS)} if edit.new else {"removed": True}
        return {"path": edit.path, "line": edit.line, **outcome, **self._fullness()}

    def memory_undo(
        self, back: Annotated[int, Field(ge=1, description="2 for the one before")] = 1
    ) -> Result:
        """Take back the last memory_replace."""
        if len(edits := self.memory().history()) < back:
            raise UsageError(f"there are only {len(edits)} replacements to undo")
        edit = self.memory().undo(edits[-back])
        return {"path": edit.path, "restored": clip(edit.old, _ENTRY_CHARS), **self._fullness()}

    def memory_review(
        self, done: Annotated[str, Field(description="The bookmark of the review that you finished")] = ""
    ) -> Result:
        """Get the notes that are not yet distilled into MEMORY.md, and what in it needs tidying."""
        memory = self.memory()
        if done:
            memory.mark_reviewed(done)
        return within(self.budget, REVIEW_CHARS, lambda chars: _reviewed(memory.review(chars), chars))

    def memory_archive(self) -> Result:
        """Move the oldest entries of a full MEMORY.md to an archive that memory_search still covers."""
        return {"moved": len(self.memory().archive()), **self._fullness()}

    def _fullness(self) -> Result:
        return _full(self.memory().fullness()) if self.has_long_term else {}


def _full(fullness: Fullness) -> Result:
    advice = "; merge or remove entries, or use memory_archive" if fullness.left_out else ""
    return {LONG_TERM: f"{fullness}{advice}"}


def _shown(entry: Entry) -> Result:
    under = {"under": clip(entry.heading, _ENTRY_CHARS)} if entry.heading else {}
    return {"path": entry.path, "line": entry.start_line, **under, "text": clip(entry.text, _ENTRY_CHARS)}


def _reviewed(review: Review, chars: int) -> Result:
    most = 1 + _MOST_SHOWN * chars // REVIEW_CHARS
    result: Result = {
        "notes": [
            {"path": each.path, "from": each.start_line, "text": clip(each.text, chars)}
            | ({"cut": "read the rest with memory_get"} if len(each.text) > chars else {})
            for each in review.notes
        ],
        "nearDuplicates": [list(map(_shown, pair)) for pair in review.duplicates[: most // 2]],
        "notInPrompt": list(map(_shown, review.fullness.left_out[:most])),
        "moreNotes": review.has_more,
    }
    if review.notes:
        result["bookmark"] = review.bookmark
        result["next"] = (
            "Add what will still matter with memory_append (longTerm), and correct what these notes outdate "
            "with memory_replace. Then call memory_review with the bookmark as done."
        )
    return {key: value for key, value in result.items() if value or key == "notes"} | _full(review.fullness)


def _found(hits: Hits, most: int, least_score: float) -> Result:
    results = [
        {
            "path": hit.path,
            "startLine": hit.start_line,
            "endLine": hit.end_line,
            "score": round(hit.score, 3),
            **({"under": hit.context} if hit.context else {}),
            "snippet": hit.text,
        }
        for hit in hits[:most]
        if hit.score >= least_score
    ]
    about = {
        "days": [_span(*each) for each in hits.days],
        "note": not hits.matched and "no note holds the query's other words; these are only from those days",
        "moreWithAHigherMaxResults": bool(hits.days) and len(hits) > most,
        "filesNotFullySearched": len(hits.diagnostics),
    }
    return {"results": results} | {key: value for key, value in about.items() if value}


def _span(first: date, last: date) -> str:
    if first == last:
        return str(first)
    return (
        f"until {last}"
        if first == date.min
        else f"since {first}"
        if last == date.max
        else f"{first} to {last}"
    )
