"""The keys that name an agent's models, and say where they are served."""

from collections.abc import Mapping
from dataclasses import field
from typing import Annotated

from .block import Block, Names, Size
from .workspace import SecretRef


class ModelChoice(Block):
    primary: str | None = None
    fallbacks: Names = ()


def _or_bare_name(choice: object) -> object:
    return {"primary": choice} if isinstance(choice, str) else choice


class ModelEntry(Block):
    alias: str | None = None


class AgentModels(Block):
    model: Annotated[ModelChoice, _or_bare_name] = ModelChoice()
    models: Mapping[str, ModelEntry] = field(default_factory=dict)
    context_tokens: Size | None = None


class ServedModel(Block):
    id: str
    context_window: Size | None = None


class Provider(Block):
    base_url: str | None = None
    api_key: str | SecretRef | None = None
    api: str | None = None
    models: tuple[ServedModel, ...] = ()


class Providers(Block):
    """`models`."""

    providers: Mapping[str, Provider] = field(default_factory=dict)
