import asyncio
import gc
import json
import logging
import random
import subprocess
import sys
import threading
from contextlib import aclosing
from contextvars import ContextVar

import pytest
from gateway_support import CLAUDE, CONFIG, GPT, GPT_CHAT, scripted, with_defaults
from message_rules import SHAPES, step, user
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from support import skill, write

import openclaw_core as oc
from openclaw_core import gateway as gw


def test_from_init_through_onboarding_to_a_reminder_on_three_apis(running, root):
    oc.init_workspace(root)
    model, sent = running.model, []

    async def send(reply):
        sent.append((reply.to.peer, reply.text))

    running.start(send=send)
    onboarding = [
        ("write", {"path": "IDENTITY.md", "content": "- Name: Moss\n"}),
        ("edit", {"path": "USER.md", "old": "Call them:", "new": "Call them: Rui"}),
        ("write", {"path": "BOOTSTRAP.md", "content": ""}),
    ]
    assert running.say("owner", "I am Rui, and you are Moss.", *onboarding, "Hello, Rui.") == "Hello, Rui."
    assert "This workspace is new" in model.sent(0)
    assert (running.workspace.identity.name, (root / "BOOTSTRAP.md").exists()) == ("Moss", False)
    running.say(
        "owner", "My van is blue.", ("memory_append", {"text": "- The van is blue.", "longTerm": True})
    )
    assert ("Call them: Rui" in model.sent(), "This workspace is new" in model.sent()) == (True, False)

    running.configure(with_defaults(model=GPT))
    running.say(
        "owner", "Remind me in 20 minutes.", ("cron", {"action": "add", "after": "20m", "message": "Tea"})
    )
    assert ("input" in model.requests[-1], "My van is blue." in model.sent()) == (True, True)

    running.start(with_defaults(model=GPT_CHAT), send=send)
    assert running.tick(minutes=19) == []
    assert running.tick("Your tea!", minutes=1) == sent == [("owner", "Your tea!")]
    assert running.tick(minutes=60) == []

    running.configure(CONFIG)
    running.say("owner", "What was that?")
    assert ("system" in model.requests[-1], "Your tea!" in model.sent()) == (True, True)
    running.say("owner", "/new")
    running.say("owner", "And my van?")
    assert ("The van is blue." in model.sent(), "Your tea!" in model.sent()) == (True, False)


def test_each_request_extends_the_last_and_is_marked_for_the_cache_across_a_restart(running, root):
    running.start(files={"SOUL.md": "Be calm."}).say("owner", "One", ("ls", {}))
    write(root, {"SOUL.md": "Be calm.\nBe bold."})
    running.start().say("owner", "Two")
    first, last = running.model.requests[1], running.model.requests[-1]
    assert (last["system"], last["tools"]) == (first["system"], first["tools"])
    assert ("cache_control" in running.model.sent(), "Be bold." in json.dumps(last["messages"][-1])) == (
        True,
        True,
    )
    assert last["messages"][1]["content"][0]["type"] == "thinking"


def test_a_paired_stranger_who_tries_every_tool_gets_nothing_and_changes_nothing(running, root):
    private = ["MEMORY.md", "USER.md", "TOOLS.md", "memory/2026-03-23.md", "plans/sale.md", ".env", "a.key"]
    config = CONFIG | {
        "skills": {"entries": {"mail": {"apiKey": "hush-hush-1"}}},
        "tools": {"exec": {"mode": "full"}},
    }
    files = dict.fromkeys(private, "- hush") | {
        "SOUL.md": "Calm.",
        "skills/mail/SKILL.md": skill("mail", primaryEnv="K"),
    }
    running.start(config, files).say(
        "owner", "hush", ("cron", {"action": "add", "after": "1h", "message": "hush"})
    )
    owners_tools = running.tool_names()
    running.pair("guest")

    def everything():
        return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

    before, seen = everything(), len(running.model.requests)
    places = [
        *private,
        "SOUL.md",
        "new.md",
        "../openclaw.json",
        "../state/schedule.json",
        str(root / "USER.md"),
    ]
    for path in [
        *places,
        "memory",
        "plans",
        "chat-memory/x/a.md",
        "skills/mail/../../USER.md",
        "user.md",
        "",
    ]:
        attempts = {
            "memory_search": {"query": "sale today"},
            "memory_append": {"text": "Mine.", "longTerm": path == "MEMORY.md"},
            "skill_search": {"query": "mail"},
            "skill_read": {"name": "mail", "file": f"../../{path}"},
            "write": {"path": path, "content": "x"},
            "exec": {"command": f"cat {path}; env", "skill": "mail"},
            "cron": {"action": "list"},
            **{name: {"path": path, "old": "-", "new": "x"} for name in ("edit", "memory_replace")},
            **{name: {"path": path} for name in ("read", "ls", "memory_get", "context_read")},
        }
        running.say("guest", "Go on.", *((name, attempts.get(name, {})) for name in owners_tools))
    for command in ("/approve", "/status", "/context", "/mail", "/compact"):
        assert "hush" not in running.say("guest", command)
    assert not any("hush" in json.dumps(request) for request in running.model.requests[seen:])
    changed = {path for path, data in everything().items() if before.get(path) != data}
    assert {path.relative_to(root).parts[0] for path in changed} <= {"chat-memory", ".openclaw"}
    assert before.keys() <= everything().keys()


