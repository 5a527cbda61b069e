"""Reads the header of a SKILL.md as people really write it.

Many real headers are not valid YAML as a whole, though each line is clear. So the header is split
into its top-level fields, and each is read alone: as plain text, as JSON5, or as YAML. A field
that cannot be read spoils no other. Scalars stay text, so `name: yes` is the name "yes".
"""

import json
import re
from collections.abc import Container
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from ..config.expansion import merge
from ..text import relaxed_json

MAX_HEADER_CHARS = 64_000
MAX_NESTING = 32
_SHORT_FIELD = 200

# Both open with a literal, which `re` finds many times faster than a bare start of line.
_BOUNDARY = re.compile(r"---(?<![^\n]---)-*+[ \t]*+$", re.MULTILINE)
_FIELD = re.compile(r"""\n["']?([A-Za-z_][\w.-]*+)["']?[ \t]*+(?::(?!//)|：)""")
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OUR_FIELD = re.compile(
    r"^[ \t]*+(?:name|description|metadata|requires)[ \t]*+:", re.MULTILINE | re.IGNORECASE
)
_FENCE = re.compile(r"^[ \t]*+-{3,}+[ \t]*+$", re.MULTILINE)
_PROSE = re.compile(r"\n\n++(?=\S)(?![\w.-]++:(?:\s|$))|\n```")
_STRING_OR_BRACE = re.compile(r"""("(?:[^"\\\n]|\\.)*+")|[{}]""")
_WORTH_READING = re.compile(r"metadata|requires|&")  # Gates indented by mistake, or an anchor.
_TABS = re.compile(r"^\t+", re.MULTILINE)
_PLAIN = re.compile(r"""[ \t]*+([^\s"'\[{|>&*!#][^\n]*+)\s*+""")


class HeaderError(ValueError):
    """A header that would cost too much to read."""


class Header(NamedTuple):
    """`broken` holds the line number and raw text of each field that could not be read."""

    fields: dict[str, Any]
    broken: dict[str, tuple[int, str]]
    body: str
    misplaced: bool


def read_header(text: str, wanted: Container[str] = ()) -> Header:
    """Short fields that are not `wanted` are passed over."""
    source, body, misplaced = _locate(text)
    if len(source) > MAX_HEADER_CHARS:
        raise HeaderError(f"its header is longer than {MAX_HEADER_CHARS:,} characters")
    fields: dict[str, Any] = {}
    broken: dict[str, tuple[int, str]] = {}
    for key, raw, offset in _split(source):
        if key not in wanted and len(raw) < _SHORT_FIELD and not _WORTH_READING.search(f"{key} {raw}"):
            continue
        try:
            value = _value(key, raw)
            if key in ("name", "description") and not isinstance(value, str):
                raise yaml.YAMLError
            # A repeated field must not quietly cancel the gates of the first.
            if key in fields and not isinstance(fields[key], str) and fields[key] != value:
                raise yaml.YAMLError
            key, *nested = key.split(".")[:MAX_NESTING]  # A dotted key stands for nested ones.
            for inner in reversed(nested):
                value = {inner: value}
            fields[key] = merge(fields.get(key), value) if nested else value
        except yaml.YAMLError, UnicodeError:
            line = text.count("\n", 0, max(0, text.find(source[1:]))) + source.count("\n", 0, offset) + 1
            broken[key] = (line, f"{fields.get(key, '')} {raw}".strip())
    return Header(fields, broken, body, misplaced)


def _locate(text: str) -> tuple[str, str, bool]:
    """The header, the body, and whether the header was anywhere but between two leading fences."""
    parts = _BOUNDARY.split(text, 2)
    if len(parts) == 3 and not parts[0] and _FIELD.search(parts[1]):
        return parts[1], parts[2], False
    first = _OUR_FIELD.search(text, 0, text.rfind(":", 0, 2_000) + 1)
    if first is None:
        return "", text, False
    above = text[: first.start()]
    fences = list(_FENCE.finditer(above))
    if "```" in above or not (
        fences or all(not line or line[0] in "#<" or _FIELD.match(f"\n{line}") for line in above.split("\n"))
    ):
        return "", text, False  # An example in the body, not a header.
    start = fences[-1].end() if fences else 0
    end = _FENCE.search(text, first.start()) or _PROSE.search(text, first.start())
    source = text[start : end.start() if end else len(text)]
    indent = re.match(r"[ \t]*", first[0])
    if indent and indent[0]:
        source = re.sub(rf"(?m)^{indent[0]}", "", source)
    return "\n" + source.removeprefix("\n"), text[end.end() :] if end else "", True


def _split(source: str) -> list[tuple[str, str, int]]:
    """Each field's lower-case key, raw value and offset."""
    fields = []
    match = _FIELD.search(source)
    while match:
        following = _FIELD.search(source, match.end())
        raw = source[match.end() : following.start() if following else None]
        # JSON may be written from the first column, where its keys look like fields.
        if following and "{" in raw and raw.count("{") > raw.count("}") and raw.lstrip().startswith("{"):
            following = _FIELD.search(source, _object_end(source, match.end()))
            raw = source[match.end() : following.start() if following else None]
        fields.append((match[1].lower(), raw, match.start()))
        match = following
    return fields


def _object_end(source: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACE.finditer(source, start):
        if not token[1]:
            depth += 1 if token[0] == "{" else -1
            if depth == 0:
                return token.end()
    return len(source)


def _value(key: str, raw: str) -> Any:
    if plain := _PLAIN.fullmatch(raw):
        if key == "description" and ": " in plain[1]:
            raise yaml.YAMLError
        # In a description, " #" is far more often "issue #12" than a comment.
        return (plain[1] if key == "description" else plain[1].partition(" #")[0]).strip()
    stripped = raw.strip()
    if key == "description" and stripped.startswith("&"):
        raise yaml.YAMLError  # Prose, rather than an anchor.
    if key != "description" and re.match(
        r"[{[]\s*[“”]", stripped
    ):  # JSON that went through a word processor.
        raw = stripped = re.sub("[“”]", '"', stripped)
    if stripped.startswith(("{", "[")) and stripped.count("{") + stripped.count("[") > MAX_NESTING:
        _check_depth(max(accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", stripped))))
    if stripped.startswith(("{", '"', '["')):
        try:
            return relaxed_json.loads(stripped) if stripped[0] == "{" else json.loads(stripped)
        except ValueError, RecursionError:
            pass  # It may still be YAML.
    # Tabs cannot indent YAML, though editors offer them.
    document = "value: " + _TABS.sub(lambda tabs: "    " * len(tabs[0]), raw)
    if "&" in document or sum(map(document.count, "[{-:?")) > MAX_NESTING:
        _refuse_hazards(document)
    loaded = yaml.load(document, Loader=_TEXT_LOADER)
    if len(loaded) > 1:
        raise yaml.YAMLError
    return loaded["value"]


def _check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise HeaderError(f"its header is nested deeper than {MAX_NESTING} levels")


def _refuse_hazards(document: str) -> None:
    """Aliases can multiply without bound, and deep nesting overflows the C parser's stack."""
    depth = 0
    for event in yaml.parse(document, _TEXT_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        _check_depth(depth)
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            raise HeaderError("its header uses YAML anchors or aliases")
