import json

from hypothesis import given
from hypothesis import strategies as st
from support import virtual

from openclaw_core.chat import last_added
from openclaw_core.gateway.runner.chat_file import add_to_record, read_record, write_record
from openclaw_core.prompt.turns.state import Added

PATH = "/state/chat.log"
THINGS = ["kettle", "ladder", "piano"]
FILES = {f"memory/2020-01-0{day}.md": f"# Day\n- The {each} is blue." for day, each in enumerate(THINGS, 1)}


def read(host):
    state = read_record(host, PATH)["state"]
    shown = {name: sorted(keys) for name, keys in state["shown"].items()}
    return state | {"shown": shown, "notes": sorted(state["notes"])}


@given(st.lists(st.sampled_from([*THINGS, "thanks", "note", "edit", "forget", "reopen"]), max_size=8))
def test_the_file_holds_the_chats_state_after_each_turn(steps):
    workspace = virtual(FILES)
    chat, host = workspace.chat("main"), workspace.host
    write_record(host, PATH, {"state": chat.state})
    for number, step in enumerate(steps):
        if step == "note":
            workspace.memory("main").append(f"- Fact {number}.")
        elif step == "edit":
            host.replace(f"{workspace.path}/AGENTS.md", f"- Rule {number}.".encode())
        elif step == "forget":
            workspace.memory("main").forget("kettle")
        chat.turn(step, reopen=step == "reopen")
        if (added := last_added(chat)) is None:
            assert step not in THINGS
            write_record(host, PATH, {"state": chat.state})
        else:
            add_to_record(host, PATH, added)
        assert read(host) == chat.state


def test_a_turn_that_only_shows_more_adds_only_that_even_after_a_torn_line():
    host = virtual({}).host
    write_record(host, PATH, {"state": {"shown": {"x": ["a"]}, "notes": []}})
    host.append(PATH, b'\n{"shown": {"x": ["')
    add_to_record(host, PATH, Added({"x": ["b"]}, ["x"]))
    assert json.loads(host.tail(PATH, 999).split(b"\n")[-1]) == {"shown": {"x": ["b"]}, "notes": ["x"]}
    assert read(host) == {"shown": {"x": ["a", "b"]}, "notes": ["x"]}
