"""The store, and the context window over it."""

import json
import subprocess
import sys
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GROUP, NOW, posix_only, virtual, virtual_host

import openclaw_core as oc
from openclaw_core import gateway as gw

CHAT, NO_CONFIG = oc.Session("group", GROUP), oc.Config()


def user(text):
    return {"role": "user", "content": text}


def contents(history):
    return [message["content"] for message in history.messages]


def test_a_torn_line_or_a_damaged_index_loses_nothing_else():
    host = virtual_host({})
    transcript = gw.Transcripts("/s", host).open(CHAT, NO_CONFIG)
    transcript.append(user("one \u2028\ud800 " + "x" * 9000))
    host.append(transcript.path, b'{"type": "message", "mess\xe2')
    host.replace("/s/sessions.json", b"{torn")
    store = gw.Transcripts("/s", host)
    store.open(CHAT, NO_CONFIG).append(user("two"))
    history = transcript.history()
    assert (contents(history), history.damaged_lines) == (["one \u2028\ud800 " + "x" * 9000, "two"], 1)
    assert (store.sessions(), gw.read_transcript(transcript.path, host)) == ([CHAT], history)


def test_format_1_opens():
    chat = "/s/2559a172bfa2b822c83196f618af045d"
    lines = [
        {
            "type": "session",
            "format": "openclaw-core",
            "version": 1,
            "id": "s",
            "timestamp": NOW.isoformat(),
            "kind": "group",
            "key": GROUP,
        },
        {"type": "message", "id": "a", "parentId": "s", "timestamp": NOW.isoformat(), "message": user("old")},
        {
            "type": "message",
            "id": "b",
            "parentId": "a",
            "timestamp": NOW.isoformat(),
            "message": user("kept"),
        },
        {
            "type": "compaction",
            "id": "c",
            "parentId": "b",
            "timestamp": NOW.isoformat(),
            "summary": "sum",
            "firstKeptEntryId": "b",
        },
        {"type": "memory_flush", "id": "d", "parentId": "c", "timestamp": NOW.isoformat()},
    ]
    pairing = {"format": "openclaw-core", "version": 1, "approved": [["tg", "default", "1"]], "pending": {}}
    host = virtual_host(
        {f"{chat}/000002.jsonl": "\n".join(map(json.dumps, lines)), "/s/pairing.json": json.dumps(pairing)}
    )
    history = gw.Transcripts("/s", host).open(CHAT, NO_CONFIG).history()
    assert (history.summary, contents(history), history.flushed) == ("sum", ["kept"], True)
    assert gw.Pairings("/s", host).is_paired(gw.Message("tg", "1"))


def test_reads_openclaws_tree_and_plain_lines():
    tree = [
        {"type": "session", "version": 3, "id": "s"},
        {"type": "message", "id": "a", "parentId": None, "message": user("one")},
        {"type": "message", "id": "b", "parentId": "a", "message": user("abandoned")},
        {"type": "model_change", "id": "c", "parentId": "a"},
        {"type": "message", "id": "d", "parentId": "c", "message": user("two")},
    ]
    plain = [{**user(text), "ts": 1} for text in ("one", "two")]
    for lines in (tree, plain):
        host = virtual_host({"/t.jsonl": "\r\n".join(map(json.dumps, lines)).encode("utf-8-sig")})
        assert gw.read_transcript("/t.jsonl", host).messages == (user("one"), user("two"))


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("/h/.openclaw/agents/main/sessions", {}),
        ("/s", {"/s/abc.jsonl": ""}),
        ("/s", {"/s/sessions.json": '{"agent:main:main": {"sessionId": "abc"}}'}),
        ("/s", {"/s/sessions.json": '{"format": "openclaw-core", "version": 2}'}),
    ],
)
def test_never_writes_into_a_store_that_is_not_ours(folder, files):
    with pytest.raises(oc.StoreError):
        gw.Transcripts(folder, virtual_host(files))


@pytest.mark.parametrize(
    ("settings", "hours", "expired"),
    [
        ({}, 48, False),
        ({}, 49, True),
        ({"idleMinutes": 60}, 2, True),
        ({"reset": {"atHour": 14}}, 1, False),
        ({"reset": {"atHour": 14}}, 2, True),
        ({"reset": {"mode": "none"}}, 999, False),
        (
            {"reset": {"mode": "idle", "idleMinutes": 999}, "resetByType": {"group": {"idleMinutes": 9}}},
            1,
            True,
        ),
        ({"reset": {"idleMinutes": 9}, "resetByChannel": {"telegram": {"mode": "idle"}}}, 20, False),
    ],
)
def test_expiry_starts_a_new_transcript_and_deletes_nothing(settings, hours, expired):
    now = [NOW]
    host = virtual_host({}, clock=lambda: now[0])
    store, config = gw.Transcripts("/s", host), oc.load_config({"session": settings}, host)
    store.open(CHAT, config).append(user("one"))
    now[0] += timedelta(hours=hours)
    assert contents(store.open(CHAT, config, "telegram").history()) == ([] if expired else ["one"])
    store.new(CHAT)
    assert [contents(each.history()) for each in store.all(CHAT)] == [["one"], *[[]] * (1 + expired)]


@posix_only
def test_everything_stored_is_the_owners_alone(tmp_path):
    gw.Transcripts(tmp_path / "s").open(CHAT, NO_CONFIG).append(user("one"))
    gw.Pairings(tmp_path / "p").request(gw.Message("tg", "1"))
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")} == {0o600, 0o700}


