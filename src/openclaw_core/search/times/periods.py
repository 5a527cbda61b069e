"""Joins the pieces of a time expression, and finds their days on the calendar.

Pieces that stand together make one expression, in any order. So "Friday of last week" and 上周五,
or "8 de maio" and "May 8th", need no rules of their own.
"""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from ..folding import fold
from ..languages import language_of
from ..results import Period
from .phrases import Fields, Piece, pieces

MAX_CHARS = 1_000  # A longer text is a document, and the dates in it are not what it asks about.

SIMPLIFIED = str.maketrans(
    "個禮這週號後過兩幾來間從現們麼嗎發說記錄筆總結顧討論幫給幹裡談",
    "个礼这周号后过两几来间从现们么吗发说记录笔总结顾讨论帮给干里谈",
)

_FILL = r"(?:[\s,/()的]|\b(?:the|of|in|on|de|d[oa]s?|n[oa]|em|[oa]|dias?|mes|month|ano)\b|[年月周])*"
_BESIDE = re.compile(rf"(?!\s+a\s){_FILL}|-")
_UNTIL = re.compile(rf"{_FILL}(?:to|through|thru|until|till|ate|ao?|[-—~到至]){_FILL}")
_AND = re.compile(rf"{_FILL}(?:and|e|[和与跟、]){_FILL}")
_BETWEEN = re.compile(rf"\b(?:between|entre)\b{_FILL}$")
_SINCE = re.compile(rf"(?:\b(?:since|desde|a partir d[eoa])\b|自从?){_FILL}$")
_ONWARD = re.compile(
    r"\s*(?:以来|至今|到现在|[以之]后|起|开始|onwards?|(?:until|till|to) now|ate agora|p(?:a)?ra ca)"
)
_AFTER = re.compile(rf"\b(?:after|depois d[eoa]|apos)\b{_FILL}$")
_BEFORE = re.compile(rf"\b(?:before|antes d[eoa])\b{_FILL}$")
_WEEK_OF = re.compile(r"\b(?:week of|semana d[eo]) (?:the |dia )?$")
# What makes a time of a lone month, year or day.
_LEADS = {
    "month": r"\b(?:in|during|of|for|from|since|over|about|recap|em|de|durante|desde) $",
    "year": r"\b(?:in|during|of|since|throughout|em|de|durante|desde) $",
    "day": r"\b(?:(?:on|since|from) the|dia) $",
}


class Reading(NamedTuple):
    """The `periods` that a text names, the `rest` of it, and those of its time words that a note may hold.

    If it `is_vague`, as "recently" or "Christmas" is, it counts only in a query that has no subject.
    """

    periods: tuple[Period, ...]
    rest: str
    named: str
    is_vague: bool = False


def read_times(text: str, today: date, latest: date | None = None) -> Reading:
    """A date without a year is the last such by `latest`, which is today unless given."""
    if len(text) > MAX_CHARS:
        return Reading((), text, "")
    rest = fold(text)
    folded = rest.translate(SIMPLIFIED)
    orders = [True]
    if re.search(r"\d[-/.]\d", folded) and language_of(text) != "portuguese":
        orders = [False] if re.search("[\u4e00-\u9fff]", folded) else [False, True]
    every = [
        expression
        for day_first in orders
        for expression in _expressions(folded, pieces(folded, today, day_first), today, latest or today)
    ]
    found = [(group, period) for group, period in every if "vague" not in group.fields] or every
    for (start, end, *_), _ in found:
        rest = f"{rest[:start]}{' ' * (end - start)}{rest[end:]}"
    named = " ".join(folded[group.start : group.end] for group, _ in found if group.named)
    periods = tuple(dict.fromkeys(period for _, period in found))
    return Reading(periods, rest if found else text, named, any("vague" in each.fields for each, _ in found))


def _expressions(text: str, found: list[Piece], today: date, latest: date) -> Iterator[tuple[Piece, Period]]:
    groups = _grouped(text, found)
    while groups:
        group, period = groups.pop(0), None
        with suppress(ValueError, OverflowError, IndexError):  # Such as the 31st of June.
            if groups and (link := _link(text, group, groups[0])):
                other = groups[0]
                both = _merged(group, other)
                if _is_time(text, both):
                    period, second = _both_ends(group.fields, other.fields, today, latest)
                    group, groups = both, groups[1:]
                    if link == "and":
                        yield group, second
                    else:
                        period = Period(period.first, second.last)
            if period is None and _is_time(text, group):
                period = _opened(text, group, _period(group.fields, today, latest), today)
        if period and period.first <= period.last:
            yield group, period


def _grouped(text: str, found: list[Piece]) -> list[Piece]:
    groups: list[Piece] = []
    for piece in found:
        last = groups[-1] if groups else None
        is_beside = last and _BESIDE.fullmatch(text, last.end, piece.start)
        if last and is_beside and last.fields.keys().isdisjoint(piece.fields):
            groups[-1] = _merged(last, piece)
        else:
            groups.append(piece)
    return groups


