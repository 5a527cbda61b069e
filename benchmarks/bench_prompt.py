"""From a folder to a prompt."""

import json
import os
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

HERMES = COLD.replace("import openclaw_core as oc", "from agent import prompt_builder as hermes").replace(
    'oc.Workspace(sys.argv[1]).prompt("main").text',
    "hermes.build_context_files_prompt(sys.argv[1]) + hermes.build_skills_system_prompt()",
)
CONFIG = {
    "agents": {"defaults": {"model": "anthropic/claude-sonnet-5-6"}, "list": [{"id": "main"}]},
    "channels": {"telegram": {"allowFrom": [1]}},
    "session": {"dmScope": "per-channel-peer"},
    "skills": {"entries": {"skill-3": {"enabled": False}}},
}


def rows(scratch, peer):
    for count in (50, 1000):
        root = samples.workspace(scratch / str(count) / "ws", count)
        yield from _at_size(root, count, peer)
        yield _with_a_config(root, count)


def _with_a_config(root, count):
    """Beside hermes-agent's prompt builder, if HERMES_PYTHON names a Python that has it."""
    hermes = os.environ.get("HERMES_PYTHON")
    (root.parent / "openclaw.json").write_text(json.dumps(CONFIG))
    other = [hermes, "-c", HERMES] if hermes else [sys.executable, "-c", COLD.replace("[1])", "[1], {})")]
    env, commands = os.environ | {"HERMES_HOME": str(root)}, ([sys.executable, "-c", COLD], other)
    runs = [
        [
            float(subprocess.check_output([*each, root], stderr=subprocess.DEVNULL, env=env))
            for each in commands
        ]
        for _ in range(15)
    ]
    ours, theirs = map(median, zip(*runs, strict=True))
    return Row(
        f"{count:,} skills, cold start with a config", ours, "hermes-agent" if hermes else "without", theirs
    )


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
