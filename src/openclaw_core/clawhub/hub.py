"""The facade."""

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..budget.limits import check_size
from ..config.agents import find_agent
from ..errors import InstallError, expect, host_faults
from ..files.reader import Reader
from ..host.base import WritableHost
from ..host.choice import writable
from ..skills.gates import Found
from ..skills.install import put_in_place, skills_folder, validate
from ..skills.loading import SKILL_FILE, judge_all
from ..skills.package import Member, read_archive
from ..skills.skill import Skill, Tier
from ..text.plain import one_line
from ..workspace import Workspace
from .records import FOLDERS, describe, is_as_installed, read_lock, write_lock
from .registry import Download, Name, Offer, Registry, parse_name
from .transport import Transport


@dataclass(frozen=True, slots=True)
class Release:
    """One version of a skill, downloaded and checked. `str` of it is what to show before installing.

    Attributes:
        name: With its owner, as in `@owner/weather`.
        skill: What it would be here, with what it `requires`, its `status` and the `reasons` for that.
        shadows: The skills of its name that it would hide.
        doubts: Those of ClawHub's scanners, such as `suspicious`.
    """

    name: str
    version: str
    skill: Skill
    shadows: tuple[Skill, ...]
    doubts: tuple[str, ...]
    _download: Download = field(repr=False)
    _members: Mapping[str, Member] = field(repr=False)

    def __str__(self) -> str:
        skill, needs = self.skill, self.skill.requires
        kinds = {
            "programs": needs.bins,
            "one of": needs.any_bins,
            "variables": needs.env,
            "config": needs.config,
            "system": needs.os,
        }
        wanted = "; ".join(f"{kind} {', '.join(names)}" for kind, names in kinds.items() if names)
        lines = [
            f"{self.name} {self.version}: {skill.description}",
            f"Needs: {wanted or 'nothing'}",
            f"Here it would be {'; '.join([skill.status, *skill.reasons])}",
            *(f"Shadows: {each.path}" for each in self.shadows),
            f"ClawHub's scan: {', '.join(self.doubts) or 'clean'}",
        ]
        return "\n".join(map(one_line, lines))


