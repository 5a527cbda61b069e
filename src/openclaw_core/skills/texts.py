"""Reads what each skill says in full, for a search among them."""

from dataclasses import dataclass

from ..files.decoding import MAX_MARKDOWN_BYTES
from ..files.reader import Reader
from ..files.screen import Screen
from ..search.corpus import Corpus, Document
from ..search.layout import as_wholes
from ..search.passages import analyze
from ..search.terms import Analyzer
from .catalog import Listing
from .choosing import summary
from .header import HeaderError, read_header

_USES = ("when_to_use", "when-to-use", "whentouse", "triggers", "trigger")
_BODY_CHARS = 12_000  # What a skill is for, it says early. The rest is reference.


def load_texts(reader: Reader, screen: Screen, skills: tuple[Listing, ...], analyzer: Analyzer) -> Corpus:
    """One document a skill, in which what it says that it is for counts twice."""
    texts = []
    reader.watch_all([skill.path for skill in skills])
    for skill in skills:
        try:
            uses, body = reader.load(skill.path, MAX_MARKDOWN_BYTES, _Parser(screen))
        except OSError:
            uses = body = ""  # It has changed since the scan, which will report it.
        purpose = f"{summary(skill)} {uses} "
        texts.append(2 * purpose + body)
    bodies = analyze(texts, analyzer, as_wholes)
    analyzer.clear()
    return Corpus(list(map(Document, (skill.name for skill in skills), bodies, strict=True)))


@dataclass(frozen=True, slots=True)
class _Parser:
    screen: Screen

    def __call__(self, path: str, data: bytes) -> tuple[str, str]:
        try:
            header = read_header(self.screen(path, data)[0], {"metadata", *_USES})
        except HeaderError:
            return "", ""
        metadata = header.fields.get("metadata")
        blocks = [header.fields, metadata] if isinstance(metadata, dict) else [header.fields]
        uses = [str(block[key]) for block in blocks for key in _USES if key in block]
        uses += [header.broken[key][1] for key in _USES if key in header.broken]
        return " ".join(uses), header.body[:_BODY_CHARS]
