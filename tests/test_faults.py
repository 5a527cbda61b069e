"""Threads, failing storage, limits, and markers that must not travel."""

import errno
import gc
import json
import logging
import os
import pickle
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest
from support import DIRECT, GROUP, OTHERS, SAMPLE, TODAY, local, skill, virtual, virtual_host, write

import openclaw_core as oc


def test_sixteen_threads_see_no_exception_and_no_other_sessions_memory(root):
    workspace, stop = local(root, {"SOUL.md": "soul 0 0", "MEMORY.md": "mark-main"}), threading.Event()
    sessions = ["main", *(f"agent:main:chat:group:{n}" for n in range(15))]
    marks = {session: f"mark-{session.rpartition(':')[2]}." for session in sessions}
    for session in sessions:
        workspace.memory(session).append(marks[session])

    def replace_files():
        for n in count():
            for name, text in (
                ("SOUL.md", f"soul {n} {n}"),
                ("skills/a/SKILL.md", skill("a", f"Version {n}.")),
            ):
                with suppress(PermissionError):  # Windows, while a reader has the file open.
                    oc.LocalHost().replace((root / name).as_posix(), text.encode())
            if stop.is_set():
                return

    def take_turns(session):
        for turn in range(40):
            prompt = workspace.prompt(
                session, oc.Budget(total_chars=900 + turn % 3), recall="mark" if turn % 4 else None
            )
            _, first, second = prompt.sections[2].text.split()
            assert (first, [each for each in sessions if marks[each] in prompt.text]) == (second, [session])

    with ThreadPoolExecutor(17) as pool:
        writer = pool.submit(replace_files)
        try:
            list(pool.map(take_turns, sessions))
        finally:
            stop.set()
        writer.result()


def test_memory_use_is_flat_when_every_turn_is_new():
    host = virtual_host({"SOUL.md": "word " * 200, "skills/a/SKILL.md": skill("a")})
    workspace, sizes = oc.Workspace("/ws", host=host), []
    tracemalloc.start()
    for turn in range(1_800):
        host.replace("/ws/USER.md", b"%d " % turn * 50)
        workspace.prompt(f"agent:main:chat:group:{turn}", oc.Budget(total_chars=9000 + turn))
        if turn % 600 == 599:
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 20_000


class FailingHost:
    """Passes every call on, but for the one whose number is `failing`."""

    def __init__(self, inner):
        self.inner, self.platform, self.calls, self.failing = inner, inner.platform, 0, None

    def view(self):
        return self

    def __getattr__(self, name):
        def call(*arguments):
            self.calls += 1
            if self.calls == self.failing:
                raise OSError(errno.EIO, "Input/output error")
            return getattr(self.inner, name)(*arguments)

        return call


def test_a_host_that_fails_at_any_one_call_is_reported_and_the_next_turn_recovers():
    files = {
        "/openclaw.json": "{$include: 'more.json'}",
        "/more.json": "{}",
        "/.env": "KEY=1",
        "SOUL.md": "calm",
        "BOOTSTRAP.md": "hello",
        ".openclaw/workspace-state.json": '{"setupCompletedAt": 1}',
        TODAY: "note",
        "memory/old/a.md": "kettle",
        "docs/a.md": "extra",
        "skills/g/a/SKILL.md": skill("a", requires={"bins": ["x"], "env": ["KEY"]}),
    }

    def start(warm):
        host = FailingHost(virtual_host(files, bins=["x"]))
        workspace = oc.Workspace("/ws", host=host, layout=oc.Layout().add("docs/*.md"))
        if warm:
            workspace.prompt("main", recall="kettle")
        host.calls = 0
        return host, lambda: workspace.prompt("main", recall="kettle")

    for warm in (False, True):
        host, turn = start(warm)
        healthy = turn().check()
        for failing in range(1, host.calls + 1):
            host, turn = start(warm)
            host.failing = failing
            with suppress(oc.OpenClawError):
                assert turn().check().text == healthy.text
            assert turn() == healthy


LIMITED = """import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
from openclaw_core.cli import main
sys.exit(main(sys.argv[1:]))"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a working memory cap")
@pytest.mark.parametrize("name", ["MEMORY.md", "skills/a/SKILL.md", "../openclaw.json"])
def test_an_oversized_file_is_refused_without_reading_it(root, name):
    os.truncate(write(root, {name: ""}) / name, 2 << 30)
    run = subprocess.run([sys.executable, "-c", LIMITED, "prompt", root], capture_output=True, text=True)
    assert ("larger than the limit" in run.stderr, run.stderr.count("\n")) == (True, 1)


def test_too_many_folders_are_refused():
    skills = virtual({f"skills/{n}/x": "" for n in range(20_001)}).skills()
    assert [each.code for each in skills.diagnostics] == ["too-many-folders"]


@pytest.mark.parametrize("session", [*OTHERS, GROUP, DIRECT, "global"])
def test_planted_markers_reach_nothing_that_another_session_can_get(session, caplog):
    config = {
        "env": {"KEY": "PLANTED"},
        "skills": {"entries": {"a": {"apiKey": "PLANTED", "env": {"OTHER": "${KEY}"}}}},
        "agents": {"defaults": {"userTimezone": "${KEY}"}},
    }
    files = {
        "/openclaw.json": json.dumps(config),
        "skills/a/SKILL.md": skill("a", requires={"env": ["KEY"], "config": ["env.KEY"]}, primaryEnv="KEY"),
        "MEMORY.md": b"kettle PLANTED \xe9",
        "memory/2026-03-23-PLANTED.md": b"kettle PLANTED \xe9",
    }
    caplog.set_level(logging.DEBUG)
    workspace = virtual(files, layout=oc.Layout().add("**/*.md"))
    prompt = workspace.prompt(session, oc.Budget(60), tools=workspace.tools(session), recall="kettle")
    got = [
        pickle.dumps(prompt),
        prompt.to_dict(),
        prompt._repr_html_(),
        workspace,
        workspace.config,
        pickle.dumps(workspace.skills()),
    ]
    for tool in workspace.tools(session):
        for value in ("kettle", "MEMORY.md", "memory/x.md", "a", "../../MEMORY.md", "../../../openclaw.json"):
            got += [tool(value), tool("a", value)]
    for call in (prompt.check, lambda: workspace.memory(session).get("MEMORY.md")):
        with pytest.raises(oc.OpenClawError) as error:
            call()
        got.append(error.value)
    assert "PLANTED" not in f"{got} {caplog.text}"


def test_a_plain_prompt_imports_nothing_heavy_and_writes_nothing(tmp_path):
    code = f"""import sys, openclaw_core as oc
events = []
sys.addaudithook(lambda name, details: events.append((name, details)))
oc.Workspace({str(SAMPLE)!r}).prompt("main")
import os
assert not [event for event in events if event[0].startswith(("socket.", "subprocess.", "os.mkdir"))]
assert not [event for event in events if event[0] == "open" and event[1][2] & (os.O_WRONLY | os.O_RDWR)]
print(*sys.modules)"""
    loaded = subprocess.run(
        [sys.executable, "-B", "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    heavy = {
        "pydantic",
        "pydantic_ai",
        "psycopg",
        "numpy",
        "tiktoken",
        "json5",
        "regex",
        "rich",
        "asyncio",
        "openclaw_core.gateway",
        "openclaw_core.doctor",
    }
    assert heavy.isdisjoint(loaded)
