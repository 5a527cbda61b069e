"""Against a registry on loopback. With OPENCLAW_PACKAGE set, also against OpenClaw's own client."""

import io
import json
import os
import subprocess
import time

import pytest
from clawhub_server import COMMIT, ClawHubServer
from model_server import serving
from support import local, skill, write

import openclaw_core as oc
from openclaw_core.clawhub import transport
from openclaw_core.cli import main

PACKAGE = os.environ.get("OPENCLAW_PACKAGE")
FIRST = {
    "SKILL.md": skill("tides", "One.", requires={"bins": ["moon"]}),
    "lib/a.py": "",
    "lib-é.md": "",
    "Z": "",
}
SECOND = {"SKILL.md": skill("tides", "Two.")}


@pytest.fixture
def server(registry):
    registry.releases[0].files = FIRST
    return registry


@pytest.fixture
def hub(root, server):
    return oc.ClawHub(oc.Workspace(root))


def tree(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def test_search_preview_install_update_and_remove(root, server):
    workspace = oc.Workspace(write(root, {".agents/skills/old/SKILL.md": skill("tides")}))
    hub, before = oc.ClawHub(workspace), tree(root)
    assert [(each.name, each.version) for each in hub.search("tid")] == [("@ann/tides", "1.0.0")]
    release = hub.preview("Tides")
    assert all(part in str(release) for part in ("programs moon", "be gated", "old/SKILL.md", "clean"))
    assert tree(root) == before
    hub.install(release)
    assert (workspace.skills()[0], hub.installed()) == (release.skill, {"@ann/tides": "1.0.0"})
    assert hub.update("tides") is None
    server.publish("ann", "tides", "2.0.0", SECOND)
    server.publish("bob", "tides", "9.0.0", SECOND)
    write(root, {"skills/tides/lib/__pycache__/a.pyc": ""})
    assert (hub.update("tides").version, (root / "skills/tides/lib").exists()) == ("2.0.0", False)
    assert hub.update("tides@1.0.0").skill.description == "One."
    hub.remove("@ann/tides")
    assert (tree(root).keys() - before.keys(), hub.installed()) == ({".clawhub/lock.json"}, {})


@pytest.mark.parametrize("edit", ["SKILL.md", "notes/mine.md"])
def test_edits_and_other_skills_are_lost_only_by_force(root, server, hub, edit):
    hub.install("tides")
    server.publish("ann", "tides", "2.0.0", SECOND)
    server.publish("bob", "tides", "9.0.0", SECOND)
    with pytest.raises(oc.InstallError, match="another skill"):
        hub.install("@bob/tides")
    before = tree(write(root, {f"skills/tides/{edit}": "Mine."}))
    for call in (hub.update, hub.remove, hub.install):
        with pytest.raises(oc.InstallError, match="has been edited"):
            call("@ann/tides")
    assert tree(root) == before
    assert hub.update("tides", force=True).version == "2.0.0"


def test_an_ambiguous_name_lists_its_owners(server, hub):
    server.publish("bob", "tides", "9.0.0", SECOND)
    with pytest.raises(oc.ClawHubError, match="@ann/tides, @bob/tides"):
        hub.install("tides")
    for name, error in (
        ("none", "has no none"),
        ("../x", "no skill's name"),
        ("skills-sh:a/b/c", "no verdict"),
    ):
        with pytest.raises(oc.OpenClawError, match=error):
            hub.install(name)


@pytest.mark.parametrize("folder", ["", "skills/bad"])
@pytest.mark.parametrize(
    ("verdict", "cause"),
    [
        ({"decision": "blocked"}, "malicious"),
        ({"security": {"status": "malicious"}}, "malicious"),
        ({"reasons": ["moderation.malware_blocked"]}, "malicious"),
        ({"security": {"status": "pending"}}, "pending"),
        ({"security": None}, "no security verdict"),
        ({"error": {"code": "down"}}, "no security verdict"),
        ({"publisherHandle": "other"}, "no security verdict"),
        ({"slug": "other"}, "no security verdict"),
        ({"version": "cd" * 20}, "no security verdict"),
        ({"security": {"status": "stale"}, "reasons": ["scan:pending"]}, "pending"),
    ],
)
def test_what_is_malicious_or_has_no_verdict_is_never_downloaded(root, server, hub, verdict, cause, folder):
    server.publish("ann", "bad", "1.0.0", SECOND, verdict, folder)
    with pytest.raises(oc.ClawHubError, match=cause):
        hub.install("bad", force=True, despite_doubts=True)
    assert (tree(root), [path for path, _ in server.requests if "download" in path or "zip" in path]) == (
        {},
        [],
    )


def test_a_suspicious_release_must_be_asked_for_and_one_from_github_is_its_folder(root, server, hub):
    doubted = {"ok": False, "decision": "fail", "security": {"status": "suspicious"}}
    server.publish("ann", "odd", "1.0.0", SECOND | {".clawhub/origin.json": "forged"}, doubted, "a/odd")
    with pytest.raises(oc.InstallError, match="suspicious"):
        hub.install("odd")
    assert hub.install("odd", despite_doubts=True).version == COMMIT
    installed = tree(root / "skills/odd")
    assert (set(installed), b"forged" in b"".join(installed.values())) == (
        {"SKILL.md", ".clawhub/origin.json"},
        False,
    )


def test_the_token_goes_to_its_own_origin_only(root, server):
    with serving(ClawHubServer()) as elsewhere:
        elsewhere.releases, server.downloads = server.releases, elsewhere.url
        hub = oc.ClawHub(oc.Workspace(root), token="hush-1")
        server.faults = [(302, {"Location": f"{elsewhere.url}/api/v1/skills/tides"})]
        hub.install("tides")
    assert [{token for _, token in each.requests} for each in (server, elsewhere)] == [
        {"Bearer hush-1"},
        {None},
    ]
    assert b"hush" not in repr(hub).encode() + b"".join(tree(root).values())


def test_retries_rate_limits_and_size_limits(server, hub, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.faults = [(503, {}), (500, {"Retry-After": 7}), (502, {})]
    assert (len(hub.search("tides")), pauses) == (1, [1, 7, 10])
    for faults, cause in (
        ([(503, {})] * 4, "answered 503"),
        ([(503, {"Retry-After": 61})], "answered 503"),
        ([(429, {"RateLimit-Reset": 34})], "in 34 seconds"),
        ([None, None, (503, {})], "answered 503"),
        ([(200, {})], "does not answer as ClawHub does"),
    ):
        server.faults = faults
        with pytest.raises(oc.ClawHubError, match=cause):
            hub.install("tides")
        assert server.faults == []
    monkeypatch.setattr(transport, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(oc.ClawHubError, match="larger than 100 bytes"):
        hub.install("tides")


def test_nothing_is_left_half_installed(root, server, hub):
    class Full(oc.LocalHost):
        def replace(self, *_):
            raise OSError("full")

    hub.install("tides")
    before = tree(root)
    server.publish("ann", "tides", "2.0.0", SECOND)
    with pytest.raises(oc.HostError):
        oc.ClawHub(oc.Workspace(root, host=Full())).update("tides")
    server.publish("ann", "tides", "3.0.0", SECOND | {"../out": ""})
    with pytest.raises(oc.InstallError, match="leads out"):
        hub.update("tides")
    assert tree(root) == before
    with pytest.raises(oc.InstallError, match="another registry"):
        oc.ClawHub(local(root), f"{server.url}/other").update("tides")
    write(root, {".clawhub/lock.json": "{"})
    with pytest.raises(oc.InstallError, match="not a lock file"):
        hub.install("tides@2.0.0", force=True)


def test_the_command_line(root, server, capsys, monkeypatch):
    def run(*arguments):
        status = main(["skills", *arguments, *([] if arguments[0] == "search" else [str(root)])])
        return status, "".join(capsys.readouterr())

    status, said = run("search", "tides")
    assert (status, "@ann/tides" in said, "\x1b" in said) == (0, True, False)
    status, said = run("install", "tides@1.0.0")
    assert (status, "Needs: programs moon" in said, tree(root)) == (1, True, {})
    monkeypatch.setattr("sys.stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})("y\n"))
    assert run("install", "tides")[0] == 0
    server.publish("ann", "tides", "2.0.0", SECOND)
    assert "Updated @ann/tides to 2.0.0" in run("update", "all", "--yes")[1]
    assert (run("remove", "tides")[0], run("update", "tides")[0]) == (0, 1)


@pytest.mark.skipif(not PACKAGE, reason="needs OpenClaw's npm package, and its Node.js on PATH")
@pytest.mark.parametrize("folder", ["", "a/b"])
def test_either_tool_manages_what_the_other_installed(root, server, hub, tmp_path, folder):
    def openclaw(*arguments):
        env = {name: os.environ[name] for name in ("PATH", "CLAWHUB_URL", "CLAWHUB_GITHUB_CODELOAD_BASE_URL")}
        command = ["node", f"{PACKAGE}/openclaw.mjs", "skills", *arguments]
        return subprocess.run(command, env=env | {"HOME": str(tmp_path)}, capture_output=True, text=True)

    def records():
        entry = json.loads((root / ".clawhub/lock.json").read_text())["skills"]["tides"]
        origin = json.loads((root / "skills/tides/.clawhub/origin.json").read_text())
        left_out = ("installedAt", "verification", "sourceUrl")
        return [
            {key: value for key, value in each.items() if key not in left_out} for each in (entry, origin)
        ]

    server.releases[0].folder = folder
    config = {"agents": {"defaults": {"workspace": str(root)}}, "update": {"checkOnStart": False}}
    write(tmp_path, {".openclaw/openclaw.json": json.dumps(config)})
    done = openclaw("install", "@ann/tides")
    assert done.returncode == 0, done.stderr
    theirs = records()
    hub.remove("tides")
    hub.install("tides")
    assert records() == theirs
    server.publish("ann", "tides", "2.0.0", SECOND)
    done = openclaw("update", "tides")
    assert (done.returncode, hub.installed()) == (0, {"@ann/tides": "2.0.0"}), done.stdout + done.stderr


def test_what_is_installed_is_judged_again_and_stays_its_unknown_owners(root, server, hub):
    hub.install("tides")
    server.releases[0].verdict = {"decision": "blocked"}
    with pytest.raises(oc.ClawHubError, match="malicious"):
        hub.update("tides")
    lock = root / ".clawhub/lock.json"
    lock.write_text(lock.read_text().replace("ownerHandle", "other"))
    server.publish("bob", "tides", "9.0.0", SECOND)
    with pytest.raises(oc.ClawHubError, match="several owners"):
        hub.install("@bob/tides")
    server.publish("bob", "clash", "1.0.0", SECOND | {"a": "", "a/b": ""})
    with pytest.raises(oc.InstallError, match="also a file"):
        hub.install("clash")
