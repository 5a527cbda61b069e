"""The doctor, analysis, file tools, shell, schedule and copying: at a usual size, and at ten times it."""

import shutil
from itertools import count, cycle

import samples
from timing import Row, ms

import openclaw_core as oc
from openclaw_core import gateway as gw


def rows(scratch, peer):
    usual, large = (_calls(scratch / str(scale), scale) for scale in (1, 10))
    for name, call in large.items():
        yield Row(f"ten times the size, {name}", ms(call, 5), "1,000 files", ms(usual[name], 5))


def _calls(top, scale):
    root = samples.workspace(top / "ws", 100 * scale, 300 * scale)
    others = range(600 * scale)
    samples.write(root, {f"projects/{n % 40}/{n}.md": samples.markdown(4_000, n) for n in others})
    sandbox = {"mode": "all", "backend": "bubblewrap", "workspaceAccess": "rw"}
    config = {"tools": {"exec": {"security": "full"}}}
    workspace, boxed = oc.Workspace(root, config), oc.Workspace(root, config | {"sandbox": sandbox})
    tools = {tool.name: tool for tool in workspace.tools("main", files=True)}
    command, schedule, copies = (
        gw.Command(workspace.session("main"), "true"),
        gw.Schedule(top / "state"),
        count(),
    )
    for _ in range(100 * scale):
        schedule.add(gw.Job(message="Tea.", cron="0 9 1 1 *"))
    chats = cycle(f"agent:main:chat:group:{number}" for number in range(40 * scale))
    for _ in range(40 * scale):
        workspace.memory(chat := next(chats)).append(samples.markdown(5_000, chat))
        workspace.prompt(chat, recall="kettle")
    calls = {
        "the doctor, on a new Workspace": lambda: oc.Workspace(root).doctor(),
        "`analyze().html()`": lambda: workspace.analyze().html(),
        "tool `read`": lambda: tools["read"]("AGENTS.md"),
        "tool `write`": lambda: tools["write"]("plan.md", f"Plan {next(copies)}."),
        "a command": lambda: gw.Shell(workspace).run(command),
        "a tick with no job due": schedule.claim,
        "a recall, with chats in rotation": lambda: workspace.prompt(next(chats), recall="kettle"),
        "a chat's first note": lambda: workspace.memory(f"agent:main:new:group:{next(copies)}").append(
            "- A."
        ),
        "`copy_folder` with nothing changed": lambda: oc.copy_folder(root, top / "copy", mirror=True),
    }
    if shutil.which("bwrap"):
        calls["a command in a sandbox that sees all files"] = lambda: gw.Shell(boxed).run(command)
    return calls
