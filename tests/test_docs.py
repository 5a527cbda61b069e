"""The manual's examples run, its links lead somewhere, and its lists are complete."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import PROJECT

import openclaw_core as oc
from openclaw_core import gateway
from openclaw_core.diagnostics import SEVERITIES

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"(?:^|\.venv/bin/)openclaw-core (.*)", re.MULTILINE)
BREAK = "-- next example --\n"


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(read(page)) or COMMAND.search(read(page))],
    ids=lambda page: page.name,
)
def test_examples_run_and_print_what_is_shown(page, tmp_path, model, request, monkeypatch):
    if "LocalEmbedder(" in read(page):
        request.getfixturevalue("sentence_model")
    if "DATABASE_URL" in read(page):
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue("postgres").dsn)
    if "ClawHub(" in read(page):
        request.getfixturevalue("registry")
    shutil.copytree(PROJECT / "docs/examples", tmp_path / "docs/examples")
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONUTF8": "1",
    }

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    for command in COMMAND.findall(read(page)):
        assert run("-m", "openclaw_core", *shlex.split(command))
    examples = EXAMPLE.findall(read(page))
    printed = run("-c", "".join(f"{code}\nprint(end={BREAK!r})\n" for code, _ in examples)).split(BREAK)
    for (_, shown), output in zip(examples, printed, strict=False):
        assert output == shown or not shown


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
            linked = page.parent / target if target else page
            assert linked.exists(), (page.name, target)
            if anchor:
                assert anchor in [
                    re.sub("[,']", "", title.lower()).replace(" ", "-")
                    for title in re.findall(r"(?m)^#+ (.*)", read(linked))
                ]


def test_the_reference_has_every_public_name():
    documented = set(re.findall(r"`(\w+)", read(PROJECT / "docs/api.md")))
    for module in (oc, gateway):
        assert all(hasattr(module, name) for name in module.__all__)
        assert set(module.__all__) <= documented


def test_the_documented_diagnostic_codes_are_those_that_can_be_made():
    first_column = "".join(re.findall(r"(?m)^\| (`[^|]*)", read(PROJECT / "docs/diagnostics.md")))
    assert set(re.findall(r"`([a-z-]+)`", first_column)) == set(SEVERITIES)
    # `diagnose` refuses any other code, so nothing may go around it.
    makers = [path.name for path in PROJECT.glob("src/**/*.py") if re.search(r"\bDiagnostic\(", read(path))]
    assert makers == ["diagnostics.py"]
