"""Decides whether a message calls for anything from a corpus, where no one asked for a search.

A search always has a best result. What tells a real match from chance is how many rare words it
shares with the message, against how many the message has.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from .arrays import Scores
from .corpus import Corpus
from .engine import Engine
from .ranking import blend, usual_similarity
from .results import Query
from .scoring import match
from .terms import Analyzer
from .times.weighing import timing_of, weigh

# Words that keep a conversation going, and ask about nothing.
_SMALL_TALK = """afternoon agreed ah alright amazing appreciate awesome btw bye cheers cool dear evening
    excellent fine glad good goodbye goodnight got great haha hello hey hi hmm later lol lovely morning much
    nice night no nope np oh ok okay oops perfect please right sorry sounds sure tell thank thanks thx
    ty understood welcome well wow yeah yep yes
    好 好的 你好 您好 谢谢 多谢 早上好 晚上好 晚安 再见 嗯 哈哈 收到 明白 知道了 ありがとう こんにちは
    はい 안녕하세요 감사합니다
    bom dia boa noite obrigado obrigada oi olá valeu gracias hola buenos días vale sí danke hallo
    guten morgen ja merci bonjour salut oui grazie ciao спасибо привет да хорошо ладно"""
# These can be a message's subject, but not if it has no other.
_FILLER = """ahead again anything back continue day done everything go going help know let look make mean
    mind moment need now one problem see sense soon start thing think today tomorrow try wait way work
    worry"""
_NEVER_MIND = re.compile(r"(?i)\bnever ?mind\b")
_MOST_POSSIBLE = 16  # No passage shares most words of a long message, however much it bears on it.
_CHANCE = 0.3
_SURE_LEAD = 0.6  # Of the way from the median similarity to a perfect one.


class Relevance(NamedTuple):
    """`strength` is 0 for no match, about 0.5 for one rare word among four, and 1 or more for a sure one."""

    scores: Scores
    strength: float
    query: Query  # By which to rank the scores.


def subject_terms(analyzer: Analyzer, message: str) -> dict[int, float]:
    """The weighted terms of what a message is about. Small talk has none."""
    weighted, small_talk = analyzer.weighted(_NEVER_MIND.sub("", message)), _terms_of(_SMALL_TALK)
    terms = {term: weight for term, weight in weighted.items() if weight and term not in small_talk}
    return {} if terms.keys() <= _terms_of(_FILLER) else terms


@cache
def _terms_of(words: str) -> frozenset[int]:
    return frozenset(Analyzer().weighted(words))


def relevance(engine: Engine, corpus: Corpus, query: Query) -> Relevance:
    timing, scores, strength = timing_of(engine.analyzer, corpus, query), np.zeros(corpus.size), 0.0
    if timing.periods and not timing.subject:
        strength = 0 if timing.has_other_words else 1
    elif corpus.size and (terms := subject_terms(engine.analyzer, timing.subject)):
        scores, hunches, evidence, possible = match(corpus, engine.sought(corpus, timing.subject, terms))
        scores[hunches] = 0
        # A message of common words only can still be matched whole.
        strength = max(evidence / min(possible, _MOST_POSSIBLE) ** 0.5, evidence / possible / 2)
        if (similarity := engine.similarity(corpus, query)) is not None:
            usual = usual_similarity(similarity)
            strength = max(strength, (float(similarity.max()) - usual) / max(1e-6, 1 - usual) / _SURE_LEAD)
            scores = blend(corpus, scores, similarity, query.ranking.semantic)
    if strength < _CHANCE:
        return Relevance(scores, 0, query)
    scores = weigh(engine.analyzer, corpus, scores, timing, query)
    return Relevance(scores, strength, timing.applied_to(query))
