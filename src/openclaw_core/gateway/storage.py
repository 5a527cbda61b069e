"""The gateway's small JSON files. Those that we write are readable by their owner only."""

import json
import os
import re
from contextlib import AbstractContextManager, suppress
from typing import Any

from .. import paths, relaxed_json
from ..config.model import Config
from ..errors import ConfigError, StoreError, host_faults
from ..host.local import LocalHost
from ..host.protocol import Host, WritableHost
from ..loaders.config import MAX_CONFIG_BYTES
from ..loaders.environment import absolute, home
from ..loaders.reader import Reader, decode
from .exec_approval import ExecApprovals

PRIVATE = 0o600
FORMAT = {"format": "openclaw-core", "version": 1}
MAX_STORE_BYTES = 256 * 1024 * 1024


class Folder:
    """A folder of ours. It is never one in which OpenClaw keeps sessions."""

    def __init__(self, path: str | os.PathLike[str], host: WritableHost | None) -> None:
        self.host = host or LocalHost()
        self.path = self.host.resolve(absolute(Reader(self.host), os.fspath(path)))
        names: list[str] = []
        with suppress(FileNotFoundError):
            names = list(self.host.entries(self.path))
        if re.search(r"/agents/[^/]+/sessions(?:/|$)", self.path) or any(
            name.endswith(".jsonl") for name in names
        ):
            raise StoreError(f"{self.path} looks like OpenClaw's own session store; name another folder")

    def locked(self) -> AbstractContextManager[object]:
        path = paths.join(self.path, ".lock")
        if self.host.stamps([self.path])[0] is None:
            with suppress(FileExistsError):
                self.host.create(path, b"", PRIVATE)  # So that the folder is made private too.
        return self.host.lock(path, PRIVATE)

    def read(self, name: str) -> dict[str, Any] | None:
        """Empty if the file is absent, None if it is damaged."""
        path = paths.join(self.path, name)
        try:
            content = json.loads(self.host.read(path, MAX_STORE_BYTES))
        except FileNotFoundError:
            return {}
        except (ValueError, RecursionError):
            return None
        if not (content and isinstance(content, dict)):
            return None
        check_format(path, content)
        return content

    def write(self, name: str, **content: object) -> None:
        self.host.replace(paths.join(self.path, name), json.dumps(FORMAT | content).encode(), PRIVATE)


def check_format(path: str, content: dict[str, Any]) -> None:
    if content.get("format") != FORMAT["format"]:
        raise StoreError(f"{path} belongs to another program, perhaps OpenClaw; name another folder")
    if content.get("version") != FORMAT["version"]:
        raise StoreError(f"{path} is in a format that this release does not know; upgrade openclaw-core")


@host_faults
def read_exec_approvals(config: Config, host: Host | None = None) -> ExecApprovals:
    """The install's exec-approvals.json. Without one, no command is listed."""
    if config.state_dir is None:
        return ExecApprovals()
    host, path = host or LocalHost(), paths.join(config.state_dir, "exec-approvals.json")
    try:
        data = relaxed_json.loads(decode(path, host.read(path, MAX_CONFIG_BYTES))[0])
    except FileNotFoundError:
        return ExecApprovals()
    except relaxed_json.JsonSyntaxError as error:
        raise ConfigError(f"{path}:{error.line or 1}: {error}") from None
    if not isinstance(data, dict):
        raise ConfigError(f"{path}: the top level must be an object")
    return ExecApprovals({key: data.get(key) for key in ("defaults", "agents")}, home(Reader(host)))
