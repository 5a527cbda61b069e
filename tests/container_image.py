"""An image made of this machine's own programs, so that testing a container engine downloads nothing."""

import io
import os
import re
import shutil
import subprocess
import tarfile
from contextlib import contextmanager

_PROGRAMS = "bash cat chmod env find ln ls mkdir mv rm sh sleep sort touch".split()  # noqa: SIM905

# Podman's own limits may be above this process's, and crun refuses a mix of cgroup versions.
PODMAN_SETTINGS = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
"""


@contextmanager
def imported(engine):
    """Yields the image's name, or None if the engine is absent or can run no container here."""
    name = f"localhost/openclaw-test-{os.urandom(4).hex()}"
    if not (shutil.which(engine) and shutil.which("ldd") and _succeeds(engine, "info")):
        yield None
        return
    subprocess.run([engine, "import", "-", name], input=_archive(), capture_output=True, check=True)
    try:
        yield name if _succeeds(engine, "run", "--rm", "--network=none", name, "/bin/ls") else None
    finally:
        _succeeds(engine, "rmi", "--force", name)


def _archive():
    programs = {f"bin/{name}": shutil.which(name) for name in _PROGRAMS}
    linked = subprocess.run(["ldd", *programs.values()], capture_output=True, text=True).stdout
    libraries = {path[1:]: path for path in re.findall(r"(/\S+) \(0x", linked)}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", dereference=True) as archive:
        for name, path in (programs | libraries).items():
            archive.add(path, name)
    return packed.getvalue()


def _succeeds(*argv):
    return subprocess.run(argv, capture_output=True).returncode == 0