WRITER = """import sys, openclaw_core as oc
from openclaw_core.gateway import Transcripts
store = Transcripts(sys.argv[1])
for n in range(100):
    transcript = store.open(oc.Session("group", str(n % 3)), oc.Config())
    transcript.append({"role": "user", "content": f"{sys.argv[2]}.{n}", "pad": "x" * 9000})
    print(f"{sys.argv[2]}.{n}", flush=True)
"""


def test_writers_killed_mid_append_lose_nothing_acknowledged(tmp_path):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, str(n)], stdout=subprocess.PIPE, text=True)
        for n in range(6)
    ]
    acknowledged = []
    for victim in writers[:3]:
        acknowledged += [victim.stdout.readline().strip() for _ in range(9)]
        victim.kill()
    for writer in writers:
        with writer:
            acknowledged += writer.stdout.read().split()
    store = gw.Transcripts(tmp_path)
    stored = [
        text for session in store.sessions() for text in contents(store.open(session, NO_CONFIG).history())
    ]
    assert len(acknowledged) >= 327
    assert set(acknowledged) <= set(stored)
    assert len(stored) == len(set(stored))


def exchange(shape, number, size):
    """A tool call and its result, in one of three providers' shapes."""
    id_, text = f"call{number}", "r" * size
    return [
        [
            {"role": "assistant", "tool_calls": [{"id": id_}]},
            {"role": "tool", "tool_call_id": id_, "content": text},
        ],
        [
            {"role": "assistant", "content": [{"type": "tool_use", "id": id_, "input": {}}]},
            user([{"type": "tool_result", "tool_use_id": id_, "content": text}]),
        ],
        [
            {"role": "assistant", "content": [{"type": "toolCall", "id": id_}]},
            {"role": "toolResult", "toolCallId": id_, "content": text},
        ],
    ][shape]


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 1500)), max_size=25),
    st.integers(1500, 8000),
    st.integers(1, 9000),
)
def test_a_planned_context_fits_keeps_the_newest_and_parts_no_call_from_its_result(
    steps, size, summary_chars
):
    prompt, transcript = virtual({}).prompt("main"), gw.Transcripts("/s", virtual_host({})).new(CHAT)
    messages = [
        each
        for n, (shape, length) in enumerate(steps)
        for each in (exchange(shape, n, length) if shape < 3 else [user("u" * (length + 1))])
    ]
    for message in messages:
        transcript.append(message)

    def window():
        return gw.ContextWindow(NO_CONFIG, prompt, transcript.history(), size, len)

    if plan := window().plan():
        assert all(each in (*plan.summarize, *plan.keep) for each in messages) or window().compaction_due
        if plan.keep and "left out here" not in str(plan.keep):
            assert list(plan.keep[1:]) == messages[len(messages) - len(plan.keep) + 1 :]
            assert plan.keep[0] in messages
        request = gw.History((*plan.summarize, user(plan.instruction)))
        assert gw.ContextWindow(NO_CONFIG, prompt, request, size, len).used <= size
        assert all(json.dumps(plan.keep).count(f'"call{n}"') != 1 for n in range(len(steps)))
        transcript.record_compaction(plan, "s " * summary_chars)
        assert transcript.history().messages == plan.keep
    assert window().used <= window().limit < size


def test_a_flush_is_due_once_before_each_compaction_where_memory_can_be_written():
    workspace, transcript = virtual({}), gw.Transcripts("/s", virtual_host({})).new(CHAT)

    def window(session="main", config=NO_CONFIG):
        return gw.ContextWindow(config, workspace.prompt(session), transcript.history(), 4000, len)

    events = []
    for _ in range(50):
        transcript.append(user("u" * 100))
        if window().flush_due:
            read_only = oc.load_config({"sandbox": {"mode": "all", "workspaceAccess": "ro"}})
            assert not any(
                each.flush_due for each in (window("cron"), window("heartbeat"), window("main", read_only))
            )
            assert "chat-memory/" in window(GROUP).flush_prompt
            events.append("flush")
            transcript.record_flush()
        elif window().compaction_due:
            events.append("compact")
            transcript.record_compaction(window().plan(), "summary")
    assert events[:4] == ["flush", "compact", "flush", "compact"]


def test_an_image_costs_the_same_wherever_it_is():
    image = {"type": "image", "source": {"data": "A" * 400_000}}
    call = {"role": "assistant", "content": [{"type": "tool_use", "id": "a"}]}
    result = {"type": "tool_result", "tool_use_id": "a", "content": []}
    histories = [(call, user([result, image])), (call, user([result | {"content": [image]}]))]
    windows = [
        gw.ContextWindow(NO_CONFIG, virtual({}).prompt("main"), gw.History(each), 9000) for each in histories
    ]
    assert windows[0].used == windows[1].used < 2000


def test_a_prompt_that_fills_the_window_raises():
    with pytest.raises(oc.BudgetError, match="token budget"):
        gw.ContextWindow(NO_CONFIG, virtual({}).prompt("main"), gw.History(), 100).plan()


def test_a_transcript_of_plain_lines_goes_on_whole():
    host = virtual_host({})
    transcript = gw.Transcripts("/state", host).new(oc.Session("main"))
    lines = [user(f"line {number} " * 20) for number in range(200)]
    host.replace(transcript.path, "".join(json.dumps(each) + "\n" for each in lines).encode())
    transcript.append(user("new"))
    assert transcript.history().messages == (*lines, user("new"))
