import errno
import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading

import container_image
import pytest
from shell_support import FILES, FULL, runner
from support import GROUP, needs, posix_only, skill, write

import openclaw_core as oc
from openclaw_core import gateway as gw

pytestmark = posix_only

ENGINES = ("docker", "podman")


@pytest.fixture(scope="session")
def sshd(tmp_path_factory):
    needs(program := shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin"), "sshd")
    folder = tmp_path_factory.mktemp("sshd")
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    options = [
        "ListenAddress=127.0.0.1",
        f"AuthorizedKeysFile={folder}/user.pub",
        "StrictModes=no",
        "PidFile=none",
    ]
    command = [program, "-D", "-e", "-f", os.devnull, "-p", str(port), "-h", folder / "host"]
    with subprocess.Popen(
        [*command, *(f"-o{each}" for each in options)], stderr=subprocess.PIPE, text=True
    ) as server:
        assert "listening" in server.stderr.readline()
        yield {
            "target": f"{getpass.getuser()}@127.0.0.1:{port}",
            "identityFile": str(folder / "user"),
            "knownHostsFile": str(folder / "known"),
            "workspaceRoot": str(folder / "far away"),
        }
        server.kill()


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    (settings := tmp_path_factory.mktemp("podman") / "settings").write_text(container_image.PODMAN_SETTINGS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTAINERS_CONF", str(settings))
        with container_image.imported("docker") as docker, container_image.imported("podman") as podman:
            yield {"docker": docker, "podman": podman}


@pytest.fixture(params=["bubblewrap", "ssh", *ENGINES])
def backend(request):
    name = request.param
    if name in ENGINES:
        needs(name == "docker" or shutil.which(name), name)
        if not (image := request.getfixturevalue("images")[name]):
            pytest.skip(f"{name} can run no container here")
        return {"backend": name, "docker": {"image": image}}
    needs(shutil.which("bwrap"), "bubblewrap")
    return {"backend": name, **({"ssh": request.getfixturevalue("sshd")} if name == "ssh" else {})}


def test_a_sandbox_shows_only_what_the_session_may_read(root, backend):
    run, look = runner(root, backend | {"workspaceAccess": "ro"}), "find . -type f | sort; cat *.md; env"
    as_guest, as_owner = run(look, GROUP, approved=True).output, run(look).output
    assert ("Calm. token: [secret]" in as_guest, "hush" in as_guest, "MEMORY" in as_guest) == (
        True,
        False,
        False,
    )
    assert ("./plans.md" in as_owner, ".env" in as_owner, "PLAIN" in as_owner) == (True, False, False)
    assert run(f"cat {root}/plans.md").output == "hush"
    assert run(f"ls {root.parent}").status != 0
    assert run("touch new").status != 0
    assert "CapEff:\t0000000000000000" in run("cat /proc/self/status").output
    assert runner(root, backend)("ls -A").output == ""


def test_a_sandbox_has_a_network_only_if_configured(root, backend):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"bash -c ': > /dev/tcp/127.0.0.1/{server.getsockname()[1]}'"
        assert runner(root, backend)(connect).status == 1
        if backend["backend"] not in ENGINES:  # A container's loopback is its own.
            assert runner(root, backend | {"docker": {"network": "bridge"}})(connect).status == 0
    assert runner(root, backend)("cat /proc/net/route").output.splitlines()[1:] == []


@pytest.mark.parametrize("backend", ["bubblewrap"], indirect=True)
@pytest.mark.parametrize("network", ["", "None"])
def test_another_spelling_of_no_network_gives_none(root, backend, network):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"bash -c ': > /dev/tcp/127.0.0.1/{server.getsockname()[1]}'"
        assert runner(root, backend | {"docker": {"network": network}})(connect).status == 1


@pytest.mark.parametrize(
    ("name", "network"),
    [
        ("bubblewrap", "off"),
        ("ssh", "host"),
        ("docker", "HOST"),
        ("docker", "container:a"),
        ("podman", "ns:/a"),
    ],
)
def test_a_network_that_is_unknown_or_anothers_is_refused(root, name, network):
    with pytest.raises(oc.UsageError, match=r"sandbox\.docker\.network"):
        runner(root, {"backend": name, "docker": {"network": network}})("true")


def test_a_sandboxs_changes_are_kept_as_far_as_the_session_may_write(root, backend):
    run = runner(root, backend | {"workspaceAccess": "rw"})
    ran = run("echo a > plans.md; echo b > 'new file'; echo c > .env; ln -s /etc/passwd link")
    assert (ran.status, set(ran.not_kept), run("rm MEMORY.md").not_kept) == (0, {".env", "link"}, {})
    assert [(root / name).read_text() for name in ("plans.md", "new file", ".env")] == [
        "a\n",
        "b\n",
        "A=hush",
    ]
    assert not any(os.path.lexists(root / name) for name in ("MEMORY.md", "link"))
    assert sorted(run("echo x > SOUL.md; echo x > USER.md", GROUP, approved=True).not_kept) == [
        "SOUL.md",
        "USER.md",
    ]
    assert (root / "SOUL.md").read_text() == FILES["SOUL.md"]


def test_what_cannot_come_back_is_told_and_costs_no_file(root, backend):
    run = runner(root, backend | {"workspaceAccess": "rw"})
    ran = run("ln -sf SOUL.md plans.md; rm MEMORY.md; mkdir -p out/empty")
    assert set(ran.not_kept) == {"plans.md", "MEMORY.md", "out/empty"}
    assert [(root / name).read_text() for name in ("plans.md", "MEMORY.md")] == ["hush", "hush"]
    assert run("rm skills/other/SKILL.md").not_kept == {}
    assert run("rm plans.md; mkdir plans.md").not_kept == {"plans.md": "an empty folder is not kept"}


def test_a_skills_command_may_write_in_its_folder_if_that_is_the_workspaces(root, backend):
    write(root.parent, {"library/far/SKILL.md": skill("far")})
    config = FULL | {"skills": {"load": {"extraDirs": [str(root.parent / "library")]}}}
    run = runner(root, backend | {"workspaceAccess": "rw"}, config)
    assert run(f"mv plans.md {root}/skills/other/", skill="other") == gw.Ran(0, "")
    assert (root / "skills/other/plans.md").read_text() == "hush"
    assert "MEMORY.md" in run(f"mv MEMORY.md {root.parent}/library/far/", skill="far").not_kept
    assert (root / "MEMORY.md").read_text() == "hush"


@pytest.mark.parametrize("backend", ["bubblewrap"], indirect=True)
def test_nothing_stays_of_a_sandbox_and_its_removal_follows_no_link(root, backend, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    run = runner(root, backend | {"workspaceAccess": "rw"})
    mode = (outside := write(tmp_path, {"outside": "a"}) / "outside").stat().st_mode
    run(f"mkdir d; echo kept > d/a; ln -s {outside} d/link; chmod 0 d/a d")
    assert ((root / "d/a").read_text(), outside.stat().st_mode) == ("kept\n", mode)
    assert run(f"mkdir -p {'a/' * 1_200}").not_kept
    assert "bytes" in run("truncate -s 200M large").not_kept["*"]
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("backend", ["bubblewrap"], indirect=True)
def test_a_command_that_has_run_gives_its_result_though_the_storage_fails(root, backend, monkeypatch):
    def is_full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    run = runner(root, backend | {"workspaceAccess": "rw"})
    monkeypatch.setattr(oc.LocalHost, "create", is_full)
    ran = run("echo a > new; echo done")
    assert (ran.output, list(ran.not_kept)) == ("done\n", ["*"])


def test_output_and_errors_keep_their_order(root, backend):
    assert runner(root, backend)("echo 1; echo 2 >&2; echo 3; echo 4 >&2").output.split() == [*"1234"]


def test_a_skill_has_its_files_and_its_key_in_a_sandbox_and_time_is_bounded(root, backend):
    run = runner(root, backend)
    assert run(f"{root}/skills/mail/send.sh", skill="mail").output == "sent with 13: [secret]\n"
    assert run("skills/mail/send.sh", skill="mail").status == 0
    assert "MAIL_KEY" not in run("env", skill="other").output
    assert run("echo begun; sleep 30", seconds=3) == gw.Ran(None, "begun\n")


def test_a_sandbox_gets_only_the_proxy_that_its_config_gives(root, backend, tmp_path, monkeypatch):
    ours = "http://me:hush@127.0.0.1:9"
    (tmp_path / "config.json").write_text(json.dumps({"proxies": {"default": {"allProxy": ours}}}))
    for name, value in {"DOCKER_CONFIG": str(tmp_path), "https_proxy": ours, "FTP_PROXY": ours}.items():
        monkeypatch.setenv(name, value)
    rules = backend.get("docker", {}) | {"env": {"HTTPS_PROXY": "given"}}
    variables = runner(root, backend | {"docker": rules})("env").output.split()
    assert [each for each in variables if "proxy" in each.lower()] == ["HTTPS_PROXY=given"]


def test_a_command_can_run_what_it_puts_in_its_home(root, backend):
    command = "cat /bin/env > ~/env; chmod +x ~/env; ~/env sh -c 'echo ran; exit 125'"
    assert runner(root, backend)(command) == gw.Ran(125, "ran\n")


@pytest.mark.parametrize("backend", ENGINES, indirect=True)
def test_an_engines_failure_is_not_taken_for_the_commands(root, backend):
    with pytest.raises(oc.HostError, match=r"did not start.*lots"):
        runner(root, backend | {"docker": backend["docker"] | {"memory": "lots"}})("ls")


@pytest.mark.parametrize("backend", ENGINES, indirect=True)
def test_a_container_is_gone_once_its_time_is_up_or_it_is_interrupted(root, backend):
    run = runner(root, backend)
    assert run("sleep 60", seconds=3).status is None
    threading.Timer(3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run("sleep 60")
    listed = subprocess.check_output([backend["backend"], "ps", "--all"], text=True)
    assert backend["docker"]["image"] not in listed


@pytest.mark.parametrize("name", ["openshell", "podman", "ssh", "bubblewrap"])
def test_a_back_end_that_is_absent_or_unknown_runs_nothing(root, name, monkeypatch):
    run = runner(root, {"backend": name})
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(oc.UsageError):
        run(f"/usr/bin/touch {root.parent}/ran")
    assert not (root.parent / "ran").exists()


@pytest.fixture
def with_engine(root, tmp_path, monkeypatch):
    """Puts a script in Docker's place."""

    def run(script):
        (tmp_path / "docker").write_text(f"#!/bin/bash\n{script}")
        (tmp_path / "docker").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        return runner(root, {"backend": "docker"})("echo ran", skill="mail")

    return run


def test_a_container_is_asked_for_with_nothing_to_spare(with_engine, tmp_path):
    with pytest.raises(oc.HostError):
        with_engine(f'echo "$@" > {tmp_path}/told')
    told = (tmp_path / "told").read_text()
    assert {"--cap-drop=ALL", "--network=none", "--read-only", "--log-driver=none"} <= set(told.split())
    limits = {"--memory=1g", "--pids-limit=256", "--stop-timeout=0", f"--user={os.getuid()}:{os.getgid()}"}
    assert limits <= set(told.split())
    assert ("no-new-privileges" in told, "key-of-mail" in told, "MAIL_KEY" in told) == (True, False, False)


def test_what_an_engine_says_itself_reaches_no_model_and_shows_no_secret(with_engine):
    after_the_image = 'until [ "$1" = -- ]; do shift; done; shift 2; exec sh "$@"'
    assert with_engine(f"echo Pulling the image >&2; {after_the_image}") == gw.Ran(0, "ran\n")
    with pytest.raises(oc.HostError, match="bad proxy") as caught:
        with_engine("echo bad proxy http://me:a1b2c3d4@127.0.0.1:9")
    assert "a1b2c3d4" not in str(caught.value)
