"""One workspace on one Host, with the caches that make a repeat turn cheap."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from datetime import date, datetime
from typing import Any

from ..config.model import Config
from ..errors import UsageError
from ..host.protocol import Host, WritableHost
from ..prompt.layout import Layout
from ..session import Session
from ..skills.skill import Skill
from .cache import FreshCache
from .documents import Documents, load_documents
from .environment import absolute
from .reader import Reader
from .setup import ConfigSource, Setup, list_root, load_setup
from .skills import Offer, load_skills, make_offer

StrPath = str | os.PathLike[str]
ConfigArgument = Mapping[str, Any] | StrPath | None


def config_source(host: Host, config: ConfigArgument) -> ConfigSource:
    """`config` cut loose from the caller: a path made absolute, a mapping copied."""
    if isinstance(config, str | os.PathLike):
        return absolute(Reader(host), os.fspath(config))
    if config is None or isinstance(config, Config):
        return config
    if not isinstance(config, Mapping):
        raise UsageError(f"config is a mapping, a path or a Config, not {type(config).__name__}")
    return deepcopy(dict(config))


class Source:
    """With no `path`, the workspace is that of the installed OpenClaw."""

    def __init__(
        self,
        host: Host,
        layout: Layout,
        path: StrPath | None,
        config: ConfigArgument,
        agent: str | None,
        profile: str | None,
    ) -> None:
        self.host, self.layout = host, layout
        self.folder = None if path is None else absolute(Reader(host), os.fspath(path))
        self._choice = (self.folder, config_source(host, config), agent, profile, layout.link_targets)
        self._setups: FreshCache[Setup] = FreshCache(1)
        self._offers: FreshCache[Offer] = FreshCache(1)
        self._documents: FreshCache[Documents] = FreshCache(64)
        self._given: list[Offer] = []

    def open(self) -> tuple[Host, Setup]:
        """The host to use for one call, and the workspace as it stands."""
        host = self.host.view()
        return host, self._setups.get(host, None, lambda reader: load_setup(reader, *self._choice))

    def check(self) -> None:
        host, setup = self.open()
        list_root(Reader(host), setup)

    def writable(self) -> WritableHost:
        if not isinstance(self.host, WritableHost):
            raise UsageError("this Host is read-only")
        return self.host

    @staticmethod
    def now(host: Host, setup: Setup) -> datetime:
        return host.now().astimezone(setup.zone) if setup.zone else host.now()

    def documents(self, host: Host, setup: Setup, session: Session, today: date) -> Documents:
        # Only a chat's key decides anything here, so a thousand cron runs share one entry.
        key = (setup, session.kind, session.key if session.kind in ("direct", "group") else None, today)
        return self._documents.get(
            host, key, lambda reader: load_documents(reader, setup, self.layout, session, today)
        )

    def offer(self, host: Host, setup: Setup, given: Iterable[Skill] | None = None) -> Offer:
        """The skills on disk, or those given."""
        if given is None:
            return self._offers.get(host, setup, lambda reader: load_skills(reader, setup))
        skills, recent = tuple(given), self._given
        for offer in recent:
            if offer.skills == skills:  # Quick, since the same objects come back.
                return offer
        if not all(isinstance(skill, Skill) for skill in skills):
            raise UsageError("skills takes Skill objects from Workspace.skills(), not names")
        offer = make_offer(skills)
        self._given = [offer, *recent[:7]]
        return offer
