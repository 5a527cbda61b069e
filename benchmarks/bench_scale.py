"""Every kind of call on a tiny workspace and on a very large one, and long runs."""

import gc
import tracemalloc
from functools import partial
from itertools import cycle, product

import samples
from timing import Row, ms, stat_ms

import openclaw_core as oc


def rows(scratch, peer):
    tiny, huge = samples.workspace(scratch / "tiny", 2, 2), samples.workspace(scratch / "huge", 10_000, 3650)
    on_tiny, on_huge = _calls(tiny), _calls(huge)
    for name, call in on_huge.items():
        yield Row(
            f"10,000 skills and ten years, {name}", ms(call, 5), "2 skills and 2 notes", ms(on_tiny[name], 5)
        )
    yield Row(
        "10,000 skills, repeat turn",
        ms(on_huge["repeat turn"]),
        "`stat` of each file",
        stat_ms(huge.glob("skills/*/SKILL.md")),
    )
    del on_huge

    usual = samples.workspace(scratch / "usual")
    one = oc.Workspace(usual)
    plain = ms(lambda: one.prompt("main"), 101)
    turns = cycle(
        product(
            ["main", "cron", "agent:main:a:group:1"], [None, oc.Budget(2000), oc.Budget(total_chars=9000)]
        )
    )
    yield Row(
        "sessions and budgets alternating", ms(lambda: one.prompt(*next(turns)), 301), "a repeat turn", plain
    )

    tracemalloc.start()
    many = [oc.Workspace(usual) for _ in range(1000)]
    for workspace in many:
        workspace.prompt("main")
    size = _traced_kb() // len(many)
    tracemalloc.stop()
    each = cycle(many)
    yield Row(
        f"1,000 workspaces in turn, {size} kB each",
        ms(lambda: next(each).prompt("main"), 1001),
        "a repeat turn",
        plain,
    )
    yield _long_run()


def _calls(root):
    workspace = oc.Workspace(root)
    snapshot, prompt, memory = workspace.snapshot("main"), workspace.prompt("main"), workspace.memory("main")
    tools = {tool.name: tool for tool in workspace.tools("main")}
    return {
        "first prompt": lambda: oc.Workspace(root).prompt("main"),
        "repeat turn": partial(workspace.prompt, "main"),
        "`assemble`": partial(oc.assemble, snapshot),
        "`skills`": workspace.skills,
        "`read_skill`": partial(workspace.read_skill, "skill-1"),
        "`identity`": lambda: workspace.identity,
        "`report`": prompt.report,
        "notebook view": prompt._repr_html_,
        "search": partial(memory.search, "the weather"),
        "`skill_search`": partial(tools["skill_search"], "the weather"),
        "`context_read`": partial(tools["context_read"], "AGENTS.md"),
        "`doctor`": workspace.doctor,
    }


def _long_run():
    """Each turn has a new file content and a new session, so that every cache is always full and evicting."""
    host = oc.VirtualHost({"/ws/SOUL.md": samples.markdown(1000), "/ws/skills/a/SKILL.md": samples.skill(1)})
    workspace, numbers = oc.Workspace("/ws", host=host), iter(range(10**6))

    def turn():
        number = next(numbers)
        host.replace("/ws/USER.md", b"%d" % number)
        workspace.prompt(f"agent:main:a:group:{number}")

    tracemalloc.start()
    early = ms(turn, 1000)
    before = _traced_kb()
    for _ in range(98_000):
        turn()
    late = ms(turn, 1000)
    grown = _traced_kb() - before
    tracemalloc.stop()
    return Row(f"turn 100,000, under tracemalloc; memory {grown:+} kB", late, "turn 1,000", early)


def _traced_kb():
    gc.collect()
    return tracemalloc.get_traced_memory()[0] // 1000
