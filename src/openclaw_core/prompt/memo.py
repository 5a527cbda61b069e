"""Recent results of the costly steps of assembly. They are pure, so keeping them changes speed alone."""

from typing import TYPE_CHECKING

from ..budget.emphasis import Emphasis
from ..budget.limits import Counter, Keep
from ..files.cache import MEBIBYTE, Cache
from ..skills.catalog import Catalog, Listing, as_lines, as_xml
from .forgery import could_forge

if TYPE_CHECKING:
    from ..budget.truncation import Cutter, Truncation


class Memo:
    def __init__(self) -> None:
        self._cutters: Cache[Cutter] = Cache(8, 2 * MEBIBYTE)  # An outline takes many times its text.
        self._cuts: Cache[Truncation] = Cache(64)
        self._catalogs: Cache[Catalog] = Cache(20)
        self._counts: Cache[int] = Cache(128)
        self._forgeries: Cache[bool] = Cache(64)

    def cutter(self, text: str, keep: Keep, emphasis: Emphasis) -> "Cutter":
        from ..budget.truncation import Cutter  # A prompt that fits starts sooner without it.

        return self._cutters.remember((text, keep, emphasis), len(text), lambda: Cutter(text, keep, emphasis))

    def cut(
        self, text: str, keep: Keep, emphasis: Emphasis, max_chars: int, least_share: float
    ) -> "Truncation":
        def make() -> "Truncation":
            return self.cutter(text, keep, emphasis).cut(max_chars, least_share)

        return self._cuts.remember((text, keep, emphasis, max_chars, least_share), len(text), make)

    def catalog(self, skills: tuple[Listing, ...], within: tuple[int, int | None] | None = None) -> Catalog:
        """In full, or `within` a number of characters and of skills."""
        return self._catalogs.remember(
            (skills, within), 0, lambda: as_lines(skills, *within) if within else as_xml(skills)
        )

    def count(self, counter: Counter, text: str) -> int:
        return self._counts.remember((counter, text), len(text), lambda: counter(text))

    def could_forge(self, text: str) -> bool:
        return self._forgeries.remember(text, len(text), lambda: could_forge(text))
