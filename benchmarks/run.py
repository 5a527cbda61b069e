"""Prints the benchmark table as Markdown."""

import argparse
import importlib
import logging
import tempfile
from pathlib import Path

import peer

GROUPS = ["prompt", "budget", "memory", "chat", "commands", "adapters", "gateway", "postgres", "scale"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", help=f"some of: {', '.join(GROUPS)} (default: all)")
parser.add_argument("--openclaw", metavar="FOLDER", help="OpenClaw's npm package (default: the one on PATH)")
parser.add_argument("--node", default="node", help="the Node.js that runs it")
arguments = parser.parse_args()
logging.disable()

print("| Scenario | ms | Baseline | ms | Ours ÷ baseline |\n|---|--:|---|--:|--:|")
for group in arguments.groups or GROUPS:
    with tempfile.TemporaryDirectory() as scratch:
        module = importlib.import_module(f"bench_{group}")
        for row in module.rows(Path(scratch), peer.find(arguments.openclaw, arguments.node)):
            print(row, flush=True)
