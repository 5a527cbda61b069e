import pytest
from hypothesis import given
from hypothesis import strategies as st
from message_rules import SHAPES, assert_sendable, step, user
from support import virtual, virtual_host

import openclaw_core as oc
from openclaw_core import gateway as gw


def conversation(shape, parts):
    """A part is a number of calls made at once, or 0 for a reply and the next request."""
    messages = [user("request")]
    for number, calls in enumerate(parts):
        ids = [f"c{number}-{each}" for each in range(calls)]
        messages += (
            step(shape, ids)
            if ids
            else [{"role": "assistant", "content": "reply"}, user(f"request {number}")]
        )
    return messages


PARTS = st.lists(st.integers(0, 3), max_size=8)


@given(st.sampled_from(SHAPES), PARTS)
def test_a_sound_history_is_sent_as_it_is(shape, parts):
    messages = conversation(shape, parts)
    assert_sendable(messages)
    assert gw.History(tuple(messages)).for_model() == messages


@given(st.sampled_from(SHAPES), PARTS, st.data())
def test_any_prefix_with_any_line_damaged_is_sendable_and_stays_as_stored(shape, parts, data):
    host, prompt = virtual_host({}), virtual({}).prompt("main")
    transcript, messages = gw.Transcripts("/s", host).new(oc.Session("main")), conversation(shape, parts)
    compact_at = data.draw(st.integers(0, 2 * len(messages)))
    for number, message in enumerate(messages):
        transcript.append(message)
        if number == compact_at and (
            plan := gw.ContextWindow(oc.Config(), prompt, transcript.history(), 1_500, len).plan(0)
        ):
            transcript.record_compaction(plan, "summary")

    whole = host.read(transcript.path, 1 << 20)
    lines = whole[: data.draw(st.integers(0, len(whole)).map(lambda cut: len(whole) - cut))].split(b"\n")
    damaged = data.draw(st.integers(0, len(lines) - 1))
    lines[damaged] = lines[damaged][:20]
    host.replace(transcript.path, stored := b"\n".join(lines))
    assert_sendable(transcript.history().for_model())

    transcript.append(user("again"))
    window = gw.ContextWindow(oc.Config(), prompt, transcript.history(), 1_500, len)
    assert_sendable(window.for_model())
    assert transcript.history().for_model()[-1] == user("again")
    if plan := window.plan(0):
        assert_sendable(plan.summarize)
    assert host.read(transcript.path, 1 << 20).startswith(stored)


@given(st.sampled_from(SHAPES), PARTS, st.data())
def test_messages_in_any_order_and_number_are_sendable(shape, parts, data):
    odd = [
        user(""),
        user("half \ud83d"),
        {"role": "assistant", "content": []},
        {"role": "assistant", "content": " ", "tool_calls": []},
    ]
    messages = data.draw(st.lists(st.sampled_from(conversation(shape, parts) + odd), max_size=12))
    sent = gw.History(tuple(messages)).for_model()
    assert_sendable(sent)
    assert gw.History(tuple(sent)).for_model() == sent


@pytest.mark.parametrize("shape", SHAPES)
def test_a_lost_result_says_so_and_a_late_one_is_kept(shape):
    *call, result = step(shape, ["a"], "the real result")
    crashed = gw.History((user("one"), *call, user("two"))).for_model()
    assert "interrupted" in str(crashed[-2])
    assert gw.History((user("one"), *call, user("two"), result)).for_model() == [
        user("one"),
        *call,
        result,
        user("two"),
    ]
    assert gw.History((user("one"), result)).for_model() == [user("one")]


def test_arguments_that_were_cut_short_become_json():
    call = {"type": "function_call", "call_id": "a", "name": "read", "arguments": '{"path": "a'}
    assert gw.History((user("one"), call)).for_model()[1]["arguments"] == "{}"


ASKED = {"role": "user", "content": "Hi"}
SAID = {"type": "text", "text": "Well"}


@pytest.mark.parametrize(
    ("block", "mended"),
    [
        ({"type": "thinking", "thinking": "Hm", "signature": ""}, []),
        ({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}, []),
        ({"type": "tool_use", "id": "c", "input": '{"a'}, [{"type": "tool_use", "id": "c", "input": {}}]),
    ],
)
def test_what_a_broken_stream_left_is_mended(block, mended):
    history = gw.History((ASKED, {"role": "assistant", "content": [SAID, block]}, ASKED))
    assert history.for_model()[1]["content"] == [SAID, *mended]


def test_an_item_stored_twice_goes_once_and_an_unknown_shape_stays():
    item = {"type": "message", "id": "m1", "role": "assistant", "content": "Well"}
    other = {"role": "user", "parts": [{"text": "Hi"}]}
    assert gw.History((ASKED, item, item, other)).for_model() == [ASKED, item, other]
    later = item | {"content": "Well, then"}
    assert gw.History((ASKED, item, later, item)).for_model() == [ASKED, item, later]


def test_an_unknown_item_is_not_taken_apart():
    item = {"type": "novel", "tool_calls": [{"id": "a"}], "content": [{"type": "tool_result"}]}
    assert gw.History((ASKED, item)).for_model() == [ASKED, item]


def test_a_result_makes_no_calls():
    call = {"role": "assistant", "content": [{"type": "toolCall", "id": "a", "name": "n"}]}
    result = {"role": "toolResult", "toolCallId": "a", "content": [{"type": "toolCall", "id": "b"}]}
    assert gw.History((ASKED, call, result)).for_model() == [ASKED, call, result]
