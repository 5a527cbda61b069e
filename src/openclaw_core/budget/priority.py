"""The order in which a text's blocks are offered a place, and what each must come with."""

import re
from bisect import bisect_right
from itertools import pairwise
from math import inf

from . import pins
from .appraisal import Appraisal
from .bonds import bonds
from .emphasis import Emphasis
from .limits import Keep
from .outline import Block

_DATE = re.compile(r"(?m)^.{0,12}?((?:19|20)\d\d)[-/.年](\d\d?)[-/.月](\d\d?)")


class Ranked:
    """`restraints` are the blocks that ask for approval. `permissions` are kept only if all those are."""

    def __init__(
        self, text: str, blocks: list[Block], keep: Keep, emphasis: Emphasis, whole: Ranked | None = None
    ) -> None:
        """If `blocks` are pieces of those of `whole`, each has the tier of the block that it is from."""
        self.text, self.blocks, self.keep = text, blocks, keep
        starts = [block.start for block in whole.blocks] if whole else []
        self.tiers: list[int] = (
            [whole.tiers[bisect_right(starts, block.start) - 1] for block in blocks]
            if whole
            else pins.tiers(text, blocks)
        )
        self.appraisal = Appraisal(text, blocks, emphasis)
        self.bonds = bonds(text, blocks, self.appraisal, has_steps=keep == "important")
        self.restraints: set[int] = set()
        self.permissions: set[int] = set()
        # What leads or fills comes in with what needs it, but a text of nothing else still gives some.
        leads, everything = self.appraisal.leads, range(len(blocks))
        offered = [index for index in everything if not (leads[index] or blocks[index].role == "filler")]
        order = (self._by_worth if keep == "important" else self._by_place)(offered or list(everything))
        self.order = sorted(order, key=self.tiers.__getitem__)

    def _by_worth(self, offered: list[int]) -> list[int]:
        blocks, appraisal, worths = self.blocks, self.appraisal, self.appraisal.worths()
        asks, permits, forbids = map(appraisal.bit, ("approval", "permission", "rule"))
        for index in offered:
            own, above = appraisal.own[index], appraisal.above[index]
            if blocks[index].follows and index:
                worths[index] = worths[index - 1] - 0.01
            if own & permits or (above & permits and not own & (forbids | asks)):
                self.permissions.add(index)
            elif blocks[index].role in ("text", "item") and (above & asks or (own & asks and own & forbids)):
                self.restraints.add(index)
        floor = min((worths[index] for index in self.restraints), default=inf)
        for index in self.permissions:
            worths[index] = min(worths[index], floor - 0.01)
        return sorted(offered, key=lambda index: -worths[index])

    def _by_place(self, offered: list[int]) -> list[int]:
        blocks, size = self.blocks, self.blocks[-1].end
        if self.keep == "head-and-tail" or (self.keep == "newest" and _runs_backward(self.text)):
            return sorted(offered, key=lambda index: min(blocks[index].end, size - blocks[index].start))
        return sorted(offered, reverse=self.keep != "head")


def _runs_backward(text: str) -> bool:
    """Whether new entries go at the top. What is appended is then still at the end."""
    dates = [tuple(map(int, date)) for date in _DATE.findall(text)]
    steps = [(later < earlier) - (later > earlier) for earlier, later in pairwise(dates)]
    return sum(steps) > 1
