import json

from hypothesis import given
from hypothesis import strategies as st

import openclaw_core as oc
from openclaw_core.gateway.runner.chat_file import read_record, write_record

PATH = "/state/chat.log"
KEYS = st.sets(st.sampled_from(["a", "b\nc", "é"])).map(sorted)
STATES = st.fixed_dictionaries(
    {"shown": st.dictionaries(st.sampled_from("xy"), KEYS), "notes": KEYS, "key": st.sampled_from("kkkl")}
)


def record(state, compaction=""):
    return {"transcript": "t", "compaction": compaction, "state": state}


def read(host):
    found = read_record(host, PATH)
    state = found["state"]
    shown = {name: sorted(keys) for name, keys in state["shown"].items()}
    return record(state | {"shown": shown, "notes": sorted(state["notes"])}, found["compaction"])


@given(st.lists(st.builds(record, STATES, st.sampled_from(["", "", None])), max_size=6))
def test_what_was_written_last_is_read(records):
    host, stored = oc.VirtualHost({}), None
    for each in records:
        write_record(host, PATH, each, stored)
        assert read(host) == each
        stored = each


def test_a_turn_that_only_shows_more_adds_only_that_even_after_a_torn_line():
    host = oc.VirtualHost({})
    first = record({"shown": {"x": ["a"]}, "notes": []})
    second = record({"shown": {"x": ["a", "b"]}, "notes": ["x"]})
    write_record(host, PATH, first, None)
    host.append(PATH, b'\n{"shown": {"x": ["')
    write_record(host, PATH, second, first)
    assert json.loads(host.tail(PATH, 999).split(b"\n")[-1]) == {"shown": {"x": ["b"]}, "notes": ["x"]}
    assert read(host) == second
