"""What the caller of a gateway has chosen."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from ...budget.limits import Budget
from ...search.embedder import Embedder
from ...session import Session
from ...tools.tool import Tool
from ..reply import Reply
from .models import ModelArgument

OwnTools = Iterable[Tool] | Callable[[Session], Iterable[Tool]]
Send = Callable[[Reply], Awaitable[object]]


@dataclass(frozen=True)
class Options:
    model: ModelArgument
    tools: OwnTools
    send: Send | None
    owners: tuple[str, ...]
    budget: Budget
    embedder: Embedder | None
