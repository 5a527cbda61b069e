"""Tells which stemmer suits a passage, and stems a word whose accents were folded away."""

import re
from collections.abc import Callable, Iterable, Mapping

import Stemmer

ENGLISH = "english"

# Common words of each language that are no common words of English.
_WORDS = {
    ENGLISH: """the and of to with for is was are were that this it in on at from have has not be by you we
        about""",
    "portuguese": """o os um uma de da dos das em na nas ao aos pelo pela com para por que não foi foram é
        são está estão e mais já também muito ele ela seu sua meu minha ontem hoje""",
    "spanish": """el la los las un una de del en al con para por que fue fueron es está están y más ya muy
        también pero él ella su sus lo se ayer hoy""",
    "french": """le la les un une de des du en au aux avec pour par que qui ne pas est sont été et à dans sur
        il elle nous vous je ce cette mais très hier""",
    "german": """der die das den dem des ein eine einen einem einer und ist sind wurde wurden nicht mit für
        von zu zum zur im auf aus bei nach ich wir sie auch noch sich haben werden gestern heute""",
}
# In lower case only: with a capital, they are as often part of a name, as in "Los Angeles".
_MARKERS_OF = {language: frozenset(words.split()) for language, words in _WORDS.items()}
MARKERS = frozenset[str]().union(*_MARKERS_OF.values())
_SPELLINGS = {
    "portuguese": re.compile(r"\b[a-z]\w*[ãõ]|ç[ãõ]"),
    "spanish": re.compile(r"[¿¡]|ción|ciones|\b[a-z]\w*ñ"),
    "french": re.compile(r"\b[a-z]\w*(?:[èœùî]|é[esr]\b|aux\b)|\b[ld]['’]\w\w"),
    "german": re.compile(r"ß|\b[a-z]\w*[äöü]|\w{3}ungen\b|\bge\w{4,}t\b"),
}
_LATIN_WORD = re.compile("[a-zA-Z¡-ſ'’]{2,}")
_SAMPLE = 2_000
_DOCUMENT_VOTE = 1.5  # So one name such as "de Souza" does not turn a line of an English note.

# Stemmers know these endings only with their accents, and leave some plurals apart from the singular.
_ENDINGS = {
    "portuguese": {
        "cao": "ção", "coes": "ção", "ao": "ão", "oes": "ão", "aes": "ão", "encia": "ência",
        "encias": "ência", "avel": "ável", "aveis": "ável", "ivel": "ível", "iveis": "ível", "ais": "al",
        "eis": "el", "ens": "em",
    },
    "spanish": {"cion": "ción", "ciones": "ción", "io": "ió", "ia": "ía", "ias": "ías", "ian": "ían"},
    "french": {"ee": "ée", "ees": "ée", "ite": "ité", "ites": "ité", "erent": "èrent", "iere": "ière"},
}  # fmt: skip


def language_of(text: str) -> str:
    return _winner(_votes(text))


def passage_languages(text: str, markers: Iterable[str]) -> Callable[[str], str] | None:
    """What tells the language of each passage of `text`, which has these `MARKERS`. None if English."""
    votes = _votes(text, markers)
    usual = _winner(votes)
    if usual == ENGLISH and all(count < 2 for language, count in votes.items() if language != ENGLISH):
        return None
    return lambda passage: _winner({**(own := _votes(passage)), usual: own[usual] + _DOCUMENT_VOTE})


def stemmer(language: str) -> Callable[[str], str]:
    """A function from a folded word to its stem. Like a Stemmer, it is not safe between threads."""
    stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    if not (endings := _ENDINGS.get(language)):
        return stem
    ending = re.compile(f"(?<=..)(?:{'|'.join(endings)})$")
    return lambda word: stem(ending.sub(lambda found: endings[found[0]], word, 1))


def _votes(text: str, words: Iterable[str] | None = None) -> dict[str, int]:
    found = MARKERS.intersection(text.split() if words is None else words)
    votes = {language: len(found & markers) for language, markers in _MARKERS_OF.items()}
    if votes[ENGLISH] < 3:
        sample = " ".join(_LATIN_WORD.findall(text, 0, _SAMPLE))
        for language, spelling in _SPELLINGS.items():
            votes[language] += bool(spelling.search(sample))
    return votes


def _winner(votes: Mapping[str, float]) -> str:
    return max(votes, key=votes.__getitem__)
