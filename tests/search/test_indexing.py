import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown import SCRAPS

from openclaw_core.search.passages import analyze
from openclaw_core.search.terms import Analyzer
from openclaw_core.search.words import split_words

TEXTS = SCRAPS | st.text() | st.text("ab1-' \n#|:é\u0301猫か\u3099")


def spelled(text):
    words = split_words(text)
    return [words.spellings[each] for each in words.which]


def described(body):
    arrays = (body.spans, body.terms, body.counts, body.shapes, body.headings)
    return [each.tolist() for each in arrays], body.languages


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("we'll see Maria’s l'eau 5'10", "we see Maria l eau 5 10"),
        ("**INC-4471**: ok…fine", "INC 4471 ok fine"),
        ("用Python写", "用 Python 写"),
        ("이사ㅠㅠ deadlineㅠ", "이 사 ㅠ ㅠ deadline ㅠ"),
        ("f'猫'", "f 猫"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("\ud800 \0 🙂", ""),
    ],
)
def test_words(text, words):
    assert spelled(text) == words.split()


@pytest.mark.parametrize("text", ["Reunião no café", "がっこうへ", "회의를 합니다", "новый-год"])
def test_a_text_saved_decomposed_has_the_same_terms(text):
    composed, decomposed = Analyzer().each([text, unicodedata.normalize("NFD", text)])
    assert composed == decomposed


@given(st.randoms(use_true_random=True), st.sampled_from([5, 3_000, 40_000]))
def test_a_long_text_has_the_words_that_a_pattern_finds(rng, count):
    text = "".join(f"w{rng.randrange(count)}{rng.choice([' ', ', ', '-', chr(10)])}" for _ in range(count))
    assert spelled(text) == re.findall(r"\w+", text)


@given(st.lists(TEXTS, max_size=4))
def test_a_text_is_analysed_the_same_whatever_is_beside_it(texts):
    analyzer = Analyzer()
    together = analyze(texts, analyzer)
    assert list(map(described, together)) == [described(*analyze([text], analyzer)) for text in texts]
    assert analyzer.each(texts) == [analyzer.each([text])[0] for text in texts]


@given(TEXTS)
def test_passages_hold_all_the_text_once_and_start_with_their_own_terms(text):
    analyzer = Analyzer()
    (body,) = analyze([text], analyzer)
    passages = [text[start:end] for start, end in body.spans[:, :2].tolist()]
    assert "".join("".join(passages).split()) == "".join(text.split())
    terms = body.terms.tolist()
    for own, count in zip(analyzer.each(passages), body.counts.tolist(), strict=True):
        assert body.languages or terms[: len(own)] == own
        terms = terms[count:]
