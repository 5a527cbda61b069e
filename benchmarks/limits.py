"""Tries the stated limits, at them and past them, in 1 GB of address space. Linux only."""

import asyncio
import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import samples

import openclaw_core as oc
from openclaw_core import gateway as gw

MIB = 1024 * 1024
FULL = {"tools": {"exec": {"security": "full"}}}
SANDBOX = {"sandbox": {"mode": "all", "backend": "bubblewrap", "workspaceAccess": "rw"}}
GROUP = "agent:main:chat:group:1"


def cases(root):
    """For each, the files to write first, and what is then timed. A number is an empty file's length."""

    def ws(config=None):
        return oc.Workspace(root, config)

    def prose():
        return {"AGENTS.md": (text := (samples.markdown(MIB) * 8)[: 8 * MIB]), "MEMORY.md": text}

    def say(text):
        from pydantic_ai.models.test import TestModel

        gateway = gw.Gateway(ws(), root.parent / "state", TestModel(call_tools=[]))
        return asyncio.run(gateway.handle(gw.Message("chat", "1", text), session="main")).reason

    def run(command, seconds=60, config=FULL):
        ran = gw.Shell(ws(config)).run(gw.Command(oc.Session("main"), command, seconds=seconds))
        return f"{len(ran.output):,} characters {dict(ran.not_kept) or ''}"

    def store(chars):
        transcript = gw.Transcripts(root.parent / "state").open(oc.Session("main"), oc.Config())
        transcript.append({"role": "user", "content": "x" * chars})
        return len(transcript.history().for_model())

    def install(files, size):
        with zipfile.ZipFile(root / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in ("SKILL.md", *map(str, range(files - 1))):
                archive.writestr(name, samples.skill(1) if name == "SKILL.md" else bytes(size))
        return bool(oc.install_skill(root / "a.zip", root / "skills"))

    def jobs():
        schedule = gw.Schedule("/state", oc.VirtualHost({}))
        return [schedule.add(gw.Job(message="Tea.", every=60)) for _ in range(1_001)]

    def codes():
        return sorted({each.code for each in ws().prompt("main").diagnostics})

    def named(count, name, text="x"):
        return lambda: {name.format(number): text.format(number + 1) for number in range(count)}

    return {
        "two files of 8 MiB: prompt": (prose, codes),
        "two files of 8 MiB: a turn": (
            prose,
            lambda: len(ws().chat("main").turn("What are the steps?").text),
        ),
        "two files of 8 MiB: doctor": (prose, lambda: ws().doctor().summary()),
        "two files of 8 MiB: analysis": (prose, lambda: len(ws().analyze().html())),
        "two files of 8 MiB: review": (prose, lambda: len(ws().memory("main").review().duplicates)),
        "two files of 8 MiB: append": (prose, lambda: ws().memory("main").append("- A.", long_term=True)),
        "Markdown of 2 GiB": (lambda: {"MEMORY.md": 2048 * MIB}, codes),
        "a SKILL.md of 2 GiB": (lambda: {"skills/a/SKILL.md": 2048 * MIB}, codes),
        "a header nested deeply": (
            named(1, "skills/a/SKILL.md", f"---\nmetadata: {'[' * 60_000}\n---\nA."),
            codes,
        ),
        "a config of 2 GiB": (lambda: {"../openclaw.json": 2048 * MIB}, codes),
        "a config nested deeply": (named(1, "../openclaw.json", "[" * 2_000_000), codes),
        "rare JSON5 of 99,000 characters": (
            lambda: {"../openclaw.json": f"{{a: [{'+1,' * 33_000}]}}"},
            codes,
        ),
        "rare JSON5 of 2 MB": (lambda: {"../openclaw.json": f"{{a: [{'+1,' * 600_000}]}}"}, codes),
        "1,000 imports": (lambda: named(1_000, "{}.md", "@{}.md")() | {"AGENTS.md": "@0.md"}, codes),
        "21,000 folders of skills": (named(21_000, "skills/{}/a.txt"), codes),
        "a query of 100,000 characters": (
            prose,
            lambda: len(ws().memory("main").search("last May 8 a " * 7_600)),
        ),
        "a query past that": (dict, lambda: ws().memory("main").search("a" * 10**8)),
        "a chat's note past its quota": (dict, lambda: ws().memory(GROUP).append("word " * MIB)),
        "a zip of 2,000 files and 48 MiB": (dict, lambda: install(2_000, 25_000)),
        "a zip of 500 MiB": (dict, lambda: install(11, 50 * MIB)),
        "a message of 200,000 characters": (dict, lambda: say("word " * 40_000)),
        "a message past that": (dict, lambda: say("a" * 10**8)),
        "a stored message of 16 MB": (dict, lambda: store(16_000_000)),
        "a stored message past that": (dict, lambda: store(10**8)),
        "a command that prints without end": (dict, lambda: run("yes", 2)),
        "a command of 10 MB": (dict, lambda: run("echo " * 2_000_000)),
        "a sandbox of 120 MiB": (lambda: {"a.bin": 120 * MIB}, lambda: run("true", config=FULL | SANDBOX)),
        "a sandbox of 2 GiB": (lambda: {"a.bin": 2048 * MIB}, lambda: run("true", config=FULL | SANDBOX)),
        "a sandbox that leaves 2 GiB": (dict, lambda: run("truncate -s 2G a", config=FULL | SANDBOX)),
        "1,001 jobs, added one by one": (dict, jobs),
        "copying a file of 2 GiB": (
            lambda: {"a.bin": 2048 * MIB},
            lambda: oc.copy_folder(root, root.parent / "b"),
        ),
    }


def attempt(name, root):
    make, call = cases(root)[name]
    files = {"SOUL.md": "Calm."} | make()
    sizes = {file: size for file, size in files.items() if isinstance(size, int)}
    samples.write(root, files | dict.fromkeys(sizes, ""))
    for file, size in sizes.items():
        os.truncate(root / file, size)
    resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))
    start = time.perf_counter()
    try:
        outcome = f"done: {call()}"
    except oc.OpenClawError as error:
        outcome = f"refused: {str(error).replace(str(root.parent), '')[:90]}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"| {name} | {time.perf_counter() - start:.2f} s | {peak} MB | {outcome} |")


if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            attempt(sys.argv[1], Path(scratch, "ws"))
        else:
            runs = [subprocess.run([sys.executable, __file__, name], timeout=120) for name in cases(None)]
            sys.exit(any(each.returncode for each in runs))
