"""Generated workspaces, shaped like real ones. The same arguments give the same files."""

import json
import random
import time
from datetime import UTC, datetime, timedelta
from itertools import accumulate

_COMMON = "the a to of and in for with on is it that we you when before after from this not".split()  # noqa: SIM905
_spelling = random.Random(0)
WORDS = _COMMON + [
    "".join(
        _spelling.choice("bcdfghklmnprstvw") + _spelling.choice("aeiou")
        for _ in range(_spelling.randint(2, 4))
    )
    for _ in range(30_000)
]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence(rng, words=12):
    return " ".join(rng.choices(WORDS, cum_weights=_ZIPF, k=words)).capitalize() + "."


def markdown(chars, seed=0):
    rng, parts, size = random.Random(seed), ["# Instructions\n\n"], 0
    while size < chars:
        items = "".join(f"- {rng.choice(['Never ', '', '', '', ''])}{sentence(rng, 9)}\n" for _ in range(5))
        code = f"```sh\n{sentence(rng, 5)}\n{sentence(rng, 5)}\n```\n\n" if rng.random() < 0.3 else ""
        parts.append(f"## {sentence(rng, 3)}\n\n{sentence(rng)} {sentence(rng)}\n\nSteps:\n{items}\n{code}")
        size += len(parts[-1])
    return "".join(parts)


def skill(number):
    """A third of the skills have gates, written as JSON or YAML; a tenth fold their description."""
    rng = random.Random(number)
    about = sentence(rng, rng.randint(12, 40))
    header = f"name: skill-{number}\ndescription: " + (f">\n  {about}" if number % 10 == 0 else about)
    needs = {
        "bins": [rng.choice(["sh", "ls", f"tool{number % 150}"])],
        "env": [f"KEY_{number % 90}"] * (number % 4 == 0),
    }
    if number % 15 == 0:
        header += f"\nmetadata:\n  openclaw:\n    requires:\n      bins: [{needs['bins'][0]}]"
    elif number % 3 == 0:
        header += f"\nmetadata: {json.dumps({'openclaw': {'requires': needs}})}"
    return f"---\n{header}\nversion: 1.0.0\n---\n\n" + f"{sentence(rng)}\n" * 60


def workspace(root, skills=50, days=365, lines_a_day=30):
    sizes = {"AGENTS.md": 12_000, "SOUL.md": 3_000, "USER.md": 1_000, "TOOLS.md": 1_500, "MEMORY.md": 4_000}
    files = {name: markdown(chars, name) for name, chars in sizes.items()}
    today, rng = datetime.now(UTC).astimezone().date(), random.Random(1)
    for age in range(days):
        entries = "".join(f"- {sentence(rng, 14)}\n" for _ in range(lines_a_day))
        files[f"memory/{today - timedelta(age)}.md"] = f"# Notes\n\n{entries}"
    files |= {f"skills/skill-{number}/SKILL.md": skill(number) for number in range(skills)}
    return write(root, files)


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    time.sleep(0.1)  # A file written a moment ago is rightly distrusted by the caches.
    return root
