"""What is written of an installed skill: the lock file and its origin, as OpenClaw writes them."""

import base64
import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Any

from ..errors import InstallError
from ..files.decoding import decode
from ..host.base import Host, WritableHost
from ..skills.loading import SKILL_FILE
from ..skills.package import MAX_BYTES, Member
from .registry import Download

FOLDERS = (".clawhub", ".clawdhub")
_MAX_RECORD_BYTES = 64 * 1024 * 1024

Tree = dict[str, "Tree | bytes | None"]  # None stands for what cannot be compared, such as a link.


def read_lock(host: Host, top: str) -> dict[str, Any]:
    """Raises InstallError if it is damaged, since writing over it would lose the other skills."""
    for path in (f"{top}/{folder}/lock.json" for folder in FOLDERS):
        try:
            lock = json.loads(decode(path, host.read(path, _MAX_RECORD_BYTES))[0])
        except FileNotFoundError:
            continue
        except ValueError, RecursionError:
            lock = None
        skills = lock.get("skills") if isinstance(lock, dict) and lock.get("version") == 1 else None
        if not (isinstance(skills, dict) and all(isinstance(each, dict) for each in skills.values())):
            raise InstallError(f"{path} is not a lock file of version 1; mend it, or restore it")
        return dict(lock)
    return {"version": 1, "skills": {}}


def write_lock(host: WritableHost, top: str, slug: str, entry: dict[str, Any] | None) -> None:
    lock = read_lock(host, top)
    skills = {name: each for name, each in (lock["skills"] | {slug: entry}).items() if each is not None}
    host.replace(f"{top}/{FOLDERS[0]}/lock.json", _encoded(lock | {"skills": skills}))


def describe(
    download: Download, members: Mapping[str, Member], registry: str, now: int
) -> tuple[bytes, dict[str, Any]]:
    """The skill's origin file, and its entry in the lock. `now` is in epoch milliseconds."""
    name, digest = download.name, sha256(download.archive)
    integrity = f"sha256-{base64.b64encode(digest.digest()).decode()}"
    shared = {
        "registry": registry,
        "ownerHandle": name.owner,
        "installedAt": now,
        **({"sourceUrl": download.source} if download.source else {}),
        "artifact": {"kind": "archive", "sha256": digest.hexdigest(), "integrity": integrity},
        "skillFile": {"path": SKILL_FILE, "sha256": sha256(members[SKILL_FILE].data).hexdigest()},
        "fileTreeSha256": _digest(_tree_of(members)),
    }
    origin = {"version": 1, "slug": name.slug, "installedVersion": name.version}
    return _encoded(origin | shared), {"version": name.version} | shared


def is_as_installed(host: Host, folder: str, entry: Mapping[str, Any]) -> bool:
    """Python's caches, which running a skill leaves, are no edit."""
    digests = (_digest(_tree_at(host, folder, skipped)) for skipped in ("", "__pycache__"))
    return any(each == entry.get("fileTreeSha256") for each in digests)


def _tree_of(members: Mapping[str, Member]) -> Tree:
    tree: Tree = {}
    for path, member in members.items():
        *folders, name = path.split("/")
        level: Any = tree
        for folder in folders:
            level = level.setdefault(folder, {})
        level[name] = sha256(member.data).digest()
    return tree


def _tree_at(host: Host, folder: str, skipped: str) -> Tree:
    tree: Tree = {}
    for name, kind in host.entries(folder).items():
        if kind == "file":
            tree[name] = sha256(host.read(f"{folder}/{name}", 20 * MAX_BYTES)).digest()
        elif name != skipped:
            tree[name] = _tree_at(host, f"{folder}/{name}", skipped) if kind == "folder" else None
    return tree


def _digest(tree: Tree) -> str:
    def listed(level: Tree, above: str) -> Iterator[dict[str, str]]:
        # As JavaScript sorts.
        for name in sorted(level, key=lambda name: name.encode("utf-16-be", "surrogatepass")):
            if isinstance(node := level[name], dict):
                yield {"path": above + name, "type": "directory"}
                yield from listed(node, f"{above}{name}/")
            else:
                yield {"path": above + name, "type": "file", "sha256": node.hex() if node else ""}

    own = {name: node for name, node in tree.items() if name not in FOLDERS}
    text = json.dumps(list(listed(own, "")), separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{sha256(text.encode(errors='backslashreplace')).hexdigest()}"


def _encoded(record: object) -> bytes:
    return f"{json.dumps(record, indent=2)}\n".encode()
