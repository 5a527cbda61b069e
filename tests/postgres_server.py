"""A real PostgreSQL server of the tests' own, on loopback."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "hush-4c1e"
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses to run as root.


def programs():
    """The folder of the server's programs, if it is installed. Debian keeps them off PATH."""
    found = [shutil.which("initdb"), *sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"), reverse=True)]
    return next((Path(each).resolve().parent for each in found if each), None)


class PostgresServer:
    def __enter__(self):
        self._top = Path(tempfile.mkdtemp())
        (self._top / "password").write_text(PASSWORD)
        if _USER:
            shutil.chown(self._top, _USER)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.dsn = f"postgresql://agent:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self._run(
            "initdb", "-Uagent", "-Ascram-sha-256", "--pwfile=password", "-EUTF8", "--locale=C", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._top)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self._top / "data", *arguments]
        subprocess.run(command, cwd=self._top, user=_USER, check=True, stdout=subprocess.DEVNULL)
