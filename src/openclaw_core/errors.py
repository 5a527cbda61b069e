"""What the library raises. A bad workspace file is not here: it becomes a Diagnostic."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from types import UnionType
from typing import get_args

StrPath = str | os.PathLike[str]


class OpenClawError(Exception):
    """Base of every error that this library raises."""


class UsageError(OpenClawError, ValueError):
    """An argument that cannot be right, such as a mistyped session kind."""


class ConfigError(OpenClawError):
    """A config that cannot be read. The message names the file and the line or key, never a value."""


class WorkspaceNotFound(OpenClawError):
    """No such workspace or agent. The message says where we looked and why.

    `expected` is the folder that discovery would have taken, had it existed. `older` is a
    workspace of an earlier version that could be moved there.
    """

    def __init__(self, message: str, expected: str | None = None, older: str | None = None) -> None:
        super().__init__(message)
        self.expected, self.older = expected, older


class AccessDenied(OpenClawError):
    """The session may not read or write that."""


class HostError(OpenClawError):
    """The storage failed, so that no answer could be trusted."""


class TokenizerError(OpenClawError):
    """The tokenizer is unknown, or its vocabulary is not at hand."""


class InstallError(OpenClawError):
    """A skill that cannot be installed. Nothing was changed."""


class ClawHubError(InstallError):
    """ClawHub cannot be reached, refuses, or does not vouch for a release. Nothing was changed."""


class StoreError(OpenClawError):
    """A gateway's folder or file that is damaged, another program's, or of an unknown format."""


class ModelError(OpenClawError):
    """A gateway's model, and each of its fallbacks, failed to answer."""


class IncompletePrompt(OpenClawError):
    """Raised by `Prompt.check` when something was cut, omitted or unreadable."""


class MissingExtra(OpenClawError, ImportError):
    """A feature whose optional packages are not installed. The message says how to install them."""


class BudgetError(OpenClawError, ValueError):
    """A budget that nothing can meet. `minimum` is the least that would do."""

    def __init__(self, message: str, minimum: int = 0) -> None:
        super().__init__(message)
        self.minimum = minimum


def expect(name: str, value: object, kind: type | UnionType) -> None:
    """Raise UsageError unless the argument `name` is of that type. The value is never quoted."""
    if not isinstance(value, kind) or (isinstance(value, bool) and bool not in (kind, *get_args(kind))):
        kinds = get_args(kind) or (kind,)
        wanted = " or ".join(getattr(each, "__name__", "").replace("NoneType", "None") for each in kinds)
        raise UsageError(f"{name} must be {wanted}, not {type(value).__name__}")


def expect_function(name: str, value: object) -> None:
    """Raise UsageError unless the argument `name` is a function or None."""
    if not (value is None or callable(value)):
        raise UsageError(f"{name} must be a function, not {type(value).__name__}")


def as_list[T](name: str, values: Iterable[T]) -> list[T]:
    """The items of the argument `name`. A string is refused, since it would pass for its letters."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise UsageError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)


def as_path(name: str, value: StrPath) -> str:
    """The argument `name`, which is a string or a path object, as a string."""
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str):
        raise UsageError(f"{name} must be a path, not {type(value).__name__}")
    return path if path is value else path.replace(os.sep, "/")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional feature."""
    try:
        yield
    except ModuleNotFoundError as error:
        hint = f'in a checkout of openclaw-core, run: pip install ".[{extra}]"'
        raise MissingExtra(f"{error.name} is not installed; {hint}") from error


def host_faults[**P, T](call: Callable[P, T]) -> Callable[P, T]:
    """Turns an OSError that no Diagnostic accounts for into a HostError."""

    @wraps(call)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return call(*args, **kwargs)
        except OSError as error:
            raise HostError(f"the storage failed: {error}") from error

    return guarded
