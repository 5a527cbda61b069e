"""After any history of changes, a long-lived Workspace gives exactly what a new one gives."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import GROUP, NOW, TODAY, posix_only, skill, write

import openclaw_core as oc

FILES = [
    "SOUL.md",
    "soul.md",
    "MEMORY.md",
    TODAY,
    "memory/2026-03-24-x.md",
    "memory/sub/a.md",
    "docs/a.md",
    "BOOTSTRAP.md",
]
FILES += [
    "skills/a/SKILL.md",
    "skills/a/skill.md",
    "skills/a/b/SKILL.md",
    "../skills/a/SKILL.md",
    "../other/SKILL.md",
]
PATHS = st.sampled_from([*FILES, "memory", "docs", "skills", "skills/a", "../other"])
TEXTS = [
    skill("a", "kettle one"),
    skill("a", "kettle two"),
    skill("b", requires={"bins": ["tool"], "env": ["KEY"]}),
    b"kettle\xe9",
    "",
]
CONFIGS = [
    {},
    {"skills": {"entries": {"a": {"enabled": False}}, "load": {"allowSymlinkTargets": ["other"]}}},
    {
        "agents": {"defaults": {"bootstrapMaxChars": 40, "userTimezone": "Pacific/Auckland"}},
        "env": {"KEY": "1"},
    },
    {"$include": "missing.json"},
]


class TrustingHost(oc.LocalHost):
    """Marks a file by its true state at once, so that the caches are really used between steps."""

    def stamps(self, paths):
        return [self._stamp(path) for path in paths]

    @staticmethod
    def _stamp(path):
        try:
            info = os.stat(path)
            content = (
                sorted(oc.LocalHost().entries(path).items())
                if os.path.isdir(path)
                else Path(path).read_bytes()
            )
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            return error.errno
        return info.st_ino, info.st_ctime_ns, info.st_mode, content


def observe(open_workspace):
    try:
        workspace = open_workspace()
        prompts = [workspace.prompt(session, recall="kettle") for session in ("main", GROUP)]
        hits = workspace.memory("main").search("kettle")
        return prompts, workspace.skills(), hits, hits.diagnostics
    except oc.ConfigError as error:
        return str(error)


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.root = write(self.top / "ws", dict.fromkeys(FILES[::2], TEXTS[0]) | {"../bin/tool": ""})
        self.env, self.now = {"PATH": str(self.top / "bin")}, NOW
        self.long_lived = [self.open(host) for host in (oc.LocalHost, TrustingHost)]

    def open(self, host=oc.LocalHost):
        return oc.Workspace(
            self.root, host=host(self.env, clock=lambda: self.now), layout=oc.Layout().add("docs/*.md")
        )

    def write(self, name, text):
        write(self.root, {name: text})

    @rule(name=st.sampled_from(FILES), text=st.sampled_from(TEXTS))
    def edit(self, name, text):
        with suppress(OSError):
            self.write(name, text)

    @rule(name=PATHS)
    def delete(self, name):
        with suppress(OSError):
            oc.LocalHost().remove(str(self.root / name))

    @rule(source=PATHS, other=PATHS)
    def rename(self, source, other):
        with suppress(OSError):
            os.replace(self.root / source, self.root / other)

    @rule(name=PATHS, other=PATHS)
    def link(self, name, other):
        self.delete(name)
        with suppress(OSError):
            (self.root / name).symlink_to(self.root / other)

    @rule(source=PATHS, other=PATHS)
    def move_and_leave_a_link(self, source, other):
        self.delete(other)
        self.rename(source, other)
        self.link(source, other)

    @rule(config=st.none() | st.sampled_from(CONFIGS))
    def configure(self, config):
        self.delete("../openclaw.json")
        if config is not None:
            self.write("../openclaw.json", json.dumps(config))

    @rule(mode=st.sampled_from([0o644, 0o755]), on_path=st.booleans(), key=st.sampled_from(["", "1"]))
    def change_the_machine(self, mode, on_path, key):
        (self.top / "bin/tool").chmod(mode)
        self.env.update(PATH=str(self.top / "bin") * on_path, KEY=key)

    @rule()
    def midnight(self):
        self.now += timedelta(days=1)

    @invariant()
    def nothing_is_stale(self):
        fresh = observe(self.open)
        for workspace in self.long_lived:
            assert observe(lambda workspace=workspace: workspace) == fresh

    def teardown(self):
        shutil.rmtree(self.top)


TestChanges = posix_only(Changes.TestCase)
TestChanges.settings = settings(max_examples=settings().max_examples // 3, stateful_step_count=20)


def test_changes_by_another_replica(database):
    ours, theirs, fresh = database(), database(), database()

    class ChangesInPostgres(Changes):
        link = move_and_leave_a_link = None  # It has no links.

        def __init__(self):
            self.tenant = os.urandom(8).hex()
            self.other = theirs.for_tenant(self.tenant)
            for name in FILES[::2]:
                self.write(name, TEXTS[0])
            super().__init__()

        def open(self, host=None):
            host = (ours if host else fresh).for_tenant(self.tenant)
            host.machine = oc.LocalMachine(self.env, clock=lambda: self.now)
            return oc.Workspace("/ws", host=host, layout=oc.Layout().add("docs/*.md"))

        def write(self, name, text):
            self.other.replace(f"/ws/{name}", text.encode() if isinstance(text, str) else text)

        @rule(name=st.sampled_from(FILES))
        def append(self, name):
            with suppress(OSError):
                self.other.append(f"/ws/{name}", b"\n- kettle three")

        @rule(name=PATHS)
        def delete(self, name):
            with suppress(OSError):
                self.other.remove(f"/ws/{name}")

        @rule(source=PATHS, other=PATHS)
        def rename(self, source, other):
            with suppress(OSError):
                self.other.move(f"/ws/{source}", f"/ws/{other}")

    run_state_machine_as_test(ChangesInPostgres, settings=TestChanges.settings)
