"""What the days that a query names do to the scores of passages.

With a subject, they only multiply its scores, so a much better match from another day still comes
first. Without one, those days' passages are all that is returned, in an order that covers the span.
"""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from ..arrays import Mask, Scores
from ..corpus import Corpus
from ..folding import fold
from ..results import Period, Query, Ranking
from ..scoring import Sought, match, own_scores
from ..terms import Analyzer
from .asking import telling_words
from .periods import Reading, read_times
from .phrases import MONTHS

_IN_PERIOD = 0.6  # What a match gains for being from those days,
_NAMES_IT = 0.8  # and for naming them.
_UNMATCHED = 0.3  # Of the best score: what those days' other passages get.
_LATE_DAYS = 3  # What happened is often written down a little later.
_DORMANT = timedelta(120)
_SOON = timedelta(60)
_MOST_MENTIONS = 3
_GOLDEN = 0.618


class Timing(NamedTuple):
    """`subject` is the query without its time; blank if it asks for nothing else."""

    subject: str
    periods: tuple[Period, ...] = ()
    named: str = ""
    has_other_words: bool = False

    def applied_to(self, query: Query) -> Query:
        """The order that covers a span must not be upset by age or variety."""
        return query if self.subject else query._replace(ranking=Ranking(recency=0, diversity=0))


def timing_of(analyzer: Analyzer, corpus: Corpus, query: Query) -> Timing:
    dated = corpus.days[corpus.days < date.max.toordinal()]
    if not len(dated):
        return Timing(query.text)
    # In notes that ended long ago, "8 May" can only mean one of their own years.
    newest = date.fromordinal(int(dated[-1]))
    reading = read_times(query.text, query.today, newest if query.today - newest > _DORMANT else None)
    if reading.is_vague and telling_words(analyzer, reading.rest):
        reading = Reading((), query.text, "")
    periods, rest, named, _ = reading
    if not (periods := periods or ((query.within,) if query.within else ())):
        return Timing(rest)
    telling = telling_words(analyzer, rest)
    terms = {term: 1.0 for term, weight in analyzer.weighted(telling).items() if weight > 0.5}
    # Words that no note holds are another way of asking, unless an embedder can make sense of them.
    is_found = terms and (
        query.embedder or match(corpus, Sought(terms, analyzer.aliases(telling, corpus.languages))).evidence
    )
    return Timing(
        rest if is_found or (telling and not reading.periods) else "", periods, named, bool(telling)
    )


def in_periods(corpus: Corpus, periods: Iterable[Period], late_days: int = 0) -> Mask:
    """For each passage, whether its note is of those days."""
    found = np.zeros(len(corpus.days), np.bool_)
    for first, last in periods:
        end = min(last.toordinal() + late_days, date.max.toordinal() - 1)
        found |= (corpus.days >= first.toordinal()) & (corpus.days <= end)
    return found[corpus.document_of]


def weigh(analyzer: Analyzer, corpus: Corpus, scores: Scores, timing: Timing, query: Query) -> Scores:
    """`scores` are those of the subject."""
    if not timing.periods:
        return scores
    inside = in_periods(corpus, timing.periods)
    if not timing.subject:
        spread = _spread(corpus, inside)
        (first, last), today = timing.periods[0], query.today
        is_soon = today - first > timedelta(365) - _SOON and str(first.year) not in timing.named
        is_plan = is_soon or last >= today or not inside.any()
        spread[_mentions(analyzer, corpus, timing, query, is_plan)] = 1.1
        return spread
    if timing.periods == (query.within,):
        return scores
    naming = _naming(analyzer, corpus, timing)
    nearness = (inside + 0.0 + in_periods(corpus, timing.periods, _LATE_DAYS)) / 2
    scores = scores * (1 + _IN_PERIOD * nearness + _NAMES_IT * (naming / (naming.max() or 1)) ** 2)
    floor = _UNMATCHED * float(scores.max()) * _spread(corpus, inside)
    return np.asarray(np.maximum(scores, floor), np.float64)


def _spread(corpus: Corpus, inside: Mask) -> Scores:
    """Scores from 1 down to a half: one passage of each day, then a second of each, and so on.

    The days take turns in an order whose every beginning is spread over the span. An entry that
    recurs, but for its numbers, waits until the others of its day have been given.
    """
    chosen = np.flatnonzero(inside & ~corpus.headings)
    _, day = np.unique(corpus.days[corpus.document_of[chosen]], return_inverse=True)
    _, shape, times = np.unique(corpus.shapes[chosen], return_inverse=True, return_counts=True)
    by_day = np.lexsort((times[shape], day))
    chosen, day = chosen[by_day], day[by_day]
    turn = np.arange(len(chosen)) - day.searchsorted(day)
    scores = np.zeros(corpus.size)
    scores[chosen[np.lexsort((day * _GOLDEN % 1, turn))]] = np.linspace(1, 0.5, len(chosen))
    return scores


def _naming(analyzer: Analyzer, corpus: Corpus, timing: Timing) -> Scores:
    """How well each passage matches the time's own words, or another spelling of its day."""
    if not timing.named:
        return np.zeros(corpus.size)
    days = [first for first, last in timing.periods if first == last and re.search(r"\d", timing.named)]
    spellings = [f"{day.day} {MONTHS[day.month - 1].replace('|', ' ')} {day:%m-%d}" for day in days]
    terms = analyzer.query(" ".join([timing.named, *spellings]))
    return own_scores(corpus, Sought(dict.fromkeys(terms, 1.0)))


def _mentions(analyzer: Analyzer, corpus: Corpus, timing: Timing, query: Query, is_plan: bool) -> list[int]:
    """Passages from elsewhere that the query may be after: "Dentist on 20 June", or "May is my sister"."""

    def on_calendar(periods: Iterable[Period]) -> set[tuple[int, ...]]:
        return {(first.month, first.day, last.month, last.day) for first, last in periods}

    naming, found = _naming(analyzer, corpus, timing) * ~corpus.headings, []
    if not naming.any():
        return []
    is_undated = (corpus.days == date.max.toordinal())[corpus.document_of]
    words, phrase = analyzer.query(timing.named).keys(), fold(query.text).strip(" ?")
    for index in np.lexsort((-naming, ~(is_undated & (naming > 0))))[:30].tolist():
        text = corpus.passage(index).text
        reading = read_times(text, query.today)
        names_it = words <= analyzer.weighted(text).keys() or (
            reading.named and on_calendar(reading.periods) & on_calendar(timing.periods)
        )
        is_quoted = phrase != timing.named and phrase in fold(text)
        if naming[index] and (is_quoted or (names_it and (is_plan or is_undated[index]))):
            found.append(index)
    return found[:_MOST_MENTIONS]
