"""One suite for every Host, then what is particular to the local one."""

import io
import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from filelock import FileLock
from support import NOW, clock, posix_only, settle, write

import openclaw_core as oc
from openclaw_core.host.contract import FILES, WritableHostContract


@pytest.fixture(params=["local", "virtual", "s3", "memory", "file", "postgres", "postgres view"])
def place(request, root):
    options = {"env": {"Name": "value"}, "clock": clock, "platform": "linux"}
    if request.param == "local":
        return oc.LocalHost(**options), write(root, FILES).resolve().as_posix()
    if request.param == "virtual":
        return oc.VirtualHost({f"/ws/{name}": data for name, data in FILES.items()}, **options), "/ws"
    if request.param == "file":
        for path in write(root, FILES).rglob("*.md"):
            os.utime(path, (9, 9))
        return oc.FsspecHost(root.parent.as_uri(), **options), "/ws"
    if request.param.startswith("postgres"):
        host = request.getfixturevalue("database")(**options)
        host = host.view() if request.param.endswith("view") else host
    else:
        storage = request.getfixturevalue("s3") if request.param == "s3" else {}
        host = oc.FsspecHost(f"{request.param}://bucket/{root.parent.name}", **options, **storage)
    for name, data in FILES.items():
        host.create(f"/ws/{name}", data)
    return host, "/ws"


class TestOurHosts(WritableHostContract):
    pass


def test_machine_facts_are_the_injected_ones(place):
    host, _ = place
    assert (host.now(), host.platform, list(host.env_names())) == (NOW, "linux", ["Name"])
    assert (host.getenv("Name"), host.getenv("NAME"), host.getenv("HOME")) == ("value", None, None)
    assert host.programs(["sh"]) == {}


def test_an_incomplete_host_fails_at_once_and_names_what_it_lacks():
    class Partial(oc.Host):
        def read(self, path, limit):
            return b""

    with pytest.raises(TypeError, match=r"entries.*stamps"):
        Partial()
    with pytest.raises(oc.UsageError, match="lacks stamps, entries"):
        oc.Workspace("/ws", host=io.BytesIO())


def test_a_clock_without_a_zone_is_refused():
    with pytest.raises(oc.UsageError, match="time zone"):
        oc.VirtualHost({}, clock=lambda: datetime.fromisoformat("2026-01-01")).now()


@posix_only
def test_a_program_is_an_executable_regular_file(tmp_path):
    write(tmp_path, {"tool": "", "plain": "", "folder/x": "", "sub/deep": ""})
    for name in ("tool", "sub/deep"):
        (tmp_path / name).chmod(0o755)
    (tmp_path / "later").symlink_to(tmp_path / "sub/later")
    host, names = (
        oc.LocalHost({"PATH": str(tmp_path)}),
        ["tool", "plain", "folder", "sub/deep", "later", "\0"],
    )
    settle()
    assert list(host.programs(names)) == ["tool"]
    (tmp_path / "plain").chmod(0o755)
    (tmp_path / "tool").chmod(0o644)
    (tmp_path / "sub/deep").rename(tmp_path / "sub/later")
    assert list(host.programs(names)) == ["plain", "later"]


def test_windows_rules_follow_the_injected_platform(tmp_path):
    write(tmp_path, {"a/GH.EXE": "", "b/run.cmd": "", "b/notes.txt": "", "b/bare": ""})
    env = {"Path": f"{tmp_path / 'a'};{tmp_path / 'b'}", "PathExt": ".EXE;.CMD"}
    names = ["gh", "Run", "run.cmd", "notes", "bare"]
    assert list(oc.LocalHost(env, "win32").programs(names)) == ["gh", "Run", "run.cmd"]
    assert list(oc.VirtualHost({}, env, ["GH.EXE", "notes.txt"], "win32").programs(names)) == ["gh"]


def test_a_virtual_windows_machine_takes_windows_paths():
    host = oc.VirtualHost(
        {r"C:\Users\a\.openclaw\workspace\SOUL.md": "calm"}, {"UserProfile": r"C:\Users\a"}, platform="win32"
    )
    workspace = oc.Workspace.discover(host=host)
    assert workspace.path == "C:/Users/a/.openclaw/workspace"
    assert "calm" in oc.Workspace(r"c:\users\A\.openclaw\workspace", host=host).prompt("main").text


@posix_only
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="regular"):
        oc.LocalHost().read(str(tmp_path / "pipe"), 9)


def test_a_lock_holds_against_other_threads(tmp_path):
    host, inside = oc.LocalHost(), []

    def company(number):
        with host.lock(f"{tmp_path.as_posix()}/.lock"):
            inside.append(number)
            time.sleep(0.002)
            others = len(inside) - 1
            inside.remove(number)
        return others

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(company, range(20))) == [0] * 20


def test_waiting_for_a_lock_ends_and_leaves_it_to_its_holder(tmp_path, monkeypatch):
    monkeypatch.setattr("openclaw_core.host.disk._LOCK_SECONDS", 0)
    host, path = oc.LocalHost(), f"{tmp_path.as_posix()}/.lock"
    with FileLock(path):
        for _ in range(2):
            with pytest.raises(TimeoutError), host.lock(path):
                pass
    with host.lock(path), pytest.raises(TimeoutError):
        FileLock(path).acquire(timeout=0)
