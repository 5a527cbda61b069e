import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import virtual

from openclaw_core.search import thesaurus
from openclaw_core.search.terms import STOP_TERMS, Analyzer

OTHERS = {f"memory/other-{n}.md": f"- Shelf {n} was dusted." for n in range(20)}


def paths(files, query, max_chars=4200):
    return [hit.path for hit in virtual(OTHERS | files).memory("main").search(query, max_chars)]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We bought a kettle.", "recent purchases"),
        ("The poodle is called Fig.", "which dog?"),
        ("Mum rang.", "my mother"),
        ("旧的备份已经清除", "删掉"),
        ("密码在保险箱里", "password"),
    ],
)
def test_a_note_is_found_in_other_words(text, query):
    assert paths({"memory/a.md": text}, query) == ["memory/a.md"]


def test_a_kind_does_not_find_its_siblings():
    assert paths({"memory/a.md": "The parrot talks."}, "hamster") == []


@given(st.integers(1, 30), st.integers(1, 30))
def test_the_word_itself_comes_before_a_related_one_however_rare(exact, related):
    files = {f"memory/a{n}.md": "- Ana: buy tea" for n in range(related)}
    files |= {f"memory/b{n}.md": "- Ana: purchase tea" for n in range(exact)}
    assert paths(files, "purchase")[0].startswith("memory/b")


def test_related_words_alone_add_nothing_to_a_turn():
    chat = virtual(OTHERS | {"memory/a.md": "- The automobile was mended."}).chat("main")
    assert chat.turn("car repair").text == ""
    assert "mended" in chat.turn("automobile repair").text


def test_a_turn_leaves_out_a_line_that_has_but_one_related_word():
    files = {"memory/a.md": "- The wifi password is on the fridge.", "memory/b.md": "- Safe passcode: 1234."}
    text = virtual(OTHERS | files).chat("main").turn("I forgot the password").text
    assert ("fridge" in text, "1234" in text) == (True, False)


def test_each_entry_of_the_thesaurus_is_one_telling_term():
    analyzer = Analyzer()
    text = thesaurus.ACTIONS + thesaurus.QUALITIES + thesaurus.LIFE + thesaurus.COMPUTING
    words = text.replace(">", "").split()
    for word, terms in zip(words, analyzer.each(words), strict=True):
        assert len(terms) == (1 if word.isascii() else 3), word
        assert STOP_TERMS.isdisjoint(terms), word


def test_an_answer_some_short_messages_after_its_question_comes_along():
    talk = ["Ana: where is the cabin?", *["Bo: hm", "Ana: well?"] * 4, "Bo: north of Tromsø"]
    far = [f"Bo: unrelated remark number {n}" for n in range(200)]
    note = "".join(f"- {line}\n" for line in far + talk + far)
    (hit,) = virtual({"memory/a.md": note}).memory("main").search("cabin")
    assert "Tromsø" in hit.text
    assert len(hit.text) < 2_400


def texts(files, query, max_chars):
    return [hit.text for hit in virtual(files).memory("main").search(query, max_chars)]


@pytest.mark.parametrize("turn", ["- {}: {}", "- 14:32 **{}**: {}", "**{}：** {}\n"])
@pytest.mark.parametrize(("name", "word"), [("Ana", "sailing"), ("小明", "帆船")])
def test_what_the_named_speaker_said_comes_before_what_was_said_to_them(turn, name, word):
    said = [
        ("Bo", f"{name} {word}"),
        ("Bo", f"{name}, {word} is fun"),
        (name, f"I go {word} when it is warm"),
    ]
    idle = [(name, "ok")] * 3
    files = {
        f"memory/{n}.md": "\n".join(turn.format(*line) for line in [each, *idle])
        for n, each in enumerate(said)
    }
    assert paths(files, f"{name} {word}") == ["memory/0.md", "memory/2.md", "memory/1.md"]


def test_a_speakers_empty_turns_do_not_bury_the_line_with_every_word():
    asked = "- Bo: Fine. By the way Ana, your birthday is on 3 June, right?"
    note = "\n".join([*["- Ana: hi", "- Bo: hi"] * 3, asked, "- Ana: yes"])
    assert asked in texts({"memory/a.md": note}, "Ana birthday", 80)[0]


def test_a_word_that_opens_many_lines_is_no_speaker():
    files = {
        "memory/a.md": "- Fixed the CSS.\n" * 5 + "- Ordered a pump.",
        "memory/b.md": "- Bo fixed the pump.",
    }
    assert texts(files, "who fixed the pump?", 30) == ["- Bo fixed the pump."]


def test_a_long_line_with_the_word_comes_before_a_short_one_with_a_related_word():
    files = {"memory/a.md": "- Passcode: 1.", "memory/b.md": "The password " + "is long and dull, " * 20}
    assert paths(files, "password") == ["memory/b.md", "memory/a.md"]


def test_a_query_in_another_language_gets_no_english_synonyms():
    assert paths({"memory/a.md": "- Sold the old bike."}, "¿A qué hora sale el tren?") == []


@pytest.mark.parametrize("notes", [3, 2_500])
def test_a_match_brings_its_neighbour_however_many_are_equal(notes):
    files = {f"memory/{n:04}.md": "- Pump status\n- reading fine" for n in range(notes)}
    assert texts(files, "pump", 4_200)[0] == "- Pump status\n- reading fine"
