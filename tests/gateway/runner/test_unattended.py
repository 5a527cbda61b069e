import json
from datetime import timedelta

from gateway_support import CONFIG, GPT_CHAT, scripted, with_defaults
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from support import NOW

from openclaw_core import gateway as gw


def test_boot_runs_once_and_heartbeats_speak_only_when_they_must(running):
    files = {"BOOT.md": "Check the pump.", "HEARTBEAT.md": "- Watch the frost.", "MEMORY.md": "hush"}
    running.start(with_defaults(heartbeat={"every": "30m"}), files)
    assert running.tick("NO_REPLY", "All quiet. HEARTBEAT_OK") == []
    assert ["hush" in running.model.sent(n) for n in range(2)] == [False, True]
    assert (running.tick(minutes=29), len(running.model.requests)) == ([], 2)
    assert running.tick(("ls", {}), "Frost tonight.", minutes=1) == [("owner", "Frost tonight.")]
    running.tick("HEARTBEAT_OK", minutes=30)
    assert (len(running.model.requests[-1]["messages"]), "Frost tonight." in running.model.sent()) == (
        1,
        True,
    )


def test_a_reply_goes_where_the_owner_last_wrote_and_never_to_a_former_owner(running):
    running.start(CONFIG | {"commands": {"ownerAllowFrom": ["chat:phone", "chat:desk"]}}).say("phone", "hi")
    running.gateway.schedule.add(gw.Job(message="Report.", every=60))
    assert running.tick(minutes=1) == [("phone", "done")]
    running.configure(CONFIG)
    assert running.tick(minutes=1) == [("owner", "done")]


def test_a_failing_job_backs_off_and_a_failing_send_is_tried_again(running):
    outcomes = [OSError(), None]

    async def send(reply):
        if error := outcomes.pop(0):
            raise error

    running.start(model=GPT_CHAT, send=send).gateway.schedule.add(
        gw.Job(message="Tea.", at=NOW + timedelta(1))
    )
    assert running.tick(400, days=1) == running.tick(seconds=29) == running.tick(400, seconds=1) == []
    assert running.tick(seconds=59) == running.tick("Your tea.", seconds=1) == []
    assert (len(running.model.requests), running.model.sent().count("Tea.")) == (3, 1)
    assert running.tick(minutes=1) == [("owner", "Your tea.")]
    assert running.tick(minutes=1) == running.gateway.schedule.jobs() == []


def test_the_owner_hears_of_a_job_that_keeps_failing(running):
    running.model.fallback = lambda request: 400
    running.start().gateway.schedule.add(gw.Job(message="Tea.", at=NOW + timedelta(hours=1)))
    told = [text for _ in range(8) for _, text in running.tick(hours=1)]
    assert (told, len(running.model.requests)) == (
        ["A job failed 6 times, and was given up for now: Tea."],
        6,
    )


def test_one_of_openclaws_jobs_runs_alone_with_its_own_tools_and_audience(running):
    job = {
        "id": "j",
        "schedule": {"kind": "cron", "expr": "0 9 * * *", "tz": "Asia/Tokyo"},
        "sessionTarget": "isolated",
        "payload": {"kind": "agentTurn", "message": "Greet the team.", "toolsAllow": ["read"]},
        "delivery": {"mode": "announce", "channel": "chat", "to": "-100:topic:4"},
    }
    running.start(files={"../cron/jobs.json": json.dumps({"version": 1, "jobs": [job]}), "MEMORY.md": "hush"})
    assert running.tick() == running.tick(hours=11) == []
    assert running.tick("Morning!", hours=1) == [("-100", "Morning!")]
    assert (running.tool_names(), "hush" in running.model.sent()) == (["read"], False)


