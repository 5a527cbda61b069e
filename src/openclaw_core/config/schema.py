"""The keys that shape a prompt, and their types. Every other key is kept unchecked."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from ..errors import ConfigError


class Block(BaseModel):
    model_config = ConfigDict(
        extra="allow", alias_generator=to_camel, defer_build=True, frozen=True, coerce_numbers_to_str=True
    )

    def __repr_args__(self) -> list[tuple[str | None, Any]]:
        return []  # Any key may hold a secret.


B = TypeVar("B", bound=Block)


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


Size = Annotated[int, BeforeValidator(_not_boolean), Field(ge=0)]


class SkillLimits(Block):
    max_skills_prompt_chars: Size | None = None
    max_skills_in_prompt: Size | None = None
    max_skill_file_bytes: Size | None = None


class AgentDefaults(Block):
    workspace: str | None = None
    bootstrap_max_chars: Size | None = None
    bootstrap_total_max_chars: Size | None = None
    user_timezone: str | None = None
    skills: list[str] | None = None
    skills_limits: SkillLimits | None = None


class AgentEntry(AgentDefaults):
    default: bool | None = None


class ListedAgent(AgentEntry):
    id: str


class Agents(Block):
    defaults: AgentDefaults | None = None
    listed: list[ListedAgent] | None = Field(None, alias="list")
    entries: dict[str, AgentEntry] | None = None


class SkillEntry(Block):
    enabled: bool | None = None
    api_key: str | dict[str, Any] | None = None
    env: dict[str, str | bool | dict[str, Any] | None] | None = None


class SkillLoading(Block):
    extra_dirs: list[str] | None = None
    allow_symlink_targets: list[str] | None = None


class Skills(Block):
    allow_bundled: list[str] | None = None
    load: SkillLoading | None = None
    entries: dict[str, SkillEntry] | None = None
    limits: SkillLimits | None = None


class ExtraFiles(Block):
    enabled: bool | None = None
    paths: list[str] | None = None
    patterns: list[str] | None = None
    files: list[str] | None = None


class HookEntries(Block):
    extra_files: ExtraFiles | None = Field(None, alias="bootstrap-extra-files")


class InternalHooks(Block):
    enabled: bool | None = None
    entries: HookEntries | None = None


class Hooks(Block):
    internal: InternalHooks | None = None


class Sessions(Block):
    main_key: str | None = None
    dm_scope: str | None = None
    group_scope: str | None = None


class Root(Block):
    agent: AgentDefaults | None = None
    agents: Agents | None = None
    skills: Skills | None = None
    hooks: Hooks | None = None
    session: Sessions | None = None


def validate(model: type[B], data: Mapping[str, Any], source: str) -> B:
    """`data` as `model`, or a ConfigError that names each wrong key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5]]
    # Raised out here so that pydantic's error, which quotes the input, is not attached.
    raise ConfigError(f"{source}: {'; '.join(problems)}")
