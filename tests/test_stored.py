"""What release 0.1.0 stored opens whole. Its own code wrote `stored_by_0_1_0/`."""

import json
import shutil
from pathlib import Path

import pytest

from openclaw_core import gateway as gw

STORED = Path(__file__).parent / "stored_by_0_1_0"
CHATS = {
    "owner": ("owner", {}),
    "guest": ("guest", {}),
    "group": ("guest", {"group": "g", "mentioned": True}),
}


@pytest.fixture
def restored(running):
    shutil.copytree(STORED / "workspace", running.root, dirs_exist_ok=True)
    shutil.copytree(STORED / "state", running.state)
    return running.start()


def test_its_pairings_and_every_line_of_its_transcripts(restored):
    pairings, transcripts = restored.gateway.pairings, gw.Transcripts(restored.state)
    assert [each.peer for each in pairings.pending().values()] == ["waiting"]
    assert len(transcripts.sessions()) == 3
    for session in transcripts.sessions():
        first, current = transcripts.all(session)
        entries = map(json.loads, Path(current.path).read_text(encoding="utf-8").splitlines())
        stored = tuple(entry["message"] for entry in entries if "message" in entry)
        assert first.history().messages == ({"role": "user", "content": "Before the reset."},)
        assert (current.history().messages, current.history().damaged_lines) == (stored[-6:], 0)


@pytest.mark.parametrize("name", CHATS)
def test_its_chats_go_on_with_their_own_notes(restored, name):
    peer, more = CHATS[name]
    assert restored.say(peer, "And now?", **more) == "done"
    sent = json.dumps(restored.model.requests[-1], ensure_ascii=False)
    assert all(part in sent for part in (f"Summary for the {name}.", f"Question 2 of the {name}.", "Found."))
    assert [each for each in CHATS if f"The {each} likes 薰衣草." in sent] == [name]
    assert ("The kettle is blue." in sent) == (name == "owner")
