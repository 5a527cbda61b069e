import json
import re
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import virtual

import openclaw_core as oc
from openclaw_core.search.times import phrases
from openclaw_core.search.times.periods import read_times

NOW = datetime(2026, 6, 17, 12, tzinfo=UTC)  # A Wednesday.
DAYS = [NOW.date() - timedelta(back) for back in range(560)]
LINES = ["Talked about what we did at work", "今天和同事聊了工作的事情", "Falamos sobre o que fizemos ontem"]
NOTES = {
    f"memory/{day}.md": f"# {day}\n\n" + "".join(f"- {line} {day:%j}.\n" for line in LINES) for day in DAYS
}

# The first and last day, then how one might ask in English, Chinese and Portuguese.
QUESTIONS = """
06-16 06-16 | What did we do yesterday? | 昨天做了什么？ | O que fizemos ontem?
06-15 06-15 | the day before yesterday | 前天 | anteontem
06-14 06-14 | What happened three days ago? | 三天前发生了什么 | O que aconteceu há 3 dias?
06-12 06-12 | What did we talk about last Friday? | 上周五我们聊了什么 | Sobre o que falamos na sexta passada?
06-09 06-09 | Tuesday of last week | 上個禮拜二 | na terça-feira da semana passada
06-15 06-15 | What did I note on Monday? | 周一的笔记 | minhas notas de segunda
05-08 05-08 | May 8th | 5月8日 | 8 de maio
05-01 05-01 | the first of May, 2026 | 二〇二六年五月一号 | 1º de maio de 2026
05-28 05-28 | 5/28 | 2026/5/28 | 28/05/2026
05-21 05-21 | on the twenty-first | 上个月21号 | dia vinte e um do mês passado
06-08 06-14 | Summarise last week | 总结一下上周 | Resuma a semana passada
06-01 06-07 | two weeks ago | 上上周 | semana retrasada
06-13 06-14 | last weekend | 上周末 | no fim de semana passado
05-30 05-31 | the last weekend in May | 五月最后一个周末 | o último fim de semana de maio
06-11 06-17 | the past 7 days | 最近七天 | nos últimos sete dias
05-01 05-31 | What went on last month? | 上个月 | mês passado
03-01 03-31 | in March | 三月份 | em março
04-01 04-10 | early April | 四月上旬 | no início de abril
01-01 03-31 | Q1 | 第一季度 | primeiro trimestre
05-03 05-08 | May 3-8 | 5月3日到8日 | de 3 a 8 de maio
04-28 05-02 | between April 28 and May 2 | 4月28号至5月2号之间 | entre 28 de abril e 2 de maio
06-10 06-17 | since June 10 | 6月10日以来 | desde 10 de junho
2025-12-30 01-02 | Dec 30 to Jan 2 | 12月30日到1月2日 | 30 de dezembro a 2 de janeiro
2025-11-01 2025-11-30 | last November | 去年11月 | novembro do ano passado
2025-06-17 2025-06-17 | a year ago today | 去年的今天 | há exatamente um ano
2025-12-25 2025-12-25 | What did we do at Christmas? | 圣诞节做了什么 | O que fizemos no Natal?
"""
CASES = [
    (query.strip(), *(day if len(day) > 5 else f"2026-{day}" for day in span.split()))
    for span, *queries in (line.split("|") for line in QUESTIONS.strip().split("\n"))
    for query in queries
]


def workspace_with(**more):
    return virtual(NOTES | more, clock=lambda: NOW)


@pytest.fixture(scope="module")
def memory():
    return workspace_with().memory("main")


def days_in(hits):
    return sorted({hit.path[7:17] for hit in hits})


@pytest.mark.parametrize(("query", "first", "last"), CASES)
def test_a_time_alone_gives_those_days_notes_and_no_others(memory, query, first, last):
    days = days_in(memory.search(query))
    assert (days[0], days[-1]) == (first, last)


def test_a_long_span_is_covered_evenly(memory):
    assert len({day[:7] for day in days_in(memory.search("last year", 1_200))}) == 12


@pytest.mark.parametrize("query", ["May I ask about 3 things?", "Marco's 2 cats", "v1.2.3 at 10:30", "3号线"])
def test_words_that_only_look_like_a_time_are_left_alone(memory, query):
    assert memory.search(query).days == ()