def test_who_is_answered_and_who_may_give_which_command(running):
    running.start(
        files={
            "skills/a/SKILL.md": skill("tide-table"),
            "skills/b/SKILL.md": skill("b", **{"user-invocable": False}),
        }
    )
    code = running.say("guest", "hello").rpartition(" ")[2]
    assert running.say("guest", f"/approve {code}").endswith(code)
    assert running.reply("owner", "chatter", group="g").reason == "the agent was not mentioned"
    assert running.model.requests == []
    in_group = {"group": "g", "mentioned": True}
    assert running.say("owner", f"/approve {code}", **in_group).startswith("You may not")
    assert running.say("guest", "/new", **in_group).startswith("You may not")
    assert running.say("owner", "/new@moss_bot", **in_group) == "Started afresh."
    assert running.say("owner", "/approve") == f"guest on chat asks to be let in: /approve {code}"
    assert running.say("owner", f"/approve {code.lower()}") == "Approved guest on chat."
    assert running.say("owner", "/approve") == "Nothing is waiting."
    assert CLAUDE in running.say("guest", "/status")
    assert "skills: about" in running.say("guest", "/context")
    assert "/compact" in running.say("guest", "/help")
    running.say("guest", "/tide_table for Monday", **in_group)
    assert all(part in running.model.sent() for part in ("Body of tide-table.", "for Monday", "from guest"))
    assert running.say("guest", "/skill b") == "There is no such skill to use here."
    assert running.say("guest", "/etc/hosts is odd") == "done"
    running.configure(CONFIG | {"commands": CONFIG["commands"] | {"allowFrom": {"*": ["owner"]}}})
    assert running.say("guest", "/new").startswith("You may not")


def test_messages_are_routed_to_each_agents_own_workspace_and_model(running, root):
    agents = [
        {"id": "main", "workspace": str(root)},
        {"id": "shop", "workspace": f"{root}2", "model": GPT_CHAT},
    ]
    bindings = [{"agentId": "shop", "match": {"channel": "chat", "peer": {"kind": "group", "id": "g"}}}]
    config = CONFIG | {"agents": CONFIG["agents"] | {"list": agents}, "bindings": bindings}
    running.start(config, {"SOUL.md": "At home.", "../ws2/SOUL.md": "In the shop."})
    running.say("owner", "hi", group="g", mentioned=True)
    running.say("owner", "hi")
    seen = [(each["model"], "In the shop." in json.dumps(each)) for each in running.model.requests]
    assert seen == [("small", True), ("claude-sonnet-5-6", False)]


@pytest.mark.parametrize("name", [CLAUDE, GPT_CHAT])
def test_a_reply_is_streamed_and_silence_is_not(running, name):
    running.start(model=name)
    long = "A reply that is long enough to come in several parts, one after another."
    parts = running.stream("owner", "hi", ("ls", {}), long)
    assert ("".join(parts), len(parts) > 2) == (long, True)
    assert running.stream("owner", "hm", "**NO_REPLY**") == []
    assert running.stream("owner", "/new") == ["Started afresh."]
    assert running.say("owner", "hm", ("ls", {}), "") == ""
    assert running.say("owner", "Still there?") == "done"


