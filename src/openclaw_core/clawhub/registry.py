"""ClawHub's API: finding a release, and what its scanners made of it."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from ..config.model import dig
from ..errors import ClawHubError, UsageError, expect
from .transport import Answer, Transport
from .verdict import check_verdict

_OWNER, _SLUG = r"[a-z0-9](?:[a-z0-9._-]{0,38}[a-z0-9])?", r"[a-z0-9](?:[a-z0-9-]{0,198}[a-z0-9])?"
_NAME = re.compile(rf"(?:@({_OWNER})/)?({_SLUG})(?:@([\w.+-]{{1,100}}))?", re.ASCII | re.IGNORECASE)


class Name(NamedTuple):
    owner: str | None
    slug: str
    version: str | None

    def __str__(self) -> str:
        return f"@{self.owner}/{self.slug}" if self.owner else self.slug


@dataclass(frozen=True, slots=True)
class Offer:
    """A skill that a search found: the `name` to install it by, its latest `version` and its `summary`."""

    name: str
    version: str
    summary: str


class Download(NamedTuple):
    """The skill is the `folder` of the `archive`. `source` is its page on GitHub, if it is kept there."""

    name: Name
    archive: bytes
    doubts: tuple[str, ...]
    folder: str = ""
    source: str | None = None


def parse_name(text: str) -> Name:
    expect("name", text, str)
    if text.startswith("skills-sh:"):
        raise ClawHubError("ClawHub does not scan skills from skills.sh, so it has no verdict on this one")
    if not (found := _NAME.fullmatch(text.strip())):
        raise UsageError(f"{text!r} is no skill's name, such as weather, @owner/weather or weather@1.2.0")
    return Name(found[1] and found[1].lower(), found[2].lower(), None if found[3] == "latest" else found[3])


class Registry:
    def __init__(self, transport: Transport, github: str) -> None:
        self._transport, self._github = transport, github.rstrip("/")

    def search(self, query: str, limit: int) -> list[Offer]:
        if query.strip():
            rows = self._data(self._transport.ask("search", q=query.strip(), limit=limit)).get("results")
        else:
            rows = self._data(self._transport.ask("trending", kind="skills", limit=min(limit, 100))).get(
                "items"
            )
        offers = []
        for row in rows if isinstance(rows, list) else ():
            owner = dig(row, "ownerHandle") or dig(row, "publisher", "handle")
            name = f"@{owner}/{dig(row, 'slug')}"
            # Under such a name, a row from another source would install someone else's skill.
            if owner and dig(row, "source") == "clawhub" and _NAME.fullmatch(name):
                offers.append(Offer(name, str(row.get("version") or ""), str(row.get("summary") or "")))
        return offers[:limit]

    def resolve(self, name: Name) -> tuple[Name, dict[str, Any]]:
        """With its owner and its version; and what else the registry says of it, such as where it is."""
        detail = self._data(self._transport.ask(f"skills/{name.slug}", ownerHandle=name.owner), name)
        owner = str(dig(detail, "owner", "handle") or "").lower()
        if not re.fullmatch(_OWNER, owner) or name.owner not in (None, owner):
            raise ClawHubError(f"ClawHub does not say that {name} is of the owner asked for")
        moderation = detail.get("moderation")
        flags = f"{dig(moderation, 'verdict')} {dig(moderation, 'reasonCodes')}"
        if dig(moderation, "isMalwareBlocked") or "malicious" in flags.lower():
            raise ClawHubError(f"ClawHub has flagged {name} as malicious")
        name = name._replace(owner=owner)
        about = {"isSuspicious": bool(dig(moderation, "isSuspicious"))}
        if name.version:
            return name, about
        found = self._data(self._transport.ask(f"skills/{name.slug}/install", ownerHandle=owner), name)
        version = dig(found, "github", "commit") or dig(found, "archive", "version")
        if not (found.get("ok") and isinstance(version, str)):
            raise ClawHubError(f"ClawHub has no release of {name} to install")
        return name._replace(version=version), {key: value for key, value in found.items() if value} | about

    def doubts(self, name: Name, where: dict[str, Any]) -> tuple[str, ...]:
        """Raises ClawHubError if the release is malicious, or has no verdict."""
        if "github" in where:  # Its verdict cannot be asked for by commit, but must not name another.
            latest = name._replace(version=None)
            verdict = self._verification(latest)
            named = re.findall(
                r"\b[0-9a-f]{40}\b", f"{verdict['version']} {dig(verdict, 'provenance', 'commit')}"
            )
            found = check_verdict(latest, verdict if set(named) <= {name.version} else {})
        else:
            found = check_verdict(name, self._verdict(name))
        return found or (("suspicious",) if where["isSuspicious"] else ())

    def download(self, name: Name, where: dict[str, Any]) -> Download:
        """Only a release that has a verdict, and is not malicious."""
        doubts = self.doubts(name, where)
        if "github" in where:
            return self._from_github(name, where["github"], doubts)
        if url := dig(where, "archive", "downloadUrl"):
            answer = self._transport.download(str(url))
        else:
            query = {"slug": name.slug, "ownerHandle": name.owner or "", "version": name.version or ""}
            answer = self._transport.download("api/v1/download", **query)
        if answer.body.startswith(b"{") and answer.data().get("sourceRef"):
            raise ClawHubError(f"{name} is kept on GitHub, and can be installed only without a version")
        return Download(name, self._checked(answer, name).body, doubts)

    def _from_github(self, name: Name, github: object, doubts: tuple[str, ...]) -> Download:
        repository, folder = str(dig(github, "repo")), str(dig(github, "path") or "").strip("/")
        if not re.fullmatch(
            r"[\w-]+/[\w.-]*\w[\w.-]* [0-9a-f]{40}", f"{repository} {name.version}", re.ASCII
        ):
            raise ClawHubError(f"ClawHub names no fixed commit for {name}")
        answer = self._transport.download(f"{self._github}/{repository}/zip/{name.version}")
        source = f"https://github.com/{repository}/tree/{name.version}/{quote(folder)}"
        return Download(name, self._checked(answer, name).body, doubts, folder, source)

    def _verdict(self, name: Name) -> dict[str, Any]:
        wanted = {"slug": name.slug, "ownerHandle": name.owner, "version": name.version}
        items = self._data(self._transport.ask("skills/-/security-verdicts", {"items": [wanted]})).get(
            "items"
        )
        item = items[0] if isinstance(items, list) and len(items) == 1 and isinstance(items[0], dict) else {}
        # An older server looks here by slug alone, and finds none that several owners have.
        return self._verification(name) if dig(item, "error", "code") == "skill_not_found" else item

    def _verification(self, name: Name) -> dict[str, Any]:
        """In the shape of a verdict."""
        answer = self._transport.ask(
            f"skills/{name.slug}/verify", ownerHandle=name.owner, version=name.version
        )
        found = self._data(answer, name)
        return found | {
            "slug": found.get("slug") or dig(found, "skill", "slug"),
            "publisherHandle": found.get("publisherHandle") or dig(found, "publisher", "handle"),
            "version": dig(found, "version", "version") or found.get("version"),
        }

    def _data(self, answer: Answer, name: Name | None = None) -> dict[str, Any]:
        if not (data := self._checked(answer, name).data()):
            raise ClawHubError(f"{self._transport.url} does not answer as ClawHub does")
        return data

    def _checked(self, answer: Answer, name: Name | None) -> Answer:
        if answer.status == 200:
            return answer
        if name and answer.status == 404:
            raise ClawHubError(f"ClawHub has no {name}{f'@{name.version}' if name.version else ''}")
        if name and isinstance(matches := answer.data().get("matches"), list):
            names = (f"@{dig(each, 'ownerHandle')}/{name.slug}" for each in matches)
            raise ClawHubError(
                f"several owners have a {name.slug}; name one: {', '.join(filter(_NAME.fullmatch, names))}"
            )
        raise self._transport.refusal(answer)
