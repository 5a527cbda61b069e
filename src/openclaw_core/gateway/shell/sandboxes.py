"""The back ends. Each runs one command on a copy of some files, in a sandbox that is made for it alone."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...config.agents import Agent
from ...config.schema.running import ContainerRules, Ssh
from ...errors import HostError, UsageError
from ...text.plain import clip, one_line
from ...text.secrets import find_secrets, mask
from .process import Finished, run_process
from .staging import OPEN_UP, Left, Tree, pack, read_back, staged, unpack

ROOT = "/workspace"
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_STARTED = "openclaw-sandbox-started"
# The variables come by stdin, so that no list of processes shows them and they cannot steer the back end.
_START = ("/bin/sh", "-c", f'eval "$(cat)"; echo {_STARTED}; exec "$@" </dev/null 2>&1', "sh")
# Unasked, both engines hand a container their own proxies, passwords included.
_PROXIES = [
    case(f"{kind}_proxy") for kind in ("http", "https", "ftp", "all", "no") for case in (str.lower, str.upper)
]
_SYSTEM = """/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache /etc/ssl/certs
    /etc/localtime /etc/resolv.conf /etc/hosts""".split()  # noqa: SIM905
_SETUP_SECONDS = 120
_NO_DOWNLOAD = "the download failed"


class Task(NamedTuple):
    """`private` are the folders of this machine that must not show, even if they lie among the system's."""

    argv: Sequence[str]
    env: Mapping[str, str]
    seconds: float
    files: Tree
    is_writable: bool
    private: Sequence[str]


class Done(NamedTuple):
    """`left` is None if the files could not be changed, and the cause if they could not be read back."""

    finished: Finished
    left: Left | str | None


def run_in_sandbox(backend: str, agent: Agent, task: Task) -> Done:
    """Raises UsageError if the back end is unknown or absent, and HostError if it fails to start."""
    is_container = backend in ("docker", "podman")
    if not (is_container or backend in ("bubblewrap", "bwrap", "ssh")):
        raise UsageError(f"there is no sandbox back end {backend!r}; use docker, podman, bubblewrap or ssh")
    rules = agent.block(ContainerRules, "sandbox", "docker")
    network = _network(rules.network, is_container)
    task = task._replace(env={"HOME": "/tmp", "LANG": "C.UTF-8", **rules.env, **task.env})
    if backend == "ssh":
        return _over_ssh(agent.block(Ssh, "sandbox", "ssh"), network, task)
    with staged(task.files) as folder:
        if is_container:
            finished = _in_container(backend, rules, network, task, folder)
        else:
            argv = [_program("bwrap"), *_bubblewrap(network, task, str(folder)), *_START, *task.argv]
            finished = run_process(argv, task.seconds, {"PATH": _PATH}, stdin=_exports(task.env))
        return Done(_since_start(finished), read_back(folder) if task.is_writable else None)


def _network(name: str, is_container: bool) -> str:
    """Only an engine has named networks. To the others, a word such as `off` must not mean one."""
    folded = name.strip().lower()
    if folded in ("", "none", "bridge"):
        return folded or "none"
    if not is_container:
        raise UsageError("with this back end, sandbox.docker.network must be none or bridge")
    if folded == "host" or folded.startswith(("container:", "ns:")):
        raise UsageError("sandbox.docker.network may not join another network namespace")
    return name


def _since_start(finished: Finished) -> Finished:
    """Without what the back end said before the command began, such as the progress of a download."""
    before, has_started, output = finished.head.partition(f"{_STARTED}\n".encode())
    if has_started:
        return finished._replace(head=output)
    said, late = before.decode(errors="replace"), " in time" if finished.status is None else ""
    cause = clip(one_line(mask(said, find_secrets(said))), 2_000)
    raise HostError(f"the sandbox did not start{late}: {cause or 'it gave no reason'}")