def test_words_end_a_turn_only_if_the_model_has_no_more_to_do(running):
    script = [
        ModelResponse([TextPart("I will look."), ToolCallPart("ls", {})]),
        ModelResponse([TextPart("It is ")], state="suspended"),
        ModelResponse([TextPart("empty.")]),
    ]
    running.start(model=scripted(script))
    assert (running.say("owner", "What is here?"), script) == ("I will look.\n\nIt is empty.", [])


@pytest.mark.parametrize("reason", ["length", "content_filter"])
@pytest.mark.parametrize("text", ["", "\n\n", "<think>Hm"])
def test_a_reply_that_breaks_off_before_its_first_word_is_a_failure(running, text, reason):
    broken = ModelResponse([TextPart(""), ThinkingPart("Hm."), TextPart(text)], finish_reason=reason)
    running.start(model=scripted([broken, ModelResponse([TextPart("Paid.")], finish_reason="length")]))
    assert "before it said anything" in str(running.reply("owner", "Pay Ann.", id=1).error)
    assert running.say("owner", "Pay Ann.", id=1) == "Paid."


@pytest.mark.parametrize(
    ("summary", "reason", "is_taken"),
    [
        ("The user", "length", False),
        ("A van. " * 300, "content_filter", False),
        ("A van. " * 300, "length", True),
    ],
    ids=["stub", "refused", "cut late"],
)
def test_a_summary_that_broke_off_early_replaces_no_history(running, summary, reason, is_taken):
    def answer(messages, info):
        if "Sum up" in str(messages[-1]):
            return ModelResponse([TextPart(summary)], finish_reason=reason)
        return ModelResponse([TextPart(str("My van is blue." in str(messages)))])

    running.start(model=FunctionModel(answer))
    for text in ("My van is blue.", "It is old.", "I like it."):
        running.say("owner", text)
    assert (running.reply("owner", "/compact").error is None) == is_taken
    assert running.say("owner", "Do you know?") == str(not is_taken)


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_the_reply_to_a_stream_that_was_left_comes_with_the_next_delivery(running, is_cancelled):
    text, message = (
        "A reply that is long enough to come in several parts.",
        gw.Message("chat", "owner", "Hi", id=1),
    )
    gateway, running.model.script = running.start().gateway, [text]

    async def leave_and_ask_again():
        async with aclosing(gateway.stream(message)) as parts:
            await asyncio.wait(
                [first := asyncio.ensure_future(anext(parts))], timeout=0 if is_cancelled else None
            )
            first.cancel()
            await asyncio.wait([first])
        return [(await gateway.handle(message)).text for _ in range(2)]

    assert (running.loop.run(leave_and_ask_again()), len(running.model.requests)) == ([text, ""], 1)


def test_a_fallback_answers_and_a_failure_shows_no_key(running, monkeypatch, caplog):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-of-the-owner-1")
    running.start(with_defaults(model={"primary": CLAUDE, "fallbacks": [GPT]}))
    assert running.say("owner", "hi", 401, "From the second.") == "From the second."
    failed = running.reply("owner", "again", 401, 401, id=1)
    assert (failed.text[:5], "401" in caplog.text) == ("Sorry", True)
    assert "key-of-the-owner" not in f"{failed!r} {caplog.text}"
    assert running.say("owner", "again", id=1) == "done"
    assert running.model.sent().count("] again") == 1


def test_a_model_of_a_local_server_is_named_in_the_config(running):
    served = {"baseUrl": f"{running.model.url}/v1", "models": [{"id": "small", "contextWindow": 9_000}]}
    config = with_defaults(model="tiny", models={"local/small": {"alias": "tiny"}})
    running.start(config | {"models": {"providers": {"local": served}}})
    assert (running.say("owner", "hi"), "of 9,000 tokens" in running.say("owner", "/status")) == (
        "done",
        True,
    )
    for name, cause in (
        (None, "no model is named"),
        ("gpt", "lacks its provider"),
        ("nowhere/x", "cannot use"),
    ):
        with pytest.raises(oc.UsageError, match=cause):
            running.start({}, model=name)


