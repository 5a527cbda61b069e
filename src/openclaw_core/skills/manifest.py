"""From the text of a SKILL.md to its Manifest."""

import re
from collections.abc import Iterator

from ..diagnostics import Diagnostic, diagnose
from ..text import markdown, paths
from ..text.plain import one_line
from .header import Header, HeaderError, read_header
from .metadata import METADATA_KEYS, text_of, with_metadata
from .requirements import GATE_KEYS, MENTIONS_GATE, GateError
from .skill import Manifest

_WANTED = {"name", "description", *METADATA_KEYS}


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
    manifest = Manifest(name, description, diagnostics=tuple(_warnings(path, header, stated)))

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


def _warnings(path: str, header: Header, description: str) -> Iterator[Diagnostic]:
    if header.misplaced:
        fix = "start the file with a `---` line, and close the header with another"
        yield diagnose("skill-header", path, "the header is not between `---` lines at the top", fix, 1)
    if not description:
        message = "it has no description, so its first paragraph stands in"
        yield diagnose("skill-description", path, message, "add `description:` to the header", 1)
    for key, (line, _) in header.broken.items():
        if key in ("name", "description", "metadata"):
            yield diagnose(
                "skill-header", path, f"`{key}` is not valid YAML", "quote it, or correct its brackets", line
            )


def _fault(path: str, message: str, fix: str, line: int | None = None) -> Diagnostic:
    return diagnose("skill-invalid", path, message, fix, line)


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
    title, prose = "", list[str]()
    for line in markdown.lines(body):
        said = " ".join(markdown.without_comments(line.text).lstrip(markdown.INDENT).split())
        if (
            said
            and line.kind in ("text", "label", "item", "row", "delimiter")
            and not said.startswith(("![", "[!["))
        ):
            prose.append(said)
        elif prose:
            break
        elif line.kind == "heading":
            title = title or line.content
    return " ".join(prose) or title
