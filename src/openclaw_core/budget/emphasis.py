"""The signals by which a cut judges what a line is worth."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import as_list, expect
from . import vocabulary

if TYPE_CHECKING:
    from .phrases import PhraseLists


@dataclass(frozen=True, slots=True)
class Signal:
    """One sign of worth. A line's worth is the sum of the weights of those that it shows.

    Args:
        name: As `why` gives it.
        weight: For a line that has one of the phrases. About 1 is a clear sign; below 0 counts against.
        above: For a line whose heading or lead-in has one.
        phrases: In any letter case. One that ends in `*` matches any ending.

    Raises:
        UsageError: An argument is of the wrong type.
    """

    name: str
    weight: float
    above: float = 0
    phrases: Iterable[str] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "phrases", tuple(as_list("phrases", self.phrases)))
        for text in (self.name, *self.phrases):
            expect("a signal's name or phrase", text, str)
        for weight in (self.weight, self.above):
            expect("a signal's weight", weight, int | float)


# The weights were set by judgement, and moved part of the way to a fit on model-labelled files.
# "late in the file" counts in full only at the very end.
# One without phrases is told by a line's form, but for the two that take those of the Emphasis.
_SIGNALS = (
    Signal("rule", 1.1, 0.7),
    Signal("heading of rules", 0, 1.3),
    Signal("obligation", 0.8, 0.5, vocabulary.OBLIGATION),
    Signal("approval", 1.1, 1.2, vocabulary.APPROVAL),
    Signal("privacy", 1, 0.6, vocabulary.PRIVACY),
    Signal("harm", 0.8, 0.3, vocabulary.HARM),
    Signal("honesty", 0.6, 0.4, vocabulary.HONESTY),
    Signal("identity", 0.6, 0.4, vocabulary.IDENTITY),
    Signal("manner", 0.6, 0.4, vocabulary.MANNER),
    Signal("memory", 0.5, 0.3, vocabulary.MEMORY),
    Signal("permission", 0, 0, vocabulary.PERMISSION),
    Signal("reference", -0.3, -1, vocabulary.REFERENCE),
    Signal("command", 0.9, 0.3, vocabulary.COMMAND),
    Signal("emphasis", 0.5, -0.1),
    Signal("opens the file", 1),
    Signal("opens a section", 0.4),
    Signal("late in the file", -1.3),
    Signal("nested", -0.4),
    Signal("code or table", -1.4),
    Signal("comment or blank to fill", -3),
    Signal("quoted speech", -0.6),
)


@dataclass(frozen=True)
class Emphasis:
    """What a cut looks for: the phrases of a hard rule, those of a heading over rules, and all `signals`.

    >>> Emphasis().extend(signals=[Signal("allergy", 3, phrases=["peanut*"])]).signals[-1]
    Signal(name='allergy', weight=3, above=0)
    """

    rules: tuple[str, ...] = field(default_factory=lambda: vocabulary.PROHIBITION, repr=False)
    headings: tuple[str, ...] = field(default_factory=lambda: vocabulary.RULES_HEADING, repr=False)
    signals: tuple[Signal, ...] = field(default_factory=lambda: _SIGNALS, repr=False)

    def extend(
        self, rules: Iterable[str] = (), headings: Iterable[str] = (), signals: Iterable[Signal] = ()
    ) -> Emphasis:
        """A new Emphasis with these too. A signal of a name that is taken reweighs that one, and adds to it.

        Raises:
            UsageError: An argument is not a list of the right things.
        """
        by_name = {each.name: each for each in self.signals}
        for each in as_list("signals", signals):
            expect("a signal", each, Signal)
            phrases = (*by_name[each.name].phrases, *each.phrases) if each.name in by_name else each.phrases
            by_name[each.name] = Signal(each.name, each.weight, each.above, phrases)
        more_rules, more_headings = as_list("rules", rules), as_list("headings", headings)
        return Emphasis((*self.rules, *more_rules), (*self.headings, *more_headings), (*by_name.values(),))

    @cached_property
    def _lists(self) -> "PhraseLists":
        """The signals' in order, and then those that bind one line to another."""
        from .phrases import PhraseLists

        own = {"rule": self.rules, "heading of rules": self.headings}
        lists = [(*own.get(each.name, ()), *each.phrases) for each in self.signals]
        return PhraseLists([*lists, vocabulary.EXCEPTION, vocabulary.BACK_REFERENCE, vocabulary.CONDITIONS])

    def __hash__(self) -> int:
        return len(self.rules)  # Hashing every phrase would slow each turn.


DEFAULT_EMPHASIS = Emphasis()