def _bubblewrap(network: str, task: Task, folder: str) -> list[str]:
    among_system = [each for each in task.private if each.startswith(tuple(f"{top}/" for top in _SYSTEM))]
    return [
        *("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
        *(() if network == "none" else ("--share-net",)),
        *(word for path in _SYSTEM for word in ("--ro-bind-try", path, path)),
        *(word for path in among_system for word in ("--tmpfs", path)),
        *("--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
        *("--bind" if task.is_writable else "--ro-bind", folder, ROOT, "--chdir", ROOT, "--"),
    ]


def _in_container(engine: str, rules: ContainerRules, network: str, task: Task, folder: Path) -> Finished:
    program, name = _program(engine), f"openclaw-{os.urandom(8).hex()}"
    # As this user, so that the copy is the command's to change and ours to delete.
    user = [] if sys.platform == "win32" else [f"--user={os.getuid()}:{os.getgid()}"]
    user += (
        ["--userns=keep-id"] if engine == "podman" and user and not user[0].startswith("--user=0:") else []
    )
    argv = [
        *(program, "run", "--rm", "--interactive", f"--name={name}", *user),
        *("--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only", "--tmpfs=/tmp:exec"),
        "--log-driver=none",  # Or the system's journal would keep the output, with its secrets unmasked.
        "--stop-timeout=0",  # Or Podman would let a command run ten seconds past its time.
        *(f"--env={each}=" for each in _PROXIES),
        *(f"--network={network}", f"--memory={rules.memory}", f"--pids-limit={rules.pids_limit}"),
        f"--volume={folder}:{ROOT}:{'rw' if task.is_writable else 'ro'},Z",
        *(f"--workdir={ROOT}", f"--entrypoint={_START[0]}", "--", rules.image, *_START[1:], *task.argv),
    ]
    # Left empty, `https_proxy` would hide an `HTTPS_PROXY` of the config.
    variables = f"unset {' '.join(_PROXIES)}\n".encode() + _exports(task.env)
    has_ended = False
    try:
        finished = run_process(argv, task.seconds, os.environ, stdin=variables)
        has_ended = finished.status is not None
        return finished
    finally:
        if not has_ended:  # Stopping the client leaves the container running.
            run_process([program, "rm", "--force", name], _SETUP_SECONDS, os.environ)


def _over_ssh(ssh: Ssh, network: str, task: Task) -> Done:
    """The other machine runs it under bubblewrap. Without that, it must have been given a network."""
    client, folder = _ssh_client(ssh), f"{ssh.workspace_root}/{os.urandom(8).hex()}"
    there = shlex.quote(folder)

    def remotely(script: str, seconds: float = _SETUP_SECONDS, stdin: bytes = b"") -> Finished:
        return run_process([*client, script], seconds, os.environ, stdin=stdin)

    try:
        setup = f"umask 077 && mkdir -p {there} && tar -xmof - -C {there} && {{ command -v bwrap || :; }}"
        ready = remotely(setup, stdin=pack(task.files))
        if ready.status != 0:
            raise HostError(
                f"the ssh sandbox cannot be reached: {ready.head.decode(errors='replace').strip()}"
            )
        if ready.head.rstrip().endswith(b"/bwrap"):
            argv = ["bwrap", *_bubblewrap(network, task._replace(private=()), folder), *_START, *task.argv]
        elif network != "none":
            argv = [*_START, *(each.replace(ROOT, folder) for each in task.argv)]
        else:
            raise UsageError("the ssh sandbox has no bubblewrap, and so cannot be kept from the network")
        limited = ["timeout", "-s", "KILL", str(task.seconds + 1), "env", "-i", f"PATH={_PATH}", *argv]
        finished = remotely(f"cd {there} && exec {shlex.join(limited)}", task.seconds, _exports(task.env))
        return Done(_since_start(finished), _download(client, there) if task.is_writable else None)
    finally:
        remotely(f"{OPEN_UP} {there}; rm -rf {there}")


def _ssh_client(ssh: Ssh) -> list[str]:
    if not (target := re.fullmatch(r"(\w[\w.@-]*)(?::(\d+))?", ssh.target or "")):
        raise UsageError("sandbox.ssh.target must be of the form user@host:port")
    files = {
        "IdentityFile": ssh.identity_file,
        "CertificateFile": ssh.certificate_file,
        "UserKnownHostsFile": ssh.known_hosts_file,
    }
    options = [
        *(
            "BatchMode=yes",
            "ConnectTimeout=15",
            "ServerAliveInterval=15",
            "ForwardAgent=no",
            "ClearAllForwardings=yes",
            "LogLevel=ERROR",
        ),
        f"StrictHostKeyChecking={'yes' if ssh.strict_host_key_checking else 'accept-new'}",
        *(f'{name}="{path}"' for name, path in files.items() if path),
        *([f"Port={target[2]}"] if target[2] else []),
    ]
    return [_program(ssh.command), "-T", *(f"-o{each}" for each in options), target[1]]


def _download(client: list[str], there: str) -> Left | str:
    script = f"{OPEN_UP} {there}; timeout {_SETUP_SECONDS} tar --hard-dereference -cf - -C {there} ."
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*client, script], stdout=subprocess.PIPE, **streams) as process:
        assert process.stdout is not None
        try:
            left = unpack(process.stdout)
            return left if process.wait(_SETUP_SECONDS) == 0 else _NO_DOWNLOAD
        except (OSError, tarfile.TarError, subprocess.TimeoutExpired) as error:
            process.kill()
            return getattr(error, "strerror", None) or _NO_DOWNLOAD


def _exports(env: Mapping[str, str]) -> bytes:
    names = filter(re.compile(r"[A-Za-z_]\w*", re.ASCII).fullmatch, env)
    return "".join(f"export {name}={shlex.quote(env[name])}\n" for name in names).encode()


def _program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise UsageError(f"the sandbox needs {name}, which is not installed; the command was not run")
    return path
