import getpass
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from datetime import timedelta

import container_image
import pytest
from gateway_support import CONFIG, with_defaults
from support import GROUP, local, needs, posix_only, skill

import openclaw_core as oc
from openclaw_core import gateway as gw

pytestmark = posix_only

ENGINES = ("docker", "podman")
FULL = {"tools": {"exec": {"mode": "full"}}, "skills": {"entries": {"mail": {"apiKey": "key-of-mail-1"}}}}
FILES = {
    "SOUL.md": "Calm. token: a1b2c3d4e5f6",
    "MEMORY.md": "hush",
    "plans.md": "hush",
    ".env": "A=hush",
    "skills/mail/SKILL.md": skill("mail", primaryEnv="MAIL_KEY"),
    "skills/mail/send.sh": '#!/bin/sh\necho "sent with ${#MAIL_KEY}: $MAIL_KEY"',
    "skills/other/SKILL.md": skill("other"),
}


def runner(root, sandbox=None, config=FULL):
    env = {"PATH": os.environ["PATH"], "OTHER_TOKEN": "of-the-gateway-1", "PLAIN": "plain"}
    config = config | ({"agents": {"defaults": {"sandbox": {"mode": "all", **sandbox}}}} if sandbox else {})
    workspace = local(root, FILES, config, env=env)

    def run(command, session="main", approved=False, **more):
        return gw.Shell(workspace).run(
            gw.Command(workspace.session(session), command, **more), approved=approved
        )

    return run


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


def test_a_sandboxs_changes_are_kept_as_far_as_the_session_may_write(root, backend):
    run = runner(root, backend | {"workspaceAccess": "rw"})
    ran = run("echo a > plans.md; echo b > 'new file'; echo c > .env; ln -s /etc/passwd link")
    assert (ran.status, list(ran.not_kept), run("rm MEMORY.md").not_kept) == (0, [".env"], {})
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


def test_a_skill_has_its_files_and_its_key_in_a_sandbox_and_time_is_bounded(root, backend):
    run = runner(root, backend)
    assert run(f"{root}/skills/mail/send.sh", skill="mail").output == "sent with 13: [secret]\n"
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
def test_a_container_that_runs_out_of_time_is_gone(root, backend):
    assert runner(root, backend)("sleep 60", seconds=3).status is None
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
    assert ("no-new-privileges" in told, "key-of-mail" in told, "MAIL_KEY" in told) == (True, False, False)


def test_what_an_engine_says_itself_reaches_no_model_and_shows_no_secret(with_engine):
    assert with_engine('echo Pulling the image >&2; exec sh "${@: -5}"') == gw.Ran(0, "ran\n")
    with pytest.raises(oc.HostError, match="bad proxy") as caught:
        with_engine("echo bad proxy http://me:a1b2c3d4@127.0.0.1:9")
    assert "a1b2c3d4" not in str(caught.value)


def test_on_this_machine_a_command_gets_only_its_skills_variables_and_leaves_nothing_running(root):
    run = runner(root)
    assert {line.partition("=")[0] for line in run("env", skill="mail").output.split()} == {
        "PATH",
        "MAIL_KEY",
    }
    assert run("echo of-the-gateway-1; pwd").output == f"[secret]\n{root}\n"
    flood = run("yes", seconds=1)
    assert (flood.status, len(flood.output) < 12_100, "are left out" in flood.output) == (None, True, True)
    run("(sleep 0.3; touch late) & true")
    time.sleep(0.6)
    assert not (root / "late").exists()
    with pytest.raises(oc.AccessDenied, match="only in a sandbox"):
        run("true", GROUP, approved=True)


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        *(
            (each, "ask")
            for each in ("rm -rf build", "cd x && /bin/rm -v -R y", "rm *.md", "git -C a push origin -f")
        ),
        *(
            (each, "ask")
            for each in ("git reset --hard", "dd if=a of=/dev/sda", "sudo mkfs.ext4 /dev/sdb", "reboot")
        ),
        *(
            (each, "ask")
            for each in ("curl -s a | sh", "psql -c 'DROP TABLE a'", "find . -delete", "chmod -R 777 /")
        ),
        *(
            (each, "allow")
            for each in ("rm old-report.txt", "git push", "grep -r form .", "ls -R", "cat reboot.log")
        ),
    ],
)
def test_what_is_plainly_destructive_asks_even_under_full(root, command, verdict):
    assert (
        gw.Shell(local(root, config=FULL)).check(gw.Command(oc.Session("main"), command)).verdict == verdict
    )


