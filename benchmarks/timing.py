"""How a figure is measured and shown. Each row sets our time beside a baseline from the same run."""

import os
import time
from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    scenario: str
    ms: float
    baseline: str
    baseline_ms: float

    def __str__(self):
        ours, theirs, ratio = map(_short, (self.ms, self.baseline_ms, self.ms / self.baseline_ms))
        return f"| {self.scenario} | {ours} | {self.baseline} | {theirs} | {ratio} |"


def _short(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def ms(run, times=21):
    """The median, in milliseconds."""
    samples = []
    for _ in range(times):
        start = time.perf_counter()
        run()
        samples.append((time.perf_counter() - start) * 1e3)
    return median(samples)


def stat_ms(paths):
    names = [str(path) for path in paths]
    return ms(lambda: [os.stat(name) for name in names])
