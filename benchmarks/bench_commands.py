"""Whole commands, start-up included, on 1,000 skills and a year of notes."""

import subprocess
import sys
from functools import partial

import samples
from timing import Row, ms


def rows(scratch, peer):
    root = samples.workspace(scratch / "large", 1000)

    def run(*arguments):
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)

    python = ms(partial(run, "-c", "import argparse"), 7)
    for command in (
        ["prompt"],
        ["context"],
        ["skills"],
        ["doctor"],
        ["memory", "search", "anything"],
        ["memory", "append", "x"],
        ["init"],
    ):
        time = ms(partial(run, "-m", "openclaw_core", *command, root), 7)
        yield Row(f"`openclaw-core {' '.join(command[:2])}`, 1,000 skills", time, "starting Python", python)