def test_the_agent_lists_and_removes_its_jobs_in_the_owners_zone(running):
    running.start(with_defaults(userTimezone="Europe/Berlin"))
    adding = [
        {"expression": "0 9 * * 1"},
        {"at": "2026-03-23T09:00"},
        {"every": "5s"},
        {"expression": "nonsense"},
    ]
    running.say("owner", "Plan.", *(("cron", {"action": "add", "message": "Go.", **each}) for each in adding))
    sent = running.model.sent()
    assert all(
        part in sent for part in ("2026-03-30T09:00+02:00", "has passed", "once a minute", "not a cron")
    )
    (added,) = running.gateway.schedule.jobs()
    running.say(
        "owner", "Stop.", ("cron", {"action": "list"}), ("cron", {"action": "remove", "id": added.job.id})
    )
    assert running.gateway.schedule.jobs() == []


def test_a_reminder_goes_to_the_owner_who_asked_for_it(running):
    running.start(CONFIG | {"commands": {"ownerAllowFrom": ["chat:one", "chat:two"]}})
    running.say(
        "one", "Remind me.", ("cron", {"action": "add", "message": "Buy the present.", "after": "5m"})
    )
    running.say("two", "second-owner")
    assert (running.tick(minutes=5), "second-owner" in running.model.sent()) == ([("one", "done")], False)


def test_a_reminder_said_beside_a_call_is_delivered(running):
    steps = [[TextPart("Take your pill."), ToolCallPart("ls", {})], []]
    running.start(model=scripted(list(map(ModelResponse, steps))))
    running.gateway.schedule.add(gw.Job(message="Pill.", every=60))
    assert running.tick(minutes=1) == [("owner", "Take your pill.")]


def test_the_owner_can_answer_a_heartbeat(running):
    running.start(with_defaults(heartbeat={"every": "30m"}), {"HEARTBEAT.md": "- Watch the pump."})
    running.say("owner", "hi")
    assert running.tick("The pump failed. Order one?") == [("owner", "The pump failed. Order one?")]
    running.say("owner", "Yes please.")
    assert "Order one?" in running.model.sent()


def test_a_job_with_no_tools_can_run_in_a_chat_that_has_used_some(running, root):
    running.start().say("owner", "Look.", ("ls", {}))
    running.gateway.schedule.add(gw.Job(message="Tea.", every=60, tools=()))
    assert running.tick(("write", {"path": "a.md", "content": "x"}), minutes=1) == [("owner", "done")]
    running.configure(CONFIG | {"tools": {"deny": ["*"]}})
    assert (running.say("owner", "More."), (root / "a.md").exists()) == ("done", False)


def test_a_job_backs_off_from_any_fault_and_tries_as_hard_the_next_day(running):
    running.start(tools=lambda session: 1 / 0).gateway.schedule.add(gw.Job(message="Tea.", cron="0 13 * * *"))
    assert len([text for _ in range(36) for _, text in running.tick(hours=1)]) == 2


def test_a_second_gateway_on_an_install_runs_only_its_own_jobs(running):
    job = {
        "id": "j",
        "schedule": {"kind": "at", "at": "2026-01-01"},
        "payload": {"kind": "systemEvent", "text": "Pay."},
    }
    running.start(files={"../cron/jobs.json": json.dumps({"jobs": [job]}), "BOOT.md": "Check the pump."})
    running.gateway.schedule.add(gw.Job(message="Tea.", every=60))
    running.now += timedelta(minutes=1)
    running.loop.run(running.gateway.tick(own_jobs_only=True))
    assert (len(running.model.requests), "Tea." in running.model.sent()) == (1, True)


def test_a_slow_send_is_not_repeated_by_another_process(running):
    sent = []

    async def send(reply):
        sent.append(reply.text)
        running.now += timedelta(seconds=40)
        await other.tick()

    async def others_send(reply):
        sent.append(reply.text)

    other = running.start(send=others_send).gateway
    for _ in range(3):
        running.start(send=send).gateway.schedule.add(gw.Job(message="Tea.", at=NOW + timedelta(hours=1)))
    running.tick("A", "B", "C", hours=1)
    assert sorted(sent) == ["A", "B", "C"]
