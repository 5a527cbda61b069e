"""The fuzz targets on their seeds, on small mutations of them, and on whatever once broke them."""

import json

import fuzz_targets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from openclaw_core.text import relaxed_json


@pytest.mark.parametrize(
    ("target", "seed"),
    [(target, seed) for target, seeds in fuzz_targets.SEEDS.items() for seed in seeds],
    ids=lambda value: getattr(value, "__name__", ""),
)
@given(start=st.integers(0, 200), length=st.integers(0, 9), patch=st.binary(max_size=4))
def test_a_target_holds_near_its_seed(target, seed, start, length, patch):
    target(seed[:start] + patch + seed[start + length :])


GONE = object()
ODD = st.sampled_from(
    [GONE, None, True, -1, 1e-9, 10**30, "", "text", "\ud800", [], [None], [[1, 2]], {}, {"type": 1}]
)


def changed(value, draw):
    """With one part, at any depth, replaced or left out. Changing bytes seldom leaves JSON."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 4)) == 0:
        return draw(ODD)
    items = dict(value) if isinstance(value, dict) else dict(enumerate(value))
    key = draw(st.sampled_from(list(items)))
    items[key] = changed(items[key], draw)
    items = {key: each for key, each in items.items() if each is not GONE}
    return items if isinstance(value, dict) else list(items.values())


@pytest.mark.parametrize("name", ["chat_state", "history_repair", "cron_jobs", "transcripts"])
@settings(max_examples=4 * settings().max_examples)
@given(st.data())
def test_a_target_holds_for_json_of_the_wrong_shape(name, data):
    target = getattr(fuzz_targets, name)
    lines = list(
        map(relaxed_json.loads, data.draw(st.sampled_from(fuzz_targets.SEEDS[target])).decode().splitlines())
    )
    at = data.draw(st.integers(0, len(lines) - 1))
    lines[at] = changed(lines[at], data.draw)
    target("\n".join(json.dumps(each) for each in lines if each is not GONE).encode())