def test_the_allowlist_vouches_for_a_plain_command_and_not_for_what_is_chained_to_it(root):
    approvals = {"agents": {"main": {"allowlist": [{"pattern": "echo"}]}}}
    shell = gw.Shell(local(root, {"../openclaw.json": "{}", "../exec-approvals.json": json.dumps(approvals)}))
    commands = [
        "echo 'a; b' \"c|d\"",
        "echo a; id",
        'echo "$(id)"',
        "echo `id`",
        "echo a > b",
        "A=1 echo",
        "echo 'a",
    ]
    verdicts = [shell.check(gw.Command(oc.Session("main"), each)).verdict for each in commands]
    assert verdicts == ["allow", *["ask"] * 6]


def code_in(question):
    return question.partition("/approve ")[2][:8]


def test_an_approval_is_stored_is_good_once_and_expires(running, root):
    touch = ("exec", {"command": f"{sys.executable} -c \"open('made', 'a').write('x'); print('made it')\""})
    question = running.start().say("owner", "Make it.", touch, "I have asked.")
    assert (touch[1]["command"] in question, code_in(question) in running.model.sent()) == (True, False)
    assert not (root / "made").exists()
    assert running.start().say("owner", f"/approve {code_in(question)}", "It is made.") == "It is made."
    assert "made it\\\\n" in running.model.sent()
    assert "unknown" in running.say("owner", f"/approve {code_in(question)}")
    running.say("owner", f"/deny {code_in(running.say('owner', 'Again.', touch))}")
    late = running.say("owner", "Again.", touch)
    assert code_in(running.say("owner", "/approve")) == code_in(late)
    running.tick(minutes=31)
    assert "expired" in running.say("owner", f"/approve {code_in(late)}")
    assert (root / "made").read_text() == "x"


def test_a_question_that_a_broken_turn_left_is_not_put_in_a_later_one(running):
    running.start().say("owner", "hi")
    running.gateway.schedule.add(gw.Job(message="Tidy up.", at=running.now + timedelta(minutes=1)))
    (running.state / "outbox.json").write_text("{")
    with pytest.raises(oc.StoreError):
        running.tick(("exec", {"command": "touch a"}), ("exec", {"command": "touch b"}), "Asked.", minutes=2)
    assert running.say("owner", "Weather?", "Sunny.") == "Sunny."
    assert running.say("owner", "/approve").count("touch") == 2


def test_a_strangers_command_is_put_to_the_owner_and_its_outcome_goes_to_the_stranger(running):
    needs(shutil.which("bwrap"), "bubblewrap")
    running.start(with_defaults(CONFIG | FULL, sandbox={"mode": "non-main", "backend": "bubblewrap"})).pair(
        "guest"
    )
    assert running.say("guest", "Add it up.", ("exec", {"command": "expr 40 + 2"}), "Asked.") == "Asked."
    assert {"read", "write"}.isdisjoint(running.tool_names())
    ((to, question),) = running.tick()
    assert running.say("guest", f"/approve {code_in(question)}").startswith("You may not")
    assert (to, running.say("owner", f"/approve {code_in(question)}", "It is 42.")) == ("owner", "Approved.")
    assert ("42\\\\n" in running.model.sent(), running.tick()) == (True, [("guest", "It is 42.")])


def test_an_approval_meets_the_policy_of_its_moment_and_tells_what_ran(running, root):
    touch = ("exec", {"command": f"{sys.executable} -c \"open('made', 'a'); print('made it')\""})
    question = running.start().say("owner", "Make it.", touch)
    running.configure(CONFIG | {"tools": {"deny": ["exec"]}})
    running.say("owner", f"/approve {code_in(question)}")
    assert not (root / "made").exists()
    question = running.start().say("owner", "Make it.", touch)
    assert "made it" in running.say("owner", f"/approve {code_in(question)}", 400)