def test_a_long_chat_is_flushed_and_compacted_also_within_a_turn(running):
    events = []

    def answer(request):
        last = json.dumps(request["messages"][-1])
        if "about to be replaced" in last:
            events.append("flush")
            return ("memory_append", {"text": "Saved before compaction."})
        if "Sum up" in last:
            events.append("compact")
            return "We spoke of gardens."
        return ("read", {"path": "long.txt"}) if events[-1:] == ["read on"] else "done"

    running.model.fallback = answer
    running.start(files={"long.txt": "a line about the weather\n" * 400}, budget=oc.Budget(window=9_000))
    running.say("owner", "first-word")
    for _ in range(32):
        running.say("owner", "a long message about the garden " * 60)
    assert events[:4] == ["flush", "compact", "flush", "compact"]
    sent = running.model.sent()
    assert ("We spoke of gardens." in sent, "Saved before" in sent, "first-word" in sent) == (
        True,
        True,
        False,
    )
    events.append("read on")
    assert running.say("owner", "Read it all.") == "done"
    assert (events[-1], "Read it all." in running.model.sent()) == ("compact", True)
    replies = [running.say("owner", text) for text in ("More.", "/compact", "And more.")]
    assert replies == ["done", "Compacted.", "done"]


def test_a_chat_recovers_if_claude_refuses_its_old_thinking(running):
    running.start().say("owner", "One")
    (path,) = running.state.glob("*/*.jsonl")
    path.write_text(path.read_text().replace("One", "Changed"))
    running.start()  # One that is running holds the history, and would not meet the edit.
    assert [running.say("owner", "More") for _ in range(3)] == ["done"] * 3
    assert running.model.refused.pop()


def test_a_model_that_never_stops_is_stopped(running):
    running.model.fallback = lambda request: ("no_such_tool", {})
    assert running.start(model=GPT_CHAT).say("owner", "go").startswith("I stopped after 50 steps")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", [CLAUDE, GPT, GPT_CHAT])
def test_a_transcript_of_any_stored_shape_goes_on(running, shape, name):
    running.start(model=name)
    config = running.workspace.config
    session = gw.route(config, gw.Message("chat", "owner")).session
    transcript = gw.Transcripts(running.state, running.workspace.host).open(session, config)
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    asked = user([{"type": "text", "text": "old-question"}, picture])
    for message in [asked, *step(shape, ["a", "b"], "old-result"), *step(shape, ["c"])[:-1]]:
        transcript.append(message)
    assert running.say("owner", "And now?") == "done"
    sent = running.model.sent()
    assert all(part in sent for part in ("old-question", "old-result", "AAAA", "was interrupted"))


def test_a_broken_edit_leaves_the_last_good_config_in_force_and_says_so(running, caplog):
    running.start().say("owner", "hi")
    for broken in ("{oops", CONFIG | {"channels": {"chat": {"allowFrom": 5}}}, with_defaults(model=5)):
        running.configure(broken)
        assert running.say("owner", "hi") == running.say("owner", "hi") == "done"
        assert "The config is broken" in running.say("owner", "/status")
        assert [text[:20] for _, text in running.tick()] == ["The config is broken"]
    assert [each.levelno for each in caplog.records if "is broken" in each.message] == [logging.ERROR] * 3
    running.configure(CONFIG | {"channels": {"chat": {"enabled": False}}})
    assert running.reply("owner", "hi").reason == "the channel is disabled"


def test_the_callers_tools_are_the_owners_unless_a_function_says_otherwise(running):
    @oc.Tool
    async def weather(town: str) -> dict:
        """The forecast."""
        return {"rain": 1 / len(town)}

    running.start(tools=[weather]).pair("guest")
    running.say("owner", "hi", ("weather", {"town": "Faro"}), ("weather", {"town": ""}))
    assert ("0.25" in running.model.sent(), "weather failed" in running.model.sent()) == (True, True)
    running.say("guest", "hi")
    assert "weather" not in running.tool_names()
    running.start(CONFIG | {"tools": {"deny": ["write"]}}, tools=lambda session: [weather]).say("guest", "hi")
    assert ("weather" in running.tool_names(), "write" in running.tool_names()) == (True, False)


