"""Whether ClawHub's scanners let a release be installed. What we do not understand does not."""

import re
from typing import TYPE_CHECKING, Any

from ..config.model import dig
from ..errors import ClawHubError
from ..text.plain import clip, one_line

if TYPE_CHECKING:
    from .registry import Name

_BLOCKING = re.compile(r"malicious|malware|(?:^|[._])blocked$")
_HARMLESS = re.compile(r"card[._]missing")


def check_verdict(name: "Name", verdict: dict[str, Any]) -> tuple[str, ...]:
    """The scanners' doubts, if any. Raises ClawHubError if it is malicious, or this is no verdict on it."""
    status, decision = (
        str(each or "").lower() for each in (dig(verdict, "security", "status"), verdict.get("decision"))
    )
    listed = verdict.get("reasons")
    reasons = [
        one_line(clip(str(each).lower(), 100)) for each in (listed if isinstance(listed, list) else ())
    ]
    if any(map(_BLOCKING.search, (status, decision, *reasons))):
        raise ClawHubError(f"ClawHub has flagged {name} as malicious")
    if "pending" in " ".join((status, *reasons)):
        raise ClawHubError(f"ClawHub has no security verdict on this release of {name}: its scan is pending")
    about = (
        verdict.get("slug"),
        str(verdict.get("publisherHandle")).lower(),
        name.version and verdict.get("version"),
    )
    if (
        about != (name.slug, name.owner, name.version)
        or verdict.get("error")
        or status not in ("clean", "suspicious", "stale")
    ):
        raise ClawHubError(f"ClawHub has no security verdict on this release of {name}")
    doubts = [reason for reason in reasons if not _HARMLESS.fullmatch(reason)]
    has_passed = (verdict.get("ok") is True and decision == "pass") or bool(reasons)
    if status != "clean" or dig(verdict, "security", "passed") is False or not has_passed:
        doubts.insert(0, "suspicious" if status == "clean" else status)
    return tuple(doubts)
