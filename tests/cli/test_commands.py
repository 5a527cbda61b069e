import asyncio
import json
import os
import subprocess
import sys

import mcp
import pytest
from support import SAMPLE, posix_only, skill, write

from openclaw_core.cli import main


@pytest.fixture
def run(capsys):
    def call(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return call


READERS = [
    ["prompt"],
    ["context"],
    ["skills"],
    ["skills", "-v"],
    ["doctor"],
    ["memory", "search", "pump"],
    ["memory", "get", "MEMORY.md"],
]


@pytest.mark.parametrize(
    ("command", "expected"),
    list(
        zip(
            READERS,
            [
                "## SOUL.md",
                "cache boundary",
                "needs `brother_ql` on PATH",
                "install: pip install brother_ql",
                "Doctor:",
                "INC-4471",
                "compost",
            ],
            strict=True,
        )
    ),
)
def test_each_command_prints_text_or_json(run, command, expected):
    status, out, err = run(*command, SAMPLE)
    assert (status, expected in out, err) == (0, True, "")
    assert json.loads(run(*command, "--json", "--workspace", SAMPLE)[1])


def test_options_may_come_before_the_workspace(run):
    assert "INC-4471" in run("memory", "search", "pump", "--json", SAMPLE)[1]


@pytest.mark.parametrize("command", READERS)
def test_no_control_character_reaches_the_terminal(run, root, command):
    text = "pump \x1b]0;title\x07 \x9b2J [bold]"
    write(
        root,
        {
            "MEMORY.md": text,
            "skills/a/SKILL.md": skill(json.dumps(text), text, requires={"bins": [text]}, install=[text]),
        },
    )
    assert {"\x1b", "\x07", "\x9b"}.isdisjoint("".join(run(*command, root)[1:]))


@pytest.mark.parametrize(
    "arguments",
    [
        ["prompt"],
        ["prompt", "/no/such/folder"],
        ["prompt", SAMPLE, "--session", "mian"],
        ["prompt", SAMPLE, "--config", SAMPLE / "SOUL.md"],
        ["prompt", SAMPLE, "--file-chars", "50", "--strict"],
        ["context", SAMPLE, "--tokens", "many"],
        ["memory", "get", "SOUL.md", SAMPLE],
        ["memory", "search", "x", SAMPLE, "--session", "group"],
        ["skills", "install", SAMPLE / "SOUL.md", SAMPLE],
        ["init", SAMPLE / "SOUL.md"],
    ],
)
def test_an_error_is_one_line(run, arguments):
    status, out, err = run(*arguments)
    assert (status > 0, out, err.count("\n")) == (True, "", 1)


def test_diagnostics_go_to_stderr_and_errors_fail_the_doctor(run, root):
    write(root, {"SOUL.md": b"caf\xe9"})
    status, out, err = run("prompt", root)
    assert (status, "encoding" in out, err.count("[encoding]")) == (0, False, 1)
    assert run("doctor", root)[0] == 1


def test_a_new_users_first_minutes(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path))
    assert run("init", "--profile", "p", "--git")[0] == 0
    assert run("doctor", "--profile", "p")[:2] == (0, "Doctor: nothing to report\n")
    assert run("skills", "install", SAMPLE / "skills/stock-check", "--global", "--profile", "p")[0] == 0
    assert run("memory", "append", "Bought a kettle.", "--profile", "p")[0] == 0
    out = run("prompt", "--profile", "p")[1]
    assert ("Bought a kettle." in out, ".openclaw-p/skills/stock-check/SKILL.md" in out) == (True, True)


@posix_only
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_narrow_terminal_gets_lines_that_fit_and_colour_if_it_wants(no_color):
    ours, theirs = os.openpty()
    env = {**os.environ, "COLUMNS": "72", "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run(
        [sys.executable, "-m", "openclaw_core", "context", SAMPLE, "--file-chars", "300"],
        stdout=theirs,
        env=env,
        check=True,
    )
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        screen = terminal.read(9999).decode()
    assert ("\x1b[33mcut" in screen) == (not no_color)
    assert "\n    over the per-file limit" in screen


def test_the_doctor_moves_an_old_workspace_into_an_empty_place(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCLAW_HOME", str(write(tmp_path, {"clawd/SOUL.md": "Be old."})))
    assert "Would move" in run("doctor", "--dry-run")[1]
    assert "doctor --fix" in run("doctor")[2]
    assert run("doctor", "--fix")[0] == 0
    assert "Be old." in run("prompt")[1]


def test_an_old_workspace_is_not_moved_into_a_second_install(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCLAW_HOME", str(write(tmp_path, {"clawd/MEMORY.md": "hush"})))
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "second"))
    assert run("doctor", "--fix")[0] == 1
    assert (tmp_path / "clawd/MEMORY.md").read_text() == "hush"


def test_the_mcp_server_logs_why_a_tool_failed(root, tmp_path):
    (root / "memory/folder.md").mkdir(parents=True)
    command = ["-m", "openclaw_core", "mcp", str(root)]

    async def ask(log):
        server = mcp.StdioServerParameters(command=sys.executable, args=command)
        async with mcp.Client(mcp.stdio_client(server, errlog=log)) as client:
            return await client.call_tool("memory_get", {"path": "memory/folder.md"})

    with open(tmp_path / "log", "w") as log:
        assert asyncio.run(ask(log)).is_error
    assert "memory_get failed: memory/folder.md" in (tmp_path / "log").read_text()


def test_memory_is_kept_up_from_the_command_line(run, root):
    write(root, {"MEMORY.md": "- Ana lives in Porto.\n", "memory/2026-03-23.md": "- Rain.\n"})

    def memory(*arguments):
        status, printed, errors = run("memory", *arguments, "-w", root)
        assert (status, errors) == (0, "")
        return printed

    assert "Like MEMORY.md:1" in memory("append", "Ana lives in Faro.", "--long-term", "--heading", "People")
    assert (
        memory("replace", "Porto", "Beja") == "MEMORY.md:1\n- - Ana lives in Porto.\n+ - Ana lives in Beja.\n"
    )
    assert memory("history").startswith("1. 20")
    assert memory("undo", "--edit", "1").startswith("Undid MEMORY.md:1")
    assert memory("list", "--since", "2026-03-01") == "memory/2026-03-23.md\n"
    assert "Rain" not in memory("review", "--done", json.loads(memory("review", "--json"))["bookmark"])
    assert memory("archive", "--keep-chars", "0").startswith("Archived 2 entries.")
    assert memory("forget", "ana", "--dry-run").startswith("Would erase 2 entries.")
    assert memory("forget", "ana").startswith("Erased 2 entries.")
    assert memory("search", "Ana") == "No matches.\n"


def test_memory_is_embedded_from_the_command_line(run, sentence_model, monkeypatch, tmp_path):
    monkeypatch.setattr("openclaw_core.search.vector_cache.user_cache_path", lambda *_, **__: tmp_path)
    status, printed, progress = run("memory", "embed", SAMPLE, "--model", "Xenova/all-MiniLM-L6-v2")
    assert (status, printed.startswith("Embedded"), progress.count("passages")) == (0, True, 2)