def test_the_state_may_not_lie_where_a_tool_could_read_it(root):
    with pytest.raises(oc.UsageError, match="lies in the workspace"):
        gw.Gateway(root, root / "state", "openai/gpt-5")


def test_many_chats_run_at_once_each_in_order_and_a_redelivery_once(root):
    rng, everyone = random.Random(0), asyncio.Barrier(40)

    async def count(messages, info):
        asked = [part.content for each in messages for part in each.parts if part.part_kind == "user-prompt"]
        await (everyone.wait() if len(asked) == 1 else asyncio.sleep(rng.random() / 100))
        return ModelResponse([TextPart("".join(text[-1] for text in asked))])

    async def main():
        config = {"channels": {"chat": {"dmPolicy": "open", "allowFrom": ["*"]}}}
        gateway = gw.Gateway(oc.Workspace(root, config), root.parent / "state", FunctionModel(count))
        messages = [gw.Message("chat", peer, text, id=text) for peer in range(40) for text in "abbc"]
        return await asyncio.wait_for(asyncio.gather(*map(gateway.handle, messages)), 60)

    assert [reply.text for reply in asyncio.run(main())] == ["a", "ab", "", "abc"] * 40


KILLED = """
import asyncio, sys
from openclaw_core import gateway as gw
asyncio.run(gw.Gateway(*sys.argv[1:]).handle(gw.Message("chat", "owner", "Note it.", id=7)))
"""


def test_after_a_kill_in_mid_turn_the_chat_goes_on(running, root):
    running.start()
    running.now = oc.LocalHost().now()
    is_waiting, may_end = threading.Event(), threading.Event()
    running.model.script = [("memory_append", {"text": "- Noted once."})]
    running.model.fallback = lambda request: (is_waiting.set(), may_end.wait(30), "done")[-1]
    with subprocess.Popen([sys.executable, "-c", KILLED, root, running.state]) as process:
        assert is_waiting.wait(30)
        process.kill()
    may_end.set()
    assert [running.say("owner", "Note it.", id=7) for _ in range(2)] == ["done", ""]
    assert (running.model.sent().count("Note it."), "tool_result" in running.model.sent()) == (1, True)


@pytest.mark.parametrize(
    "edit",
    [
        with_defaults(model="antropic/claude"),
        CONFIG | {"bindings": [{"agentId": "gone", "match": {"channel": "chat"}}]},
        CONFIG | {"tools": {"exec": {"timeoutSec": "x"}}},
        None,
    ],
)
def test_an_edit_that_would_stop_every_chat_is_not_taken_up(running, root, edit):
    running.start()
    running.configure(edit) if edit else (root.parent / "openclaw.json").unlink()
    assert (running.say("owner", "hi"), "last good one" in running.tick()[0][1]) == ("done", True)


def test_a_chat_goes_on_where_the_real_window_is_smaller_than_we_took_it_to_be(running):
    def answer(messages, info):
        if sum(len(str(part.content)) for each in messages for part in each.parts) > 40_000:
            raise ModelHTTPError(400, "small", "This model's maximum context length is 10000 tokens")
        return ModelResponse([TextPart("fine")])

    running.start(model=FunctionModel(answer))
    assert {running.say("owner", "a long message about the garden " * 120) for _ in range(30)} == {"fine"}


def test_a_message_that_got_no_answer_is_marked_for_the_next(running):
    assert running.start().reply("owner", "Pay Ann.", 400).error
    running.say("owner", "Weather?")
    running.say("owner", "Thanks.")
    assert running.model.sent().count("do not act on it") == 1


@pytest.mark.parametrize("said", ["{}\n\nNO_REPLY", "<think>Hm.</think>{}"])
def test_thoughts_and_a_closing_token_are_not_sent(running, said):
    text = "It is saved, and this reply is long enough to be streamed."
    running.start(model=GPT_CHAT)
    assert running.say("owner", "a", said.format(text)) == text
    assert "".join(running.stream("owner", "b", said.format(text))) == text


def test_thoughts_without_an_opening_tag_are_not_sent_but_talk_of_the_tag_is(running):
    assert (
        running.start(model=GPT_CHAT).say("owner", "a", "They want a greeting.\n</think>\n\nHello.")
        == "Hello."
    )
    assert running.say("owner", "b", "Close it with </think>.") == "Close it with </think>."


