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


def test_what_the_named_speaker_said_comes_first():
    lines = ["Bo: ask Ana, sailing", "Ana: I go sailing when it is warm", *["Ana: ok", "Bo: ok"] * 4]
    memory = virtual({"memory/a.md": "".join(f"- {line}\n" for line in lines)}).memory("main")
    assert memory.search("Ana sailing", 36)[0].text == "- Ana: I go sailing when it is warm"