class ClawHub:
    """Finds, installs, updates and removes a workspace's skills from ClawHub. It needs the extra `clawhub`.

    It keeps the same records as OpenClaw, so either can manage what the other installed. A name is a slug
    or `@owner/slug`, and may end in `@VERSION`.

    Args:
        url: By default `OPENCLAW_CLAWHUB_URL`, `CLAWHUB_URL`, or the public registry.
        token: By default `CLAWHUB_TOKEN` or `CLAWHUB_AUTH_TOKEN`. Reading needs none.
        managed: Use the install's managed skills, which every agent has, and not the workspace's.

    Raises:
        ClawHubError: The registry failed or refused, a name has several owners, or a release is malicious
            or has no verdict. Any method may raise this.
        InstallError: Nothing was changed, for the reason given. Likewise.
    """

    def __init__(
        self, workspace: Workspace, url: str | None = None, token: str | None = None, *, managed: bool = False
    ) -> None:
        expect("workspace", workspace, Workspace)
        expect("url", url, str | None)
        expect("token", token, str | None)
        getenv, top = Reader(workspace.host).getenv, workspace.config.state_dir if managed else workspace.path
        if top is None:
            raise InstallError("this workspace belongs to no install, so it has no managed skills")
        self._transport = Transport(
            (url or getenv("OPENCLAW_CLAWHUB_URL") or getenv("CLAWHUB_URL") or "https://clawhub.ai").strip(),
            (token or getenv("CLAWHUB_TOKEN") or getenv("CLAWHUB_AUTH_TOKEN") or "").strip(),
        )
        github = getenv("CLAWHUB_GITHUB_CODELOAD_BASE_URL") or "https://codeload.github.com"
        self._registry, self._workspace, self._top = Registry(self._transport, github), workspace, top
        self._tier: Tier = "managed" if managed else "workspace"

    def search(self, query: str, limit: int = 20) -> list[Offer]:
        """The best matches or, for an empty query, what is trending."""
        expect("query", query, str)
        check_size("limit", limit)
        return self._registry.search(query, limit)

    @host_faults
    def installed(self) -> dict[str, str]:
        """The version of each skill that came from ClawHub, by name."""
        skills = read_lock(self._workspace.host, self._top)["skills"]
        return {
            str(Name(each.get("ownerHandle"), slug, None)): str(each.get("version"))
            for slug, each in skills.items()
        }

    @host_faults
    def preview(self, name: str) -> Release:
        """Download a release and check it, without installing it."""
        return self._release(self._registry.download(*self._registry.resolve(parse_name(name))))

    @host_faults
    def preview_update(self, name: str) -> Release | None:
        """The same for an installed skill's latest release, or for the version named. None if it has that."""
        wanted, entry = self._tracked(name)
        if reference := entry.get("requestedReference"):
            parse_name(str(reference))  # It is from skills.sh, which this refuses.
        if (registry := str(entry.get("registry") or self._transport.url).rstrip("/")) != self._transport.url:
            raise InstallError(f"{wanted} came from another registry, {one_line(registry)}; name that one")
        latest, where = self._registry.resolve(wanted)
        if latest.version == entry.get("version") and self._exists(wanted.slug):
            self._registry.doubts(latest, where)  # It may have been found malicious since.
            return None
        return self._release(self._registry.download(latest, where))

    @host_faults
    def install(
        self, release: str | Release, *, force: bool = False, despite_doubts: bool = False
    ) -> Release:
        """Install a name, or a release that you have previewed, whole or not at all.

        It replaces another version of the same skill, unless that has been edited.

        Args:
            force: Replace whatever is in its folder.
            despite_doubts: Take a release that the scanners find suspicious. A malicious one is never taken.
        """
        expect("release", release, str | Release)
        read_lock(self._workspace.host, self._top)  # So that a damaged one is reported before any download.
        release = self.preview(release) if isinstance(release, str) else release
        if release.doubts and despite_doubts is not True:
            raise InstallError(f"ClawHub's scan of {release.name} says: {', '.join(release.doubts)}")
        name = release._download.name
        with self._locked() as host:
            entry = read_lock(host, self._top)["skills"].get(name.slug)
            is_occupied = self._exists(name.slug)
            if is_occupied and force is not True:
                self._check_untouched(name, entry)
                # Only a slug that one owner has tells whose it was.
                if entry and not entry.get("ownerHandle"):
                    self._registry.resolve(name._replace(owner=None))
            now = int(host.now().timestamp() * 1_000)
            origin, entry = describe(release._download, release._members, self._transport.url, now)
            members = {**release._members, f"{FOLDERS[0]}/origin.json": Member(origin, False)}
            record = partial(write_lock, host, self._top, name.slug, entry)
            put_in_place(host, self._folder(name.slug), members, is_occupied, record)
        return release

    def update(self, name: str, *, force: bool = False, despite_doubts: bool = False) -> Release | None:
        """`install` what `preview_update` finds. None if that is installed already."""
        release = self.preview_update(name)
        return release and self.install(release, force=force, despite_doubts=despite_doubts)

    @host_faults
    def remove(self, name: str, *, force: bool = False) -> str:
        """Delete a skill that came from ClawHub, and return its folder. One that was edited needs `force`."""
        with self._locked() as host:
            wanted, entry = self._tracked(name)
            folder = self._folder(wanted.slug)
            if self._exists(wanted.slug):
                if force is not True:
                    self._check_untouched(wanted, entry)
                # Out of sight at once, so that no turn meets half of it.
                host.move(folder, hidden := self._folder(f".old-{os.urandom(6).hex()}"))
                host.remove(hidden)
            write_lock(host, self._top, wanted.slug, None)
        return folder

    def __repr__(self) -> str:
        return f"<ClawHub {self._transport.url}>"

    def _release(self, download: Download) -> Release:
        name, workspace = download.name, self._workspace
        found = read_archive(download.archive, str(name), download.folder)
        members = {
            path: each for path, each in found.items() if path.casefold().partition("/")[0] not in FOLDERS
        }
        folder = self._folder(name.slug)
        new = Found(
            validate(str(name), name.slug, members), f"{folder}/{SKILL_FILE}", self._folder(""), self._tier
        )
        rivals = [
            each
            for each in workspace.skills()
            if each.name == new.manifest.name and not each.path.startswith(f"{folder}/")
        ]
        judged = judge_all(
            Reader(workspace.host),
            find_agent(workspace.config, workspace.agent),
            # In the order in which a scan would find them, which breaks a tie.
            sorted(
                [new, *(Found(each.manifest, each.path, each.root, each.tier) for each in rivals)],
                key=lambda each: (each.path.count("/"), each.path),
            ),
        )
        skill = next(each for each in judged if each.path == new.path)
        shadows = (
            () if skill.status == "shadowed" else tuple(each for each in rivals if each.status != "invalid")
        )
        return Release(str(name), name.version or "", skill, shadows, download.doubts, download, members)

    def _tracked(self, name: str) -> tuple[Name, dict[str, Any]]:
        wanted = parse_name(name)
        skills = read_lock(self._workspace.host, self._top)["skills"]
        slug = next((each for each in skills if each.lower() == wanted.slug), wanted.slug)
        entry = skills.get(slug)
        if entry is None or wanted.owner not in (None, entry.get("ownerHandle") or wanted.owner):
            raise InstallError(f"{wanted} was not installed from ClawHub")
        return wanted._replace(slug=slug, owner=entry.get("ownerHandle") or wanted.owner), entry

    def _check_untouched(self, name: Name, entry: dict[str, Any] | None) -> None:
        folder = self._folder(name.slug)
        if entry is None or entry.get("ownerHandle") not in (None, name.owner):
            cause = "holds another skill"
        elif "fileTreeSha256" not in entry:
            cause = "was installed without a record by which to tell if it has been edited"
        elif not is_as_installed(self._workspace.host, folder, entry):
            cause = "has been edited"
        else:
            return
        raise InstallError(f"{folder} {cause}; use --force to lose what is there")

    def _folder(self, slug: str) -> str:
        return f"{skills_folder(self._workspace.host, self._top)}/{slug}".rstrip("/")

    def _exists(self, slug: str) -> bool:
        return self._workspace.host.stamps([self._folder(slug)]) != [None]

    @contextmanager
    def _locked(self) -> Iterator[WritableHost]:
        host = writable(self._workspace.host)
        lock: AbstractContextManager[object] = nullcontext()
        with suppress(io.UnsupportedOperation):
            lock = host.lock(f"{self._top}/.openclaw/skills.lock")
        with lock:
            yield host
