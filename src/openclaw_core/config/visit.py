"""One call on a workspace: whose it is, when it is, and what it may reach."""

from datetime import datetime
from typing import NamedTuple

from ..files.reader import Reader
from ..files.screen import FOR_OWNER, Screen
from ..files.tree import Access, FileTree
from ..host.base import Host
from ..session import Session
from .model import Config
from .settings import Settings


class Visit(NamedTuple):
    """`host` is the view for this call, and `now` is in the user's zone."""

    host: Host
    settings: Settings
    session: Session
    access: Access
    now: datetime

    def tree(self) -> FileTree:
        return FileTree(Reader(self.host), self.access)


def screen_for(session: Session, config: Config, host: Host) -> Screen:
    return FOR_OWNER if session.is_owners else Screen(known_secrets(config, host))


def known_secrets(config: Config, host: Host) -> frozenset[str]:
    from .secrets import config_secrets, is_secret_name, is_worth_hiding

    values = ((host.getenv(name) or "").strip() for name in filter(is_secret_name, host.env_names()))
    return config_secrets(config).union(filter(is_worth_hiding, values))
