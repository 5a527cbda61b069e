"""Our own parsers as fuzz targets. Each takes any bytes, and must hold its rule or raise one of our errors.

With Atheris installed: python tests/fuzz_targets.py TARGET -max_total_time=300
"""

import json
import sys
from contextlib import nullcontext, suppress
from datetime import UTC, date, datetime

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(include=["openclaw_core"]) if __name__ == "__main__" else nullcontext():
    import openclaw_core as oc
    from openclaw_core.gateway import ContextWindow, Schedule, read_transcript
    from openclaw_core.gateway.runner.messages import to_messages
    from openclaw_core.gateway.transcripts.repair import sendable
    from openclaw_core.gateway.transcripts.shapes import is_message
    from openclaw_core.search.times.periods import read_times
    from openclaw_core.skills.loading import parse_skill

WORKSPACE = oc.Workspace("/ws", host=oc.VirtualHost({"/ws/SOUL.md": "calm"}))
PROMPT, STATE = WORKSPACE.prompt("main"), WORKSPACE.chat("main").state
CHANGED = oc.Workspace(
    "/ws", host=oc.VirtualHost({"/ws/SOUL.md": "calm\nbrief", "/ws/memory/a.md": "kettle"})
)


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


def notes(data):
    """Markdown, as search, upkeep, imports and the analysis read it."""
    workspace = oc.Workspace("/ws", host=oc.VirtualHost({"/ws/AGENTS.md": data, "/ws/MEMORY.md": data}))
    text = workspace.memory("main").get("MEMORY.md").text
    assert all(
        hit.text.strip("…") in text + "\n" for hit in workspace.memory("main").search(text[:40] + " a")
    )
    workspace.memory("main").review()
    analysis = workspace.analyze(budget=oc.Budget(file_chars=len(data) // 2))
    assert all(row["tokens"] > 0 for row in (*analysis.savings(), *analysis.tokens()))


def chat_state(data):
    """Some of a good state's values are replaced."""
    try:
        state = STATE | json.loads(data)
    except ValueError, TypeError, RecursionError:
        return
    with suppress(oc.OpenClawError):
        chat = CHANGED.chat("main", state=state)
        assert isinstance(chat.turn("Where is the kettle?").text + chat.prompt.text, str)
        json.dumps([chat.state, chat.prompt.to_dict()])


def history_repair(data):
    try:
        messages = [each for each in map(json.loads, data.split(b"\n")) if is_message(each)]
    except ValueError, RecursionError:
        return
    mended = sendable(messages)
    assert json.dumps(sendable(mended)) == json.dumps(mended)
    to_messages(mended)


def cron_jobs(data):
    now = datetime(2026, 3, 29, 0, 30, tzinfo=UTC)
    host = oc.VirtualHost({"/s/openclaw.json": "{}", "/s/cron/jobs.json": data}, clock=lambda: now)
    config, schedule = oc.load_config("/s/openclaw.json", host), Schedule("/state", host)
    for claimed in schedule.claim(config):
        schedule.finish(claimed)
    assert all(each.due > now for each in Schedule("/state", host).jobs(config))


SEEDS = {
    notes: [
        "# T\n@a.md\n\nSee:\n- a 密码\n  - b\n\n|a|b|\n|-|-|\n|c|d|\n## U\n```\nx\n```\n<!-- pin -->".encode()
    ],
    chat_state: [json.dumps({key: value}).encode() for key, value in STATE.items()],
    history_repair: [
        b'{"role":"assistant","content":[{"type":"thinking","thinking":"t","provider":"a"},'
        b'{"type":"toolCall","id":"a","name":"n","arguments":{}},{"type":"text","text":"x"}]}\n'
        b'{"role":"toolResult","toolCallId":"a",'
        b'"content":[{"type":"image","data":"AA==","mimeType":"a/b"}]}',
        b'{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"n","arguments":"{"}}]}\n'
        b'{"role":"tool","tool_call_id":"a","content":null}\n{"type":"reasoning","id":"r"}\n'
        b'{"type":"function_call","call_id":"c","name":"n"}\n'
        b'{"type":"function_call_output","call_id":"c","output":"o"}',
        b'{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"n","input":{}}]}\n'
        b'{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"},'
        b'{"type":"image_url","image_url":{"url":"data:,"}}]}',
    ],
    cron_jobs: [
        b'{jobs:[{id:"a",schedule:{kind:"cron",expr:"*/5 1 L * 1#2",tz:"Europe/Lisbon"},'
        b"state:{nextRunAtMs:1},"
        b'payload:{kind:"agentTurn",message:"m",toolsAllow:["a"]},delivery:{channel:"c",to:"1:topic:2"}},'
        b'{id:1,schedule:{kind:"every",everyMs:1000},payload:{kind:"systemEvent",text:"t"}},'
        b'{id:2,schedule:{kind:"at",at:"2026-01-01T00:00+01:00"},payload:{kind:"systemEvent",text:"t"}}]}'
    ],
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
