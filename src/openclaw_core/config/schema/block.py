"""What every part of the schema has in common, and how JSON data becomes one.

A block is a plain frozen dataclass whose fields are the config's keys in snake case. What
checks it is imported only once there is data to check.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields, replace
from functools import cache
from typing import Annotated, Any, Self, cast, dataclass_transform

from ...errors import ConfigError


def key_of(field_name: str) -> str:
    """The config's spelling of a field, as `allowFrom` for `allow_from`."""
    return re.sub(r"_(.?)", lambda match: match[1].upper(), field_name)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Frozen:
    """What `dataclass` would write for each class stands here once, which takes a cold start less time.

    There is no repr, since a value may be a secret.
    """

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(init=False, eq=False, repr=False, kw_only=True)(cls)

    def __init__(self, **values: object) -> None:
        """A plain default is the class's attribute."""
        made = {
            each.name: each.default_factory()
            for each in fields(cast("Any", self))
            if each.default_factory is not MISSING
        }
        vars(self).update(made | values)
        self.__post_init__()

    def __post_init__(self) -> None:
        """May raise ValueError."""

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)


class Block(_Frozen):
    """One object of the config. `given_keys` are all that it sets, known to us or not."""

    given_keys: tuple[str, ...] = ()

    @classmethod
    @cache
    def known_keys(cls) -> Mapping[str, str]:
        """The field for each key."""
        return {key_of(field.name): field.name for field in fields(cls)[1:]}

    @property
    def unknown_keys(self) -> list[str]:
        return [key for key in self.given_keys if key not in self.known_keys()]

    def overlaid(self, *others: Self) -> Self:
        """This block, with each key that a later one sets replaced."""
        result, known = self, self.known_keys()
        for other in others:
            if other.given_keys:
                values = {known[key]: getattr(other, known[key]) for key in other.given_keys if key in known}
                result = replace(result, **values, given_keys=(*result.given_keys, *other.given_keys))
        return result


def validate[B: Block](model: type[B], data: object, source: str, *keys: str | int) -> B:
    """`data`, found under `keys` in the file `source`, as `model`. ConfigError names each wrong key."""
    if data is None or data == {}:
        return model()
    from .validation import check

    block: B
    block, faults = check(model, data)
    if faults:
        problems = (f"{'.'.join(map(str, (*keys, *place)))}: {fault}" for place, fault in faults[:5])
        raise ConfigError(f"{source}: {'; '.join(problems)}")
    return block


def matching(pattern: str, expected: str) -> Callable[[object], object]:
    """For `Annotated`: a check that a value, as text, is of this form."""

    def check(value: object) -> object:
        if not re.fullmatch(pattern, str(value)):
            raise ValueError(f"expected {expected}")
        return value

    return check


Size = Annotated[int, matching(r"\s*\d+(\.0*)?\s*", "a whole number, 0 or more")]
Names = tuple[str, ...]