def test_a_date_favours_its_day_and_hides_no_better_match():
    memory = workspace_with(
        **{
            "memory/2026-02-10-a.md": "- The board meeting is planned for March 3rd.",
            "memory/2026-03-03-a.md": "- A short meeting.\n\n\n## Food\n- Soup for lunch.",
            "memory/2026-05-05-a.md": "## Food\n- Salad for lunch.",
            "MEMORY.md": "- Dentist on 20 June.",
        }
    ).memory("main")
    assert memory.search("the meeting planned for 3 March")[0].path == "memory/2026-02-10-a.md"
    assert "Soup" in memory.search("lunch on 3 March")[0].text
    assert "Salad" in memory.search("lunch in May")[0].text
    assert "Dentist" in memory.search("what is on June 20th?")[0].text
    assert memory.search("a meeting recently").days == ()


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("Tell me about May", "May is my sister"),
        ("Monday.com", "Monday.com is our tool"),
        ("五月天", "五月天是最喜欢的乐队"),
        ("Is date night Thursday?", "Date night is Thursday"),
        ("What's on this Friday?", "Dentist on Friday"),
        ("conta dia 10", "A conta de luz vence dia 10"),
    ],
)
def test_a_word_that_passes_for_a_time_hides_no_long_term_entry(query, entry):
    assert entry in workspace_with(**{"MEMORY.md": f"- {entry}"}).memory("main").search(query)[0].text


def test_words_that_no_note_holds_are_not_passed_off_as_found(memory):
    assert (memory.search("outage yesterday").matched, memory.search("yesterday").matched) == (False, True)
    assert memory.search("outage", since="2026-06-01") == []


def test_today_is_the_users_day():
    config = {"agents": {"defaults": {"userTimezone": "Pacific/Auckland"}}}
    memory = virtual(NOTES, config, clock=lambda: NOW + timedelta(hours=1)).memory("main")
    assert days_in(memory.search("yesterday")) == ["2026-06-17"]


def test_a_date_without_a_year_finds_notes_that_ended_long_ago():
    assert days_in(virtual({"memory/2019-05-08.md": "- Old."}).memory("main").search("May 8th")) == [
        "2019-05-08"
    ]


def test_since_and_until_bound_a_search_and_a_list(memory):
    assert days_in(memory.search("work", since=date(2026, 6, 15), until="yesterday")) == [
        "2026-06-15",
        "2026-06-16",
    ]
    assert days_in(memory.search("", since="2026-06-17")) == ["2026-06-17"]
    assert memory.notes(since="today") == [oc.Note("memory/2026-06-17.md", NOW.date())]
    for bounds in ({"since": "whenever"}, {"until": 5}, {"since": "today", "until": "yesterday"}):
        with pytest.raises(oc.UsageError):
            memory.search("work", **bounds)


def test_the_model_is_told_which_days_were_understood_and_a_turn_brings_them():
    workspace = workspace_with()
    assert json.loads(workspace.tools("main")[0]("last week"))["days"] == ["2026-06-08 to 2026-06-14"]
    chat = workspace.chat("main")
    assert chat.turn("Last week was great!").text == ""
    assert "memory/2026-06-12.md" in chat.turn("What did we do last Friday?").text


WORDS = sorted(
    {word for query, _, _ in CASES for word in query.split()} | {"0", "99", "999", "十十", "31", "-"}
)


@given(
    st.lists(st.sampled_from(WORDS), max_size=6),
    st.sampled_from([" ", ""]),
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
)
def test_any_words_give_periods_that_run_forward(words, gap, today):
    assert all(first <= last for first, last in read_times(gap.join(words), today).periods)


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("As reuniões com os fornecedores foram adiadas.", "reuniao"),
        ("Pagamos as faturas de março.", "pagar"),
        ("Reservamos las habitaciones del hotel.", "habitación"),
        ("Les chevaux sont arrivés.", "cheval"),
        ("Rechnungen bezahlt.", "Rechnung"),
        ("Купили новую машину.", "машина"),
        ("Вечером красный закат.", "красная"),
        ("Samsung batteries: João, Los Angeles, Las Vegas", "battery"),
        ("We met Ana de Souza at the meetings.", "meeting"),
    ],
)
def test_other_forms_of_a_word_are_found_in_each_language(note, query):
    memory = virtual({"memory/a.md": f"- {note}", "memory/b.md": "- The car is in the shed."}).memory("main")
    assert [hit.path for hit in memory.search(query)] == ["memory/a.md"]
    assert memory.search("caro") == []


TIME_WORDS = """last this past the on since from of in to and ago early end half first third twenty a two
    few 3 8th 2026 q2 may jan. friday fridays terca-feira day weeks weekend fim de semana mes quarter
    year-to-date yesterday ontem tonight christmas recently ha dia passado do
    上 周五 三 天 前 kettle""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(TIME_WORDS), max_size=4).map(" ".join))
def test_no_time_is_missed_for_want_of_a_cue(text):
    with patch.object(phrases, "_CUE", re.compile("")):
        by_every_rule = read_times(text, NOW.date())
    assert read_times(text, NOW.date()) == by_every_rule