def _merged(left: Piece, right: Piece) -> Piece:
    fields = left.fields | right.fields
    return Piece(left.start, right.end, fields, left.sure or right.sure, left.named or right.named)


def _is_time(text: str, group: Piece) -> bool:
    names, said = group.fields.keys(), text[group.start : group.end]
    if group.sure or ("month" in names and len(names) > 1) or names == {"year", "part"}:
        return True
    if names == {"day"} and said.endswith(("号", "日")):
        return not re.match(r"[线楼房机]", text[group.end :])
    if len(names) > 1 or "part" in names:
        return False
    is_all = said == text.strip(" ?.!") and "day" not in names
    return is_all or bool(re.search(_LEADS[min(names)], text[: group.start]))


def _link(text: str, left: Piece, right: Piece) -> str | None:
    if _UNTIL.fullmatch(text, left.end, right.start):
        return "until"
    if _AND.fullmatch(text, left.end, right.start):
        is_between = _BETWEEN.search(text, 0, left.start) or text.startswith("之间", right.end)
        return "until" if is_between else "and"
    return None


def _both_ends(left: Fields, right: Fields, today: date, latest: date) -> tuple[Period, Period]:
    """Each end takes from the other what it leaves unsaid, as in "3 to 8 May"."""
    first, second = (
        _period(_completed(own, other), today, latest) for own, other in ((left, right), (right, left))
    )
    if first.first <= second.last:
        return first, second
    if right.keys().isdisjoint(("year", "week", "span")):  # It is still running, or runs into a new year.
        reach = first.first + timedelta(6 if "weekday" in right else 27 if right.keys() == {"day"} else 364)
        return first, _period(right, reach, reach)
    return _period(left, second.last, second.last), second


def _completed(own: Fields, other: Fields) -> Fields:
    wider = {"day": ("month", "year"), "part": ("month", "year"), "month": ("year",), "weekday": ("week",)}
    if "year" in own:
        return own
    return {name: other[name] for each in own for name in wider.get(each, ()) if name in other} | own


def _opened(text: str, group: Piece, period: Period, today: date) -> Period:
    """With what "since", "before" and the like make of it."""
    if _SINCE.search(text, 0, group.start) or _ONWARD.match(text, group.end):
        return Period(period.first, today)
    if _AFTER.search(text, 0, group.start):
        return Period(period.last + timedelta(1), today)
    if _BEFORE.search(text, 0, group.start) or text.startswith(("之前", "以前"), group.end):
        return Period(date.min, period.first - timedelta(1))
    if _WEEK_OF.search(text, 0, group.start) or re.match("那一?周", text[group.end :]):
        monday = period.first - timedelta(period.first.weekday())
        return Period(monday, monday + timedelta(6))
    return period


def _period(fields: Fields, today: date, latest: date) -> Period:
    whole = _whole(fields, today, latest)
    if (part := fields.get("part")) is None:
        return whole
    days = range(whole.first.toordinal(), whole.last.toordinal() + 1)
    if not isinstance(part, slice):
        part = slice(int(part[0] * len(days)), round(part[1] * len(days)))
    first, last = date.fromordinal(days[part][0]), date.fromordinal(days[part][-1])
    return _in_week(fields, last) if "weekend" in fields else Period(first, last)


def _whole(fields: Fields, today: date, latest: date) -> Period:
    if "span" in fields:
        return Period(*fields["span"])
    if "week" in fields or ("weekday" in fields and fields.keys().isdisjoint(("day", "month"))):
        return _in_week(fields, today)
    if "year" in fields:
        return _in_year(fields, fields["year"])
    if "day" in fields and "month" not in fields:
        earlier = (today - timedelta(back) for back in range(62))
        day = [each for each in earlier if each.day == fields["day"]][0]  # noqa: RUF015
        return Period(day, day)
    for year in range(latest.year, latest.year - 9, -1):
        with suppress(ValueError):  # The 29th of February.
            period = _in_year(fields, year)
            if period.last < latest if "earlier" in fields else period.first <= latest:
                return period
    raise ValueError("no such day")


def _in_week(fields: Fields, today: date) -> Period:
    if "weekday" not in fields:
        return Period(fields["week"], fields["week"] + timedelta(6))
    if "week" in fields:
        day = fields["week"] + timedelta(fields["weekday"])
    else:
        day = today - timedelta((today.weekday() - fields["weekday"]) % 7)
    return Period(day, day + timedelta("weekend" in fields))


def _in_year(fields: Fields, year: int) -> Period:
    if "day" in fields and "month" in fields:
        day = date(year, fields["month"], fields["day"])
        return Period(day, day)
    first, last = fields.get("month", 1), fields.get("month", 12)
    if quarter := fields.get("quarter"):
        first, last = 3 * quarter - 2, 3 * quarter
    return Period(date(year, first, 1), date(year, last, monthrange(year, last)[1]))
