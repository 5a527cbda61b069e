"""The kinds of array that search works with, and a few steps that NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.float64]
Terms = NDArray[np.int64]
Indexes = NDArray[np.integer]
Mask = NDArray[np.bool_]


def edges_of(sizes: ArrayLike) -> NDArray[np.int64]:
    """Where each of some runs starts, and where the last one ends."""
    return np.append(0, np.cumsum(sizes, dtype=np.int64))


def ranges(starts: Indexes, sizes: Indexes) -> Indexes:
    """The numbers of one range after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def run_starts(which: Indexes, owners: Indexes) -> Indexes:
    """Where each run of equal pairs starts."""
    is_new = np.ones(len(which), np.bool_)
    is_new[1:] = (which[1:] != which[:-1]) | (owners[1:] != owners[:-1])
    return np.flatnonzero(is_new)
