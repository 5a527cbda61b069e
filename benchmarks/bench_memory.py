"""Searching and writing ten years of notes: 3,650 files, 20 MB."""

import json
import os
import random
import subprocess
import sys
from itertools import cycle

import samples
from timing import Row, ms, stat_ms

import openclaw_core as oc

FIRST = """import sys, time, openclaw_core as oc
start = time.perf_counter()
oc.Workspace(sys.argv[1]).memory("main").search("anything")
elapsed = (time.perf_counter() - start) * 1e3
status = open("/proc/self/status") if sys.platform == "linux" else ["VmHWM 0"]
peak = [line.split()[1] for line in status if "VmHWM" in line]
print(elapsed, int(peak[0]) // 1000)"""


def rows(scratch, peer):
    rng = random.Random(2)
    queries = [samples.sentence(rng, 8) for _ in range(41)]
    asked = cycle(queries)
    if peer:
        month = samples.workspace(scratch / "month", 0, 30)
        (month / "queries.json").write_text(json.dumps([{"query": query} for query in queries]))
        small = oc.Workspace(month).memory("main")
        theirs = peer("search", month, month / "queries.json")["query_ms"]
        yield Row("a month of notes, search", ms(lambda: small.search(next(asked)), 41), "OpenClaw", theirs)

    root = samples.workspace(scratch / "decade", 0, 3650, lines_a_day=68)
    files = sorted(root.glob("memory/*.md"))
    elapsed, peak = subprocess.check_output([sys.executable, "-c", FIRST, root]).split()
    size = sum(path.stat().st_size for path in files) // 10**6
    reading = ms(lambda: [path.read_text().split() for path in files], 1)
    yield Row(
        f"ten years ({size} MB), first search; peak {int(peak)} MB",
        float(elapsed),
        "reading and splitting the files",
        reading,
    )

    workspace, floor = oc.Workspace(root), stat_ms(files)
    memory = workspace.memory("main")
    for name, run in {
        "search": lambda: memory.search(next(asked)),
        "prompt with recall": lambda: workspace.prompt("main", recall=next(asked)),
        "search for a month": lambda: memory.search("What happened last month?"),
        "review": memory.review,
        "append, then search": lambda: (memory.append("- A new entry."), memory.search(next(asked))),
    }.items():
        yield Row(f"ten years, {name}", ms(run), "`stat` of each file", floor)

    with (scratch / "plain").open("ab", buffering=0) as plain:
        synced = ms(lambda: (plain.write(b"- A new entry.\n"), os.fsync(plain.fileno())))
    yield Row("ten years, append", ms(lambda: memory.append("- A new entry.")), "a write and `fsync`", synced)
    states = cycle([("van is red", "van is blue"), ("van is blue", "van is red")])
    memory.append("- The van is red.", long_term=True)
    yield Row("ten years, replace", ms(lambda: memory.replace(*next(states))), "a write and `fsync`", synced)
    append = workspace.tools("main")[2]
    yield Row("ten years, tool `memory_append`", ms(lambda: append("- More.")), "a write and `fsync`", synced)
    yield Row(
        "ten years, forget", ms(lambda: memory.forget("van"), 1), "reading and splitting the files", reading
    )
    yield Row(
        "ten years, get",
        ms(lambda: memory.get(f"memory/{files[9].name}")),
        "reading the file",
        ms(files[9].read_text),
    )
