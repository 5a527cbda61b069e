"""The pieces of a time expression, each read on its own. The text is folded: lower case, no accents."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from functools import cache, partial
from typing import Any, NamedTuple

from .numerals import HAN_NUMBER, NUMBER, number

# What a piece says: a `year`, `month`, `week` (its Monday), `day` or `weekday`; a fixed `span`; or a
# `part` of the rest, as a share or a run of days. `weekend` adds Sunday, and `earlier` rules out the present.
# A `vague` piece is as likely to be the subject, or idle, as to name the days wanted.
Fields = dict[str, Any]

MONTHS = """january|jan|janeiro february|feb|fevereiro|fev march|mar|marco april|apr|abril|abr may|maio|mai
    june|jun|junho july|jul|julho august|aug|agosto september|sept?|setembro|set october|oct|outubro|out
    november|nov|novembro december|dec|dezembro|dez""".split()  # noqa: SIM905
_WEEKDAYS = """monday|segunda|2[.]?a.feira tuesday|tues|terca|3[.]?a.feira wednesday|quarta|4[.]?a.feira
    thursday|thurs|quinta|5[.]?a.feira friday|sexta|6[.]?a.feira saturday|sabado sunday|domingo""".split()  # noqa: SIM905
_UNITS = {
    "day": "days?|nights?|dias?|noites?|天|日",
    "weekend": "weekends?|fi(?:m|nal|ns).de.semana|周末",
    "week": "weeks?|semanas?|周|星期|礼拜",
    "fortnight": "fortnight|quinzena",
    "month": "months?|mes(?:es)?|月份?",
    "quarter": "quarters?|trimestres?|季度",
    "year": "years?|anos?|年",
}
_DAYS_BACK = {
    "大前天": 3,
    "(?:the )?(?:day|night) before (?:yesterday|last)|ante?ontem|antes de ontem|前天|前晚": 2,
    "yesterday|yday|last night|ontem|noite passada|昨[天日晚夜儿]": 1,
    "today|tonight|this (?:morning|afternoon|evening)|hoje|n?est[ae] (?:manha|tarde)|今[天日早晚儿]": 0,
}
_PARTS = {
    "first half|primeira (?:metade|quinzena)|primeiro semestre|[上前]半(?=[年个月周])": (0, 1 / 2),
    "second half|segunda (?:metade|quinzena)|segundo semestre|[下后]半(?=[年个月周])": (1 / 2, 1),
    "early|start|beginning|inicio|comeco|principio|上旬|初": (0, 1 / 3),
    "mid|middle|meados|meio|中旬": (1 / 3, 2 / 3),
    "late|end|fi(?:m|nal|ns|nais)|下旬|[底末]": (2 / 3, 1),
}
_DAYS_IN = {"day": 1, "weekend": 7, "week": 7, "fortnight": 14, "month": 30, "quarter": 91, "year": 365}
_RECENT, _RECENT_DAYS = "recently|lately|recentemente|ultimamente|最近|近期", 14
_WEEKEND = {"weekday": 5, "weekend": True}
_HOLIDAYS = {
    "new year'?s eve|vespera d[eo] ano novo|reveillon|跨年夜?": (12, 31),
    "new year'?s(?: day)?|ano novo|元旦": (1, 1),
    "christmas eve|vespera d[eo] natal|平安夜": (12, 24),
    "christmas(?: day)?|natal|圣诞节?": (12, 25),
    "valentine'?s day|情人节": (2, 14),
    "halloween|万圣节": (10, 31),
    "五一|劳动节": (5, 1),
    "儿童节": (6, 1),
    "国庆节?": (10, 1),
}

_MONTH = f"({'|'.join(MONTHS)})"
_WEEKDAY = f"({'|'.join(_WEEKDAYS)})(?:[ -]feira)?"
_UNIT = f"({'|'.join(_UNITS.values())})"
_YEAR = r"((?:19|20)\d\d)"
# No time is named without one of these. Most texts have none, and are spared the rules.
_CUE_WORDS = "|".join(
    [*MONTHS, *_WEEKDAYS, *_UNITS.values(), *_DAYS_BACK, *_HOLIDAYS, _RECENT, f"the {NUMBER}"]
)
_CUE = re.compile(rf"[\d〇\u4e00-\u9fff]|(?<![a-z])(?:{_CUE_WORDS})s?(?![a-z])")


class Piece(NamedTuple):
    """One that is not `sure`, such as "3" or "may", means a time only beside another.

    One that is `named` reads the same on any day, so a note may hold the same words.
    """

    start: int
    end: int
    fields: Fields
    sure: bool
    named: bool


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    read: Callable[..., Fields]
    sure: bool
    named: bool


def pieces(text: str, today: date, day_first: bool) -> list[Piece]:
    """In the order of the text. `day_first` says how to read `8/5`."""
    found: list[Piece] = []
    for rule in _rules() if _CUE.search(text) else ():
        for match in rule.pattern.finditer(text):
            fields = rule.read(today, *match.groups())
            if not day_first and fields.get("day", 13) <= 12 and rule.read is _numeric:
                fields |= {"day": fields["month"], "month": fields["day"]}
            found.append(Piece(*match.span(), fields, rule.sure, rule.named))
            text = f"{text[: match.start()]}{'_' * len(match[0])}{text[match.end() :]}"
    return sorted(found, key=lambda piece: piece.start)


def _index(choices: Iterable[str], word: str) -> int:
    return next(index for index, choice in enumerate(choices) if re.fullmatch(choice, word))


def _unit(word: str) -> str:
    return list(_UNITS)[_index(_UNITS.values(), word)]


def _back(today: date, count: int, word: str) -> Fields:
    """The calendar's day, week, month or year that lies `count` of them before today's."""
    unit = _unit(word)
    if unit == "year":
        return {"year": today.year - count}
    if unit in ("month", "quarter"):
        year, month = divmod(today.year * 12 + today.month - 1 - count * (3 if unit == "quarter" else 1), 12)
        return {"year": year, "month": month + 1} if unit == "month" else _quarter(month // 3 + 1, year=year)
    day = today - timedelta(count * _DAYS_IN[unit])
    if unit == "day":
        return {"year": day.year, "month": day.month, "day": day.day}
    if unit == "weekend" and not count:
        return _WEEKEND
    week = {"week": day - timedelta(day.weekday())}
    return week | _WEEKEND if unit == "weekend" else week


def _until_today(today: date, count: str | None, word: str) -> Fields:
    days = round((0.5 if count == "半" else number(count or "1")) * _DAYS_IN[_unit(word)])
    return {"span": (today - timedelta(max(0, days - 1)), today)}


def _same_day(today: date, count: str, word: str) -> Fields:
    """As in "a year ago today"."""
    fields = _back(today, number(count), word)
    same = {"weekday": today.weekday()} if "week" in fields else {"month": today.month, "day": today.day}
    return same | fields


def _weekday_back(today: date, count: int, word: str) -> Fields:
    weekday = _index(_WEEKDAYS, word)
    return {"weekday": weekday} | _back(today, count - (weekday < today.weekday()), "week")


def _quarter(count: int, **fields: int) -> Fields:
    return {"quarter": count, **fields}


def _run(which: str, count: str | None, word: str) -> Fields:
    """As in "the second week of" and "the last three days of"."""
    days = number(count or "1") * _DAYS_IN[_unit(word)]
    weekend = _WEEKEND if _unit(word) == "weekend" else {}
    if re.match("last|final|ultim|最后", which):
        return {"part": slice(-days, None)} | weekend
    skipped = (number(which) - 1) * days
    return {"part": slice(skipped, skipped + days)} | weekend


def _numeric(_: date, day: str, month: str, year: str | None = None) -> Fields:
    first, second = (int(day), int(month)) if int(month) <= 12 else (int(month), int(day))
    return {"day": first, "month": second} | ({"year": int(year) + 2000 * (len(year) == 2)} if year else {})


def _steps(word: str) -> int:
    """How far back "last", "retrasada" or "上上" goes."""
    if re.search("before last|retrasad|^前$", word):
        return 2
    return word.count("上") or int(bool(re.search("last|previous|pass[ao]|anterior|去", word)))


def _rule(pattern: str, read: Callable[..., Fields], *, sure: bool = True, named: bool = False) -> _Rule:
    # Chinese has no spaces, so only a Latin letter or a digit must not run on into another.
    edge = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return _Rule(re.compile(f"{edge}(?:{pattern}){edge}"), read, sure, named)


def _fixed(**fields: object) -> Callable[..., Fields]:
    return lambda _: fields


def _exact_days() -> Iterator[_Rule]:
    yield _rule(
        rf"{_YEAR}[-/.](\d\d?)[-/.](\d\d?)",
        lambda _, year, month, day: {"year": int(year), "month": int(month), "day": int(day)},
        named=True,
    )
    yield _rule(r"(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)", _numeric, named=True)
    yield _rule(r"(?<!/)(\d\d?)/(\d\d?)(?:/(\d\d))?(?!/)", _numeric, named=True)
    yield _rule(
        rf"{_YEAR}[-/](\d\d?)", lambda _, year, month: {"year": int(year), "month": int(month)}, named=True
    )
    yield _rule(rf"({NUMBER}) {_UNIT} ago (?:today|to the day)", _same_day)
    yield _rule(
        rf"(?:exactly|faz hoje|(?:ha |faz )?exatamente) ({NUMBER}) {_UNIT}(?: ago| atras)?", _same_day
    )
    yield _rule(rf"({HAN_NUMBER})个?{_UNIT}前的今天", _same_day)
    yield _rule(
        rf"(?:this day|this time|today) last {_UNIT}|[去上]个?{_UNIT}的?今天",
        lambda today, *words: _same_day(today, "1", words[0] or words[1]),
    )
    for words, count in _DAYS_BACK.items():
        yield _rule(words, partial(_back, count=count, word="day"))


def _counted_parts() -> Iterator[_Rule]:
    some_days = f"({_UNITS['weekend']}|weeks?|days?|semanas?|dias?)"
    of_span = rf"(?= (?:of|in|de|d[oa]|dest[ae]) (?:last |this |the |mes|ano|\d|{'|'.join(MONTHS)}))"
    yield _rule(
        rf"({NUMBER}) (ultim|primeir)[oa]s {some_days}{of_span}",
        lambda _, count, which, word: _run(which + "o", count, word),
        sure=False,
    )
    yield _rule(
        rf"(last|final|ultim[oa]s?|first|second|third|fourth|primeir[oa]s?|segunda|terceira|quarta)"
        rf"(?: ({NUMBER}))? {some_days}{of_span}",
        lambda _, *words: _run(re.sub("(?<=primeir.)s", "", words[0]), *words[1:]),
        sure=False,
    )
    yield _rule(rf"第({HAN_NUMBER})()个?(周末|周|星期)", lambda _, *words: _run(*words), sure=False)
    yield _rule(rf"(最后)({HAN_NUMBER})个?(周末|周|星期|天)", lambda _, *words: _run(*words), sure=False)
    yield _rule(
        rf"q([1-4])|({NUMBER}) (?:quarter|trimestre)(?!s| ago)|第?([一二三四1-4])季度",
        lambda _, *counts: _quarter(number(next(filter(None, counts)))),
        named=True,
    )


def _looking_back() -> Iterator[_Rule]:
    def ago(today: date, count: str, word: str) -> Fields:
        return _back(today, number(count), word)

    yield _rule(rf"(?:ha|faz) (?:uns |umas )?({NUMBER}) {_UNIT}(?: atras)?", ago)
    yield _rule(rf"({NUMBER}) {_UNIT} (?:ago|back|atras)", ago)
    yield _rule(
        rf"({NUMBER}) {_WEEKDAY}s ago", lambda today, count, word: _weekday_back(today, number(count), word)
    )
    yield _rule(rf"({HAN_NUMBER})个?{_UNIT}[之以]?前", ago)
    yield _rule(rf"(?:last|past|previous|ultim[oa]s) ({NUMBER}) {_UNIT}", _until_today)
    yield _rule(rf"(?:past|the last|ultim[oa]s?)() (?!weekend|fi){_UNIT}", _until_today)
    yield _rule(rf"(?:最近|过去的?|近|这|前)这?({HAN_NUMBER}|半)个?{_UNIT}", _until_today)
    yield _rule(
        r"(?:last|past) (\d\d) hours|ultimas (\d\d) horas|(?:过去|最近)(\d\d)个?小时",
        lambda today, *hours: _until_today(today, str(int(max(filter(None, hours))) // 24 + 1), "day"),
    )
    yield _rule(
        _RECENT,
        lambda today: _until_today(today, str(_RECENT_DAYS), "day") | {"vague": True},
    )
    for words, (in_month, on_day) in _HOLIDAYS.items():
        yield _rule(words, _fixed(month=in_month, day=on_day, vague=True))
    yield _rule(rf"{_UNIT}[ -]to[ -]date", lambda today, word: _back(today, 0, word))


def _parts() -> Iterator[_Rule]:
    def part_of_present(today: date, *words: str | None, share: tuple[float, float]) -> Fields:
        return _back(today, 0, next(filter(None, words))) | {"part": share}

    for words, share in _PARTS.items():
        yield _rule(
            rf"(?:{words}) (?:of the|in the|d[oa]) {_UNIT}(?! (?:of|de|before|passad|retrasad|anterior))"
            rf"|(?<![\d一二三四五六七八九十个上本今去前大])([月年])(?:{words})",
            partial(part_of_present, share=share),
        )
        yield _rule(f"(?:{words})(?!.de.semana)(?<!周末)", _fixed(part=share), sure=False)


def _weeks() -> Iterator[_Rule]:
    before, after = (
        r"(last|previous|this past|this|past|ultim[oa]|passad[oa]|[nd]?es[ts][ea])",
        (r"(before last|passad[oa]|retrasad[oa]|anterior|que passou)"),
    )

    def calendar(today: date, which: str, word: str) -> Fields:
        is_latest = _unit(word) == "weekend" and re.search("past|ultim", which)
        return _back(today, 1 if is_latest else _steps(which), word)

    yield _rule(rf"{_UNIT} {after}", lambda today, word, which: calendar(today, which, word))
    yield _rule(rf"{before} (?:calendar )?(?!day|dia|night|noite){_UNIT}", calendar)
    yield _rule(
        r"(?:这个?(?=周末))?(?:(上+|这|本)个?)?(?:周|星期|礼拜)([一二三四五六日天末1-7])(?![天周个])",
        lambda today, which, day: (
            (_back(today, _steps(which), "周") if which else {})
            | {"weekday": 6 if day in "日天" else 5 if day == "末" else number(day) - 1}
            | ({"weekend": True} if day == "末" else {})
        ),
    )
    yield _rule(r"(上+|这|本)一?个?(周|星期|礼拜|月|季度)", calendar)
    yield _rule(r"(今|去|前)(年)", calendar)
    yield _rule(_UNITS["weekend"], _fixed(**_WEEKEND))

    def weekday(today: date, word: str, which: str | None) -> Fields:
        if which and not re.fullmatch("this|.?es..", which):
            return _weekday_back(today, max(1, _steps(which)), word)
        return {"weekday": _index(_WEEKDAYS, word)} | (_back(today, 0, "week") if which else {})

    yield _rule(rf"{_WEEKDAY} {after}", weekday)
    yield _rule(
        rf"(this|[nd]?es[ts][ea]) {_WEEKDAY}",
        lambda today, which, word: weekday(today, word, which),
        named=True,
    )
    yield _rule(rf"{before} {_WEEKDAY}", lambda today, which, word: weekday(today, word, which))
    yield _rule(rf"{_WEEKDAY}(?![.@]\w)", partial(weekday, which=None), named=True)


def _single_words() -> Iterator[_Rule]:
    def month(_: date, word: str, **more: bool) -> Fields:
        return {"month": _index(MONTHS, word) + 1, **more}

    yield _rule(rf"last {_MONTH}", partial(month, earlier=True))
    yield _rule(rf"{_MONTH} passado", partial(month, earlier=True))
    yield _rule(rf"{_MONTH}\.?", month, sure=False, named=True)
    yield _rule(
        r"(\d{4}|[〇零一二三四五六七八九]{4}) ?年", lambda _, year: {"year": number(year)}, named=True
    )
    yield _rule(rf"({HAN_NUMBER}) ?月份?(?!天)", lambda _, count: {"month": number(count)}, named=True)
    yield _rule(rf"({HAN_NUMBER}) ?[日号]", lambda _, count: {"day": number(count)}, sure=False, named=True)
    yield _rule(r"['’](\d\d)", lambda _, year: {"year": 2000 + int(year)}, sure=False)
    yield _rule(_YEAR, lambda _, year: {"year": int(year)}, sure=False, named=True)
    yield _rule(
        rf"(?<![:.])(?!an? |few|couple|algum|algun|uma? )({NUMBER}|{HAN_NUMBER})(?![:.]\d)",
        lambda _, count: {"day": number(count)},
        sure=False,
        named=True,
    )


@cache
def _rules() -> list[_Rule]:
    """The longer and surer phrases come first, since each takes its words away from the rest."""
    return [*_exact_days(), *_counted_parts(), *_looking_back(), *_parts(), *_weeks(), *_single_words()]
