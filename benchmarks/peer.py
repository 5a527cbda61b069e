"""Times OpenClaw's own loaders, where its npm package is at hand."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def find(package, node):
    """A function from a command and its arguments to OpenClaw's timings, or None without OpenClaw."""
    program = shutil.which("openclaw")
    package = package or (program and Path(program).resolve().parent)
    if not package:
        return None

    def run(*arguments):
        with tempfile.TemporaryDirectory() as home:
            env = os.environ | {
                "HOME": home,
                "OPENCLAW_BUNDLED_SKILLS_DIR": home,
                "OPENCLAW_LOG_LEVEL": "silent",
            }
            command = [
                node,
                "--no-warnings",
                Path(__file__).with_name("peer.mjs"),
                Path(package, "dist"),
                *arguments,
            ]
            return json.loads(subprocess.check_output(command, env=env))

    return run
