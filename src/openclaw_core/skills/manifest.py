"""From the text of a SKILL.md to its Manifest."""

import re

from .. import paths
from ..diagnostics import Diagnostic
from ..plaintext import one_line
from .header import Header, HeaderError, read_header
from .metadata import METADATA_KEYS, text_of, with_metadata
from .requirements import GATE_KEYS, MENTIONS_GATE, GateError
from .skill import Manifest

_WANTED = {"name", "description", *METADATA_KEYS}
_PIECE = re.compile(
    r"""\s*+(?:
        <!--(?s:.*?)(?:-->|\Z) | ```(?s:.*?)(?:\n```|\Z) | [-=*_]{3,}+\ *+(?:\n|\Z) | \[?!\[.*+
      | \#++(?P<title>.*+)
      | (?P<prose>\S.*+(?:\n(?![\#`]|[-=]{3}|\s*\n).++)*+)
    )""",
    re.VERBOSE,
)


def invalid(path: str, problem: Diagnostic) -> Manifest:
    """The manifest of a skill that could not be read, named after its folder."""
    return Manifest(_folder_name(path), diagnostics=(problem,), fault=problem.message)


def read_manifest(path: str, text: str) -> Manifest:
    try:
        header = read_header(text, _WANTED)
    except HeaderError as error:
        return invalid(path, _fault(path, str(error), "keep the header short, flat and written out in full"))
    stated = _text(header, "description")
    description = stated or _first_paragraph(header.body)
    if not description:
        return invalid(path, _fault(path, "it has no description and no text", "add `description:`"))
    name = one_line(_text(header, "name")) or _folder_name(path)
    is_clean = stated and not header.misplaced and not header.broken
    manifest = Manifest(name, description, diagnostics=() if is_clean else _warnings(path, header, stated))

    for key, (line, raw) in header.broken.items():
        if _may_hold_gates(key, raw):
            fault = _fault(
                path, f"its gates in `{key}` cannot be read", "correct the YAML or JSON there", line
            )
            break
    else:
        try:
            return with_metadata(manifest, header.fields)
        except GateError as error:
            fault = _fault(path, f"its gates cannot be read: {error}", "write each gate as a list of names")
    return manifest._replace(diagnostics=(fault,), fault=fault.message)


def _may_hold_gates(key: str, raw: str) -> bool:
    if key in ("name", "description"):  # Prose may well say "requires:", but not at the start of a line.
        return re.search(r"\n[ \t]*+(?:metadata|requires):", raw) is not None
    return key in GATE_KEYS or key == "disable-model-invocation" or MENTIONS_GATE.search(raw) is not None


def _warnings(path: str, header: Header, description: str) -> tuple[Diagnostic, ...]:
    found = []
    if header.misplaced:
        fix = "start the file with a `---` line, and close the header with another"
        found.append(("skill-header", "the header is not between `---` lines at the top", 1, fix))
    if not description:
        fix = "add `description:` to the header"
        found.append(("skill-description", "it has no description, so its first paragraph stands in", 1, fix))
    for key, (line, _) in header.broken.items():
        if key in ("name", "description", "metadata"):
            found.append(
                ("skill-header", f"`{key}` is not valid YAML", line, "quote it, or correct its brackets")
            )
    return tuple(Diagnostic(code, "warning", message, path, line, fix) for code, message, line, fix in found)


def _fault(path: str, message: str, fix: str, line: int | None = None) -> Diagnostic:
    return Diagnostic("skill-invalid", "error", message, path, line, fix)


def _folder_name(path: str) -> str:
    return one_line(paths.basename(paths.parent(path)))


def _text(header: Header, key: str) -> str:
    """A field as text. One that is no valid scalar is taken as it was typed."""
    if key in header.broken:
        raw = re.sub(r"\A[|>][+-]?\s*\n", "", header.broken[key][1])
        text = " ".join(raw.split("\n" if key == "name" else "\n\n")[0].split())
        return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
    return text_of(header.fields.get(key)) or ""


def _first_paragraph(body: str) -> str:
    """The first run of prose, else the title."""
    title, position = "", 0
    while piece := _PIECE.match(body, position):
        if piece["prose"]:
            return " ".join(" ".join(line.lstrip("> ") for line in piece["prose"].split("\n")).split())
        title, position = title or piece["title"] or "", piece.end()
    return title.strip()
