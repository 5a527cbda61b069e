"""A skill as callers see it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from ..diagnostics import Diagnostic

Tier = Literal["workspace", "project", "personal", "managed", "workshop", "bundled", "extra"]
TIERS: tuple[Tier, ...] = get_args(Tier)
Status = Literal["ready", "gated", "disabled", "shadowed", "invalid"]


@dataclass(frozen=True, slots=True)
class Requirements:
    """What a skill needs: all of `bins`, `env` and `config`; one of `any_bins`; one of `os`."""

    bins: tuple[str, ...] = ()
    any_bins: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    config: tuple[str, ...] = ()
    os: tuple[str, ...] = ()


class Manifest(NamedTuple):
    """What one skill file says, before any machine or config is consulted."""

    name: str
    description: str = ""
    requires: Requirements = Requirements()
    always: bool = False
    primary_env: str | None = None
    key: str | None = None
    for_model: bool = True
    install_hints: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    fault: str | None = None
    for_user: bool = True
    allowed_tools: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Skill:
    """A skill that `Workspace.skills` found, what became of it, and why.

    Attributes:
        path: Its SKILL.md.
        root: The folder in which it was searched for.
        tier: `workspace`, `project`, `personal`, `managed`, `workshop`, `bundled` or `extra`, highest first.
        status: `ready`, `gated`, `disabled`, `shadowed` or `invalid`.
        reasons: Why it is not ready.
    """

    manifest: Manifest = field(repr=False)
    path: str
    root: str
    tier: Tier
    status: Status
    reasons: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """From its header, else its folder's."""
        return self.manifest.name

    @property
    def description(self) -> str:
        """From its header, else its first paragraph."""
        return self.manifest.description

    @property
    def requires(self) -> Requirements:
        """Its gates."""
        return self.manifest.requires

    @property
    def install_hints(self) -> tuple[str, ...]:
        """How the skill's author says to get what it needs. We never run these."""
        return self.manifest.install_hints

    @property
    def user_invocable(self) -> bool:
        """Whether a user may run it as a command: true unless its header says `user-invocable: false`."""
        return self.manifest.for_user

    @property
    def allowed_tools(self) -> tuple[str, ...]:
        """The tools that its `allowed-tools` field asks for. This grants nothing: the config decides."""
        return self.manifest.allowed_tools

    @property
    def offered(self) -> bool:
        """Whether the model is told of it: ready, and without `disable-model-invocation`."""
        return self.status == "ready" and self.manifest.for_model

    def __repr__(self) -> str:
        return f"<Skill {self.name!r}: {self.status}, {self.tier}>"
