"""The list of skills, in the richest form that fits.

The forms, in order: the XML block; one line a skill; those lines with descriptions shortened
evenly; names only, but for as many descriptions as there is room for; fewer names. Whatever is
given up is given up from the lowest tier first.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..text import paths
from ..text.plain import clip, one_line, printable

_OPEN, _CLOSE = "<available_skills>", "</available_skills>"
_ROOT = "Under {} (each at NAME/SKILL.md, or at the path in brackets):"
_DROPPED = "{} more not listed, for lack of room."
_SHORTEST_DESCRIPTION = 24
_USEFUL_DESCRIPTION = 32
_PLAIN_NAME = re.compile(r"[\w.-]+")


class Listing(NamedTuple):
    """A skill as the catalog needs it. A lower `rank` is a higher tier."""

    rank: int
    name: str
    description: str
    path: str
    root: str


class Catalog(NamedTuple):
    """`costs` gives the characters that each listed skill takes."""

    text: str
    costs: dict[str, int]
    shortened: int = 0
    dropped: tuple[str, ...] = ()


def as_xml(listings: Sequence[Listing]) -> Catalog:
    entries = {
        skill.name: (
            f"  <skill>\n    <name>{_escape(skill.name)}</name>\n"
            f"    <description>{_escape(one_line(skill.description))}</description>\n"
            f"    <location>{_escape_path(skill.path)}</location>\n  </skill>\n"
        )
        for skill in sorted(listings, key=lambda skill: skill.name)
    }
    text = f"{_OPEN}\n{''.join(entries.values())}{_CLOSE}" if entries else ""
    return Catalog(text, {name: len(entry) for name, entry in entries.items()})


def as_lines(listings: Sequence[Listing], max_chars: int, max_count: int | None = None) -> Catalog:
    ranked = sorted(listings)
    roots: set[str] = set()
    labels, sizes = [], []
    for skill in ranked[:max_count]:
        labels.append(_label(skill))
        sizes.append(len(labels[-1]) + 1 + (0 if skill.root in roots else len(_root_line(skill.root)) + 1))
        roots.add(skill.root)
    room = max_chars - len(_OPEN) - len(_CLOSE) - 1
    if sum(sizes) > room or len(sizes) < len(ranked):
        room -= len(_DROPPED.format(len(ranked))) + 1
    if room < 0:
        return Catalog("", {}, dropped=tuple(skill.name for skill in ranked))
    count = bisect_right(list(accumulate(sizes)), room)
    listed, dropped = ranked[:count], ranked[count:]
    full = [_escape(one_line(skill.description)) for skill in listed]
    sent = _shorten(full, room - sum(sizes[:count]))

    groups: dict[str, list[str]] = {}
    costs = {}
    for skill, label, description in zip(listed, labels, sent, strict=False):
        line = f"{label}: {description}" if description else label
        groups.setdefault(skill.root, [_root_line(skill.root)]).append(line)
        costs[skill.name] = len(line) + 1
    lines = [line for group in groups.values() for line in group]
    text = "\n".join([_OPEN, *lines, *([_DROPPED.format(len(dropped))] if dropped else []), _CLOSE])
    shortened = sum(before != after for before, after in zip(full, sent, strict=True))
    return Catalog(text, costs, shortened, tuple(skill.name for skill in dropped))


def as_entries(listings: Sequence[Listing]) -> str:
    """A line for each, in full and with its place."""
    return "\n".join(
        f"- {_name(skill)} [{_escape_path(skill.path)}]: {_escape(one_line(skill.description))}"
        for skill in listings
    )


def describes(catalog: str, listings: Sequence[Listing]) -> list[str]:
    """The names of the skills whose whole description is in a catalog of either form."""
    lines = set(catalog.split("\n"))
    return [
        skill.name
        for skill in listings
        if f"    <name>{_escape(skill.name)}</name>" in lines
        or f"{_label(skill)}: {_escape(one_line(skill.description))}" in lines
    ]


def least_useful(listings: Sequence[Listing]) -> int:
    """The characters in which every skill has its name and enough of its description to choose by."""
    roots = sum(len(_root_line(root)) + 1 for root in {skill.root for skill in listings})
    lines = sum(len(_label(each)) + min(len(each.description), _USEFUL_DESCRIPTION) + 3 for each in listings)
    return len(_OPEN) + len(_CLOSE) + 1 + roots + lines


def _shorten(descriptions: list[str], room: int) -> list[str]:
    """The descriptions under one common cap, the highest that `room` allows."""
    lengths = [len(description) for description in descriptions]

    def cost(cap: int) -> int:
        return sum(min(length, cap) + 2 for length in lengths)

    cap = _SHORTEST_DESCRIPTION
    if cost(cap) <= room:
        cap = bisect_right(range(max([cap, *lengths]) + 1), room, key=cost) - 1
    sent = []
    for description in descriptions:
        room -= min(len(description), cap) + 2
        if room < 0:
            description = ""
        elif len(description) > cap:
            description = re.sub(r"&\w*…$", "…", clip(description, cap))
        sent.append(description)
    return sent


def _name(skill: Listing) -> str:
    # Quoted, a name cannot pose as a path or a description.
    is_plain = _PLAIN_NAME.fullmatch(skill.name)
    return _escape(skill.name if is_plain else json.dumps(skill.name, ensure_ascii=False))


def _label(skill: Listing) -> str:
    name, place = _name(skill), paths.relative(skill.path, skill.root) or skill.path
    return f"- {name}" + ("" if place == f"{name}/SKILL.md" else f" [{_escape_path(place)}]")


def _root_line(root: str) -> str:
    return _ROOT.format(_escape_path(root))


def _escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _escape_path(path: str) -> str:
    path = _escape(path)
    if path.isprintable():
        return path
    return re.sub("[\n\u2028\u2029]", lambda match: f"&#{ord(match[0])};", printable(path))
