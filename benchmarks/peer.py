"""Calls OpenClaw's own loaders, where its npm package is at hand."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def add_options(parser):
    parser.add_argument(
        "--openclaw", metavar="FOLDER", help="OpenClaw's npm package (default: the one on PATH)"
    )
    parser.add_argument("--node", default="node", help="the Node.js that runs it")


def find(package, node):
    """A function from a command and its arguments to OpenClaw's answer, or None without OpenClaw."""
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