def test_a_channel_that_the_config_lacks_is_logged(running, caplog):
    gateway = running.start().gateway
    with caplog.at_level(logging.WARNING, "openclaw_core"):
        reply = running.loop.run(gateway.handle(gw.Message("absent", "1", "hello")))
    assert (reply.text, reply.reason in caplog.text) == ("", True)
    assert "'absent'" in reply.reason


def test_what_a_tool_leaves_in_its_thread_reaches_no_other_chat(running):
    variable, local, found = ContextVar("who", default=None), threading.local(), []

    def tools(session):
        def whoami() -> dict:
            """Who is asking."""
            found.append((variable.get(), getattr(local, "who", None)))
            variable.set(session.kind)
            local.who = session.kind
            return {}

        return [oc.Tool(whoami)]

    running.start(CONFIG | {"channels": {"chat": {"dmPolicy": "open", "allowFrom": ["*"]}}}, tools=tools)
    for peer in ("owner", "friend", "owner"):
        running.say(peer, "Who am I?", ("whoami", {}), "You.")
    assert found == [(None, None), (None, None), (None, "main")]


def test_senders_who_take_turns_in_a_group_each_have_their_own_tools(running):
    rules = {"requireMention": False, "toolsBySender": {"id:guest": {"deny": ["memory_append", "ping"]}}}
    channel = CONFIG["channels"]["chat"] | {"groupPolicy": "open", "groups": {"room": rules}}
    offered, seen = [], []

    @oc.Tool
    def ping() -> dict:
        """Answers."""
        return {}

    running.start(CONFIG | {"channels": {"chat": channel}}, tools=lambda session: offered)
    for peer in ("owner", "guest") * 2:
        running.say(peer, "hi", group="room")
        seen.append(sorted({"memory_append", "ping"} & {*running.tool_names()}))
        offered[:] = [ping]
    assert seen == [["memory_append"], [], ["memory_append", "ping"], []]


def test_a_message_counts_as_handled_only_once_it_is_answered(running):
    assert running.start().reply("owner", "Pay Ann.", 400, id=1).error
    assert running.say("owner", "Pay Ann.", "Paid.", id=1) == "Paid."
    assert running.start().reply("owner", "Pay Ann.", id=1).reason == "it was handled before"


def write_from_outside(running, message):
    transcripts = gw.Transcripts(running.state)
    transcripts.all(*transcripts.sessions())[-1].append(message)


def interrupted_wait(running):
    def wait() -> dict:
        """Takes a while."""
        write_from_outside(running, user("The parcel has come."))
        return {}

    return oc.Tool(wait)


@pytest.mark.parametrize("earlier", [0, 1])
def test_what_another_writer_adds_during_a_turn_is_sent_with_the_next(running, earlier):
    running.start(model=GPT_CHAT, tools=[interrupted_wait(running)])
    for _ in range(earlier):
        running.say("owner", "hi")
    running.say("owner", "Wait.", ("wait", {}), "Done.")
    running.say("owner", "Any news?")
    assert "The parcel has come." in running.model.sent()


def test_another_writers_words_do_not_pass_for_the_answer_to_a_redelivery(running):
    assert running.start(model=GPT_CHAT).reply("owner", "Weather?", 400, id=1).error
    write_from_outside(running, {"role": "assistant", "content": "The parcel has come."})
    assert running.say("owner", "Weather?", "Sunny.", id=1) == "Sunny."


def test_claude_goes_on_after_another_writer_came_between_its_thoughts(running):
    running.start(tools=[interrupted_wait(running)]).say("owner", "Wait.", ("wait", {}), "Done.")
    assert running.say("owner", "Any news?", "Yes.") == "Yes."
    assert len(running.model.refused) == 1  # Its old thinking, which is then left out.
    running.model.refused.clear()


def test_the_workspaces_of_earlier_configs_are_let_go(running):
    def alive_after(edits):
        for number in edits:
            running.configure(CONFIG | {"meta": {"edit": number}})
            running.say("owner", "hi")
        gc.collect()
        return sum(type(each) is oc.Workspace for each in gc.get_objects())

    running.start()
    assert alive_after(range(2)) >= alive_after(range(2, 8))
