"""One suite for every Host, then what is particular to the local one."""

import errno
import io
import os
import time
from datetime import datetime

import pytest
from support import NOW, clock, posix_only, settle, write

import openclaw_core as oc

FILES = {"a.md": "one", "sub/b.md": b"\xff\x00"}


@pytest.fixture(params=["local", "virtual", "s3", "memory", "file"])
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
    storage = request.getfixturevalue("s3") if request.param == "s3" else {}
    host = oc.FsspecHost(f"{request.param}://bucket/{root.parent.name}", **options, **storage)
    for name, data in FILES.items():
        host.create(f"/ws/{name}", data.encode() if isinstance(data, str) else data)
    return host, "/ws"


def test_reads_bytes_and_lists_folders(place):
    host, top = place
    assert host.read(f"{top}/sub/b.md", 2) == b"\xff\x00"
    assert host.entries(top) == {"a.md": "file", "sub": "folder"}
    assert host.resolve(f"{top}/sub/../new/./c.md") == f"{top}/new/c.md"


def test_refusals_are_os_errors(place):
    host, top = place
    with pytest.raises(FileNotFoundError):
        host.read(f"{top}/none.md", 9)
    with pytest.raises(FileNotFoundError):
        host.entries(f"{top}/none")
    with pytest.raises(NotADirectoryError):
        host.entries(f"{top}/a.md")
    with pytest.raises(OSError, match=r"regular|denied"):
        host.read(f"{top}/sub", 9)
    with pytest.raises(OSError, match="limit") as refusal:
        host.read(f"{top}/a.md", 2)
    assert refusal.value.errno == errno.EFBIG


def test_stamps_change_with_content_and_only_then(place, request):
    host, top = place
    paths = [f"{top}/a.md", f"{top}/sub", f"{top}/sub/new.md", f"{top}/a.md/below"]
    time.sleep(2.1) if "memory" in request.node.name else settle()  # It has only times, which may be coarse.
    before = host.stamps(paths)
    assert host.stamps(paths) == before
    assert [stamp is None for stamp in before] == [False, False, True, True]
    host.replace(paths[0], b"two")
    host.create(paths[2], b"")
    assert [old != new for old, new in zip(before, host.stamps(paths), strict=True)] == [
        True,
        True,
        True,
        False,
    ]


def test_machine_facts_are_the_injected_ones(place):
    host, _ = place
    assert (host.now(), host.platform, list(host.env_names())) == (NOW, "linux", ["Name"])
    assert (host.getenv("Name"), host.getenv("NAME"), host.getenv("HOME")) == ("value", None, None)
    assert host.programs(["sh"]) == {}


def test_creates_moves_and_removes(place):
    host, top = place
    host.create(f"{top}/x/y/new.md", b"abc")
    with pytest.raises(FileExistsError):
        host.create(f"{top}/x/y/new.md", b"other")
    with pytest.raises(FileExistsError):
        host.move(f"{top}/x", f"{top}/sub")
    host.move(f"{top}/x", f"{top}/z")
    assert host.tail(f"{top}/z/y/new.md", 2) == b"bc"
    host.remove(f"{top}/z")
    assert set(host.entries(top)) == {"a.md", "sub"}


def test_appends_under_a_lock_or_offers_neither(place):
    host, top = place
    try:
        lock = host.lock(f"{top}/locks/one")
    except io.UnsupportedOperation:
        with pytest.raises(io.UnsupportedOperation):
            host.append(f"{top}/a.md", b"+")
        return
    with lock:
        host.append(f"{top}/a.md", b"+")
        host.append(f"{top}/new/c.md", b"first")
    assert (host.read(f"{top}/a.md", 9), host.read(f"{top}/new/c.md", 9)) == (b"one+", b"first")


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
