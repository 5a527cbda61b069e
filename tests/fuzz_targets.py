"""Our own parsers as fuzz targets. Each takes any bytes, and must hold its rule or raise one of our errors.

With Atheris installed: python tests/fuzz_targets.py TARGET -max_total_time=300
"""

import sys
from contextlib import nullcontext, suppress
from datetime import date

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(include=["openclaw_core"]) if __name__ == "__main__" else nullcontext():
    import openclaw_core as oc
    from openclaw_core.gateway import ContextWindow, read_transcript
    from openclaw_core.search.times.periods import read_times
    from openclaw_core.skills.loading import parse_skill

WORKSPACE = oc.Workspace("/ws", host=oc.VirtualHost({"/ws/SOUL.md": "calm"}))
PROMPT = WORKSPACE.prompt("main")


def skill_header(data):
    manifest = parse_skill("/skills/a/SKILL.md", data)
    assert manifest.name
    assert bool(manifest.fault) or manifest.description


def config_includes(data):
    files = {f"/s/{name}": part for name, part in zip("abc", data.split(b"\0"), strict=False)}
    with suppress(oc.ConfigError, oc.WorkspaceNotFound):
        oc.Workspace("/s", "/s/a", oc.VirtualHost(files)).prompt("group")


def session_keys(data):
    key = data.decode(errors="replace")
    with suppress(oc.UsageError):
        if WORKSPACE.session(key).kind in ("main", "heartbeat"):
            assert key in ("main", "heartbeat") or key.lower().startswith("agent:main:main")


def markdown(data):
    text, budget = data[2:].decode(errors="replace"), int.from_bytes(data[:1])
    cut = oc.truncate(
        text, budget, ["important", "head", "tail", "head-and-tail"][int.from_bytes(data[1:2]) % 4]
    )
    assert len(cut.text) <= budget
    assert (cut.text == text and not cut.omitted) == (len(text) <= budget)
    assert all(1 <= first <= last <= text.count("\n") + 1 for first, last in cut.omitted)


def transcripts(data):
    with suppress(oc.BudgetError, oc.StoreError):
        history = read_transcript("/t", oc.VirtualHost({"/t": data}))
        assert len(history.ids) == len(history.messages)
        ContextWindow(oc.Config(), PROMPT, history, 300).plan()


def times(data):
    periods = read_times(data.decode(errors="replace"), date(2026, 3, 23)).periods
    assert all(first <= last for first, last in periods)


SEEDS = {
    times: [b"from the 3rd to last Friday", "去年5月下旬到上周三".encode(), b"entre 8/5 e 2 de maio de 2025"],
    skill_header: [
        b"---\nname: a\ndescription: >\n  b\nmetadata:\n  openclaw:\n"
        b"    requires: {bins: [x], env: [{name: A}]}\n    install: [{kind: go}]\n---\n",
        b'<!-- x -->\nname: a\nmetadata: {"clawdbot": {"os": ["mac"], "always": true,}}\n\n# T\n\nText',
    ],
    config_includes: [
        b"{$include: ['b'], agents: {list: [{id: 'main', workspace: '~/x'}]}, /* c */ "
        b"env: {A: '${B}'}}\0{skills: {load: {extraDirs: ['x']}, $include: 'c'}}\0{}",
        b'{"hooks": {"internal": {"entries": {"bootstrap-extra-files": {"paths": ["**/*.md", '
        b'"a/b"]}}}}, "channels": {"a": {"allowFrom": []}}, "agent": {"userTimezone": "UTC"}}',
    ],
    session_keys: [b"agent:main:main:thread:1:heartbeat", b"agent:main:a:group:1", b"1@g.us"],
    markdown: [
        b"\x50\0# T\n\nNever:\n- a\n  - b. C d\n\n|a|b|\n|-|-|\n"
        b"|c|d|\n\n```\nx\n~~~\n```\n<!--\ny\n-->\n**L**\nS\n===\n"
    ],
    transcripts: [
        b'{"type":"message","id":"a","parentId":null,"message":{"role":"assistant","tool_calls":[{"id":1}],"content":[{"type":"tool_use","text":"x"}]}}\n'
        b'{"type":"compaction","id":"b","summary":"s","firstKeptEntryId":"a"}\n{"role":"tool","tool_call_id":1,"ts":1}\n'
    ],
}

if __name__ == "__main__":
    import logging
    import tempfile
    from pathlib import Path

    logging.disable()
    target = globals()[sys.argv[1]]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[target]):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, "-timeout=5", *sys.argv[2:]], target)
        atheris.Fuzz()
