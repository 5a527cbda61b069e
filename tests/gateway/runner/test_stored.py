"""A state folder of format 1 opens whole. `format_1/` is one that a Gateway wrote."""

import shutil
from pathlib import Path

from gateway_support import with_defaults

from openclaw_core import gateway as gw


def test_its_chat_job_letter_approval_and_heartbeat_go_on(running):
    shutil.copytree(Path(__file__).parent / "format_1", running.state)
    running.start(with_defaults(heartbeat={"every": "30m"}), {"HEARTBEAT.md": "- Watch the frost."})
    assert (running.say("owner", "Remind me.", id=1), running.model.requests) == ("", [])
    (asked,) = gw.PendingCommands(running.state, running.workspace.host).waiting()
    assert (asked.command.command, asked.chat.peer) == ("date", "owner")
    assert (running.tick(minutes=1), running.model.requests) == ([("owner", "Frost tonight.")], [])
    assert running.tick("Your tea.", minutes=10) == [("owner", "Your tea.")]
    assert all(text in running.model.sent() for text in ("Remind me.", "I will.", "Frost tonight."))
