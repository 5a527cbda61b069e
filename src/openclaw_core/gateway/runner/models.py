"""From a model's name, the caller's or the config's, to one of Pydantic AI's."""

import re
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.providers import infer_provider, infer_provider_class

from ...config.agents import Agent
from ...config.model import Config
from ...config.schema.models import AgentModels, Provider, Providers
from ...errors import UsageError, as_list, expect
from ...files.reader import Reader
from ...host.base import Host

ModelArgument = Model | str | Sequence[Model | str] | None

_USUAL_WINDOW = 128_000
_APIS = {
    "openai-completions": "openai-chat",
    "openai-responses": "openai-responses",
    "anthropic-messages": "anthropic",
}


class Models(NamedTuple):
    """`names` are those of all that may answer, as `provider/model`. `window` is the smallest of theirs."""

    model: Model
    names: tuple[str, ...]
    window: int


def models_for(agent: Agent, given: ModelArgument, host: Host) -> Models:
    """Raises UsageError if there is none, or one is unknown or lacks its key."""
    settings = agent.inherited(AgentModels).overlaid(agent.own(AgentModels))
    if given is None:
        given = list(filter(None, (settings.model.primary, *settings.model.fallbacks)))
    wanted = [given] if isinstance(given, Model | str) else as_list("model", given)
    if not wanted:
        raise UsageError("no model is named: pass one, or set agents.defaults.model in the config")
    aliases = {entry.alias: name for name, entry in settings.models.items() if entry.alias}
    found = []
    for each in wanted:
        expect("model", each, Model | str)
        found.append(
            _named(agent.config, aliases.get(each, each), host)
            if isinstance(each, str)
            else Models(each, tuple(_members(each)), 0)
        )
    windows = [each.window or each.model.context_window or _USUAL_WINDOW for each in found]
    first, *others = (each.model for each in found)
    names = [name for each in found for name in each.names]
    window = min(*windows, settings.context_tokens or sys.maxsize)
    return Models(FallbackModel(first, *others) if others else first, tuple(names), window)


def served_at(base_url: str, name: str, api_key: str | None = None, api: str = "openai-chat") -> Model:
    """A model of a server that speaks another's API. Without a key it is sent none of the environment's."""
    provider: Any = infer_provider_class(api)
    return infer_model(f"{api}:{name}", lambda _: provider(base_url=base_url, api_key=api_key or "none"))


def _members(model: Model) -> list[str]:
    if isinstance(model, FallbackModel):
        return [name for each in model.models for name in _members(each)]
    return [f"{model.system}/{model.model_name}"]


def _named(config: Config, name: str, host: Host) -> Models:
    """Both OpenClaw's `anthropic/claude` and Pydantic AI's `anthropic:claude` will do."""
    provider, *rest = re.split("[/:]", name, maxsplit=1)
    if not rest:
        raise UsageError(f"the model {name!r} lacks its provider, as in anthropic/{name}")
    served = config.block(Providers, "models").providers.get(provider, Provider())
    getenv = partial(Reader(host).getenv, configured=config.variables)
    key = served.api_key
    if isinstance(key, Mapping):
        key = getenv(str(key.get("id"))) if key.get("source") == "env" else None
    key = key or getenv(f"{provider.removesuffix('-chat').upper().replace('-', '_')}_API_KEY")

    def connect(kind: str) -> Any:
        maker: Any = infer_provider_class(kind)
        return maker(api_key=key) if key else infer_provider(kind)

    try:
        if not served.base_url:
            model = infer_model(f"{provider}:{rest[0]}", connect)
        elif api := _APIS.get(
            served.api or ("anthropic-messages" if provider == "anthropic" else "openai-completions")
        ):
            base_url = served.base_url.removesuffix("/v1") if api == "anthropic" else served.base_url
            model = served_at(base_url, rest[0], key, api)
        else:
            raise UsageError(f"its api is none of {', '.join(_APIS)}")
    except (UserError, ValueError, TypeError, ImportError) as error:
        cause = str(error).partition(" or pass it via")[0]  # The rest is for those who call Pydantic AI.
        raise UsageError(f"cannot use the model {name}: {cause}") from None
    window = next((each.context_window for each in served.models if each.id == rest[0]), None)
    return Models(model, (f"{provider.removesuffix('-chat')}/{rest[0]}",), window or 0)
