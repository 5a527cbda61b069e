"""From a folder to a prompt."""

import subprocess
import sys
from statistics import median

import samples
from timing import Row, ms, stat_ms

import openclaw_core as oc

COLD = """import sys, time
start = time.perf_counter()
import openclaw_core as oc
oc.Workspace(sys.argv[1]).prompt("main").text
print((time.perf_counter() - start) * 1e3)"""


def rows(scratch, peer):
    for count in (50, 1000):
        yield from _at_size(samples.workspace(scratch / str(count), count), count, peer)


def _at_size(root, count, peer):
    workspace = oc.Workspace(root)
    skills = workspace.skills()
    command = [sys.executable, "-c", COLD, root]
    ours = {
        "cold start": median(
            float(subprocess.check_output(command, stderr=subprocess.DEVNULL)) for _ in range(5)
        ),
        "first prompt": ms(lambda: oc.Workspace(root).prompt("main")),
        "repeat turn": ms(lambda: workspace.prompt("main"), 101),
        "skills handed in": ms(lambda: workspace.prompt("main", skills=skills), 301),
    }
    if peer:
        theirs = peer("time", root)
        baselines = [
            theirs["import_ms"] + theirs["first_ms"],
            theirs["rescan_ms"],
            theirs["session_ms"],
            theirs["turn_ms"],
        ]
        for (name, time), baseline in zip(ours.items(), baselines, strict=True):
            yield Row(f"{count:,} skills, {name}", time, "OpenClaw", baseline)
    floor = stat_ms([*root.glob("*.md"), *root.glob("skills/*/SKILL.md")])
    for name in ["repeat turn"] if peer else ours:
        yield Row(f"{count:,} skills, {name}", ours[name], "`stat` of each file", floor)
