"""Prints the benchmark table as Markdown."""

import argparse
import importlib
import logging
import tempfile
from pathlib import Path

import peer

GROUPS = [
    "prompt",
    "budget",
    "memory",
    "chat",
    "commands",
    "adapters",
    "gateway",
    "postgres",
    "upkeep",
    "scale",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", help=f"some of: {', '.join(GROUPS)} (default: all)")
peer.add_options(parser)
arguments = parser.parse_args()
logging.disable()

print("| Scenario | ms | Baseline | ms | Ours ÷ baseline |\n|---|--:|---|--:|--:|")
for group in arguments.groups or GROUPS:
    with tempfile.TemporaryDirectory() as scratch:
        module = importlib.import_module(f"bench_{group}")
        for row in module.rows(Path(scratch), peer.find(arguments.openclaw, arguments.node)):
            print(row, flush=True)
