"""The fuzz targets on their seeds, on small mutations of them, and on whatever once broke them."""

import fuzz_targets
import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("target", "seed"),
    [(target, seed) for target, seeds in fuzz_targets.SEEDS.items() for seed in seeds],
    ids=lambda value: getattr(value, "__name__", ""),
)
@given(start=st.integers(0, 200), length=st.integers(0, 9), patch=st.binary(max_size=4))
def test_a_target_holds_near_its_seed(target, seed, start, length, patch):
    target(seed[:start] + patch + seed[start + length :])
