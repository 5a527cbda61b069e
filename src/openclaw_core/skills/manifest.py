"""From the text of a SKILL.md to its Manifest."""

import re
from contextlib import suppress
from typing import Any

from .. import paths, relaxed_json
from ..diagnostics import Diagnostic
from ..plaintext import one_line
from .header import Header, HeaderError, read_header
from .requirements import MENTIONS_GATE, GateError, is_true, read_requirements
from .skill import Manifest

_OUR_NAMESPACES = ("openclaw", "clawdbot", "moltbot", "clawdis")
_GATE_FIELDS = {"requires", "bins", "anybins", "env", "os", "platforms", "disable-model-invocation"}
_INSTALL_COMMANDS = {
    "brew": "brew install",
    "apt": "apt install",
    "node": "npm install -g",
    "npm": "npm install -g",
    "go": "go install",
    "uv": "uv tool install",
    "pip": "pip install",
    "cargo": "cargo install",
    "download": "download",
}
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|^```.*?(?:^```|\Z)|^[-=*_]{3,}+ *+$", re.DOTALL | re.MULTILINE)


def invalid(path: str, problem: Diagnostic) -> Manifest:
    """The manifest of a skill that could not be read, named after its folder."""
    return Manifest(_folder_name(path), diagnostics=(problem,), fault=problem.message)


def read_manifest(path: str, text: str) -> Manifest:
    try:
        header = read_header(text)
    except HeaderError as error:
        return invalid(path, _fault(path, str(error), "keep the header short, flat and written out in full"))
    notes = []
    if header.misplaced:
        fix = "start the file with a `---` line, and close the header with another"
        notes.append(
            Diagnostic(
                "skill-header", "warning", "the header is not between `---` lines at the top", path, 1, fix
            )
        )

    name = one_line(_text(header, "name")) or _folder_name(path)
    description = _text(header, "description")
    if not description:
        description = _first_paragraph(header.body)
        if not description:
            return invalid(path, _fault(path, "it has no description and no text", "add `description:`"))
        message = "it has no description, so its first paragraph stands in"
        notes.append(
            Diagnostic("skill-description", "warning", message, path, 1, "add `description:` to the header")
        )

    for key, (line, raw) in header.broken.items():
        if (
            key in _GATE_FIELDS
            or (key not in ("name", "description") and MENTIONS_GATE.search(raw))
            or (key == "description" and re.search(r"\n\s*(?:metadata|requires):", raw))
        ):
            fault = _fault(
                path, f"its gates in `{key}` cannot be read", "correct the YAML or JSON there", line
            )
            return Manifest(name, description, diagnostics=(fault,), fault=fault.message)
        if key in ("name", "description", "metadata"):
            fix = "put the value in quotes, or correct its brackets"
            notes.append(Diagnostic("skill-header", "warning", f"`{key}` is not valid YAML", path, line, fix))

    try:
        blocks = _blocks(header.fields)
        requires = read_requirements(blocks)
    except GateError as error:
        fault = _fault(path, f"its gates cannot be read: {error}", "write each gate as a list of names")
        return Manifest(name, description, diagnostics=(fault,), fault=fault.message)
    settings = {key.lower(): value for block in reversed(blocks) for key, value in block.items()}
    return Manifest(
        name,
        description,
        requires,
        always=is_true(settings.get("always")),
        primary_env=_string(settings.get("primaryenv")),
        key=_string(settings.get("skillkey")),
        for_model=not is_true(settings.get("disable-model-invocation")),
        install_hints=_install_hints(settings.get("install")),
        diagnostics=tuple(notes),
    )


def _fault(path: str, message: str, fix: str, line: int | None = None) -> Diagnostic:
    return Diagnostic("skill-invalid", "error", message, path, line, fix)


def _folder_name(path: str) -> str:
    return one_line(paths.basename(paths.parent(path)))


def _string(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def _text(header: Header, key: str) -> str:
    """A field as text. One that is no valid scalar is taken as it was typed."""
    if key in header.broken:
        raw = re.sub(r"\A[|>][+-]?\s*\n", "", header.broken[key][1])
        text = " ".join(raw.split("\n" if key == "name" else "\n\n")[0].split())
        return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
    return _string(header.fields.get(key)) or ""


def _first_paragraph(body: str) -> str:
    """The first run of prose, else the title."""
    title = ""
    for paragraph in re.split(r"\n\s*\n", _NOT_PROSE.sub("", body[:8_000])):
        lines = paragraph.strip().split("\n")
        title = title or lines[0].lstrip("# ")
        if prose := [line.lstrip("> ") for line in lines if line and not line.startswith(("#", "![", "[!["))]:
            return " ".join(" ".join(prose).split())
    return title


def _blocks(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """The mappings that may hold gates and settings, the most specific first."""
    metadata = _mapping(fields.get("metadata"), "metadata")
    spaces = {key.lower(): value for key, value in (fields | metadata).items()}
    # A skill written for several agents may ask different things of each. Ours comes first.
    ours = [block for name in _OUR_NAMESPACES if (block := _mapping(spaces.get(name), name))]
    others = [
        block
        for block in metadata.values()
        if isinstance(block, dict) and not block.keys().isdisjoint(("requires", "os", "always"))
    ]
    declared = [block for block in ours if "requires" in block]
    return [
        *(declared[:1] or ours + others),
        *(block for block in ours if "requires" not in block),
        metadata,
        fields,
    ]


def _mapping(value: Any, key: str) -> dict[str, Any]:
    """`value` as a mapping, also where it was written as a string of JSON or a list of mappings."""
    if isinstance(value, str) and value:
        with suppress(ValueError):
            value = relaxed_json.loads(value)
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        value = {name: item for part in value for name, item in part.items()}
    if isinstance(value, dict):
        return value
    if value and MENTIONS_GATE.search(str(value)):
        raise GateError(f"`{key}` is not a mapping")
    return {}


def _install_hints(install: Any) -> tuple[str, ...]:
    hints = []
    for step in install if isinstance(install, list) else [install] if install else []:
        if isinstance(step, dict):
            verb = _INSTALL_COMMANDS.get(_string(step.get("kind")) or "")
            what = next(
                filter(None, (_string(step.get(key)) for key in ("formula", "package", "module", "url"))),
                None,
            )
            step = f"{verb} {what}" if verb and what else step.get("command") or step.get("label")
        if hint := _string(step):
            hints.append(one_line(hint))
    return tuple(hints)
