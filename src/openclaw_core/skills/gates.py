"""Decides each skill's status from precedence, the config and the machine."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from ..config.expansion import REFERENCE
from ..config.model import Config
from ..config.schema.workspace import SkillEntry
from .skill import TIERS, Manifest, Skill, Status, Tier

_NO_ENTRY = SkillEntry()
_TRUE_WHEN_ABSENT = ("browser.enabled", "browser.evaluateEnabled")


class Found(NamedTuple):
    manifest: Manifest
    path: str
    root: str
    tier: Tier


class Conditions(NamedTuple):
    """All that gates are checked against. `allowed` is the agent's list of skills, if it has one."""

    config: Config
    allowed: Collection[str] | None
    platform: str
    programs: Collection[str]
    getenv: Callable[[str], str | None]


def judge(found: Iterable[Found], conditions: Conditions) -> list[Skill]:
    """Every skill with its status, by name and then by precedence.

    Within a tier, a skill whose folder bears its name wins, and then the first one found.
    """
    winners: dict[str, str] = {}
    skills = []
    for manifest, path, root, tier in sorted(found, key=_precedence):
        status: Status
        if manifest.fault:
            status, reasons = "invalid", [manifest.fault]
        else:
            switched_off = _switched_off(manifest, tier, conditions)
            unmet = _unmet(manifest, conditions)
            status = "disabled" if switched_off else "gated" if unmet else "ready"
            reasons = switched_off + unmet
            if (winner := winners.setdefault(manifest.name, path)) != path:
                status, reasons = "shadowed", [f"shadowed by {winner}", *reasons]
        skills.append(Skill(manifest, path, root, tier, status, tuple(reasons)))
    return skills


def configured_env(manifest: Manifest, config: Config, getenv: Callable[[str], str | None]) -> dict[str, str]:
    """What a skill needs or its entry sets. Of SecretRefs, those to the environment are read."""
    needed = filter(None, (*manifest.requires.env, manifest.primary_env))
    values = {name: value for name in needed if (value := getenv(name))}
    for name, setting in _env_settings(manifest, config).items():
        if isinstance(setting, dict):
            setting = getenv(str(setting.get("id"))) if setting.get("source") == "env" else None
        if _is_set(setting):
            values[name] = str(setting).lower() if isinstance(setting, bool) else setting
    return values


def _precedence(found: Found) -> tuple[str, int, bool]:
    name = found.manifest.name
    return name, TIERS.index(found.tier), found.path.split("/")[-2] != name


def _env_settings(manifest: Manifest, config: Config) -> dict[str, Any]:
    entry = config.skills.entries.get(manifest.key or manifest.name, _NO_ENTRY)
    settings = dict(entry.env)
    if manifest.primary_env and not _is_set(settings.get(manifest.primary_env)):
        settings[manifest.primary_env] = entry.api_key
    return settings


def _is_set(value: object) -> bool:
    if isinstance(value, str):
        return bool(value.strip()) and not REFERENCE.fullmatch(value)  # A placeholder that was never filled.
    return value is not None


def _switched_off(manifest: Manifest, tier: Tier, conditions: Conditions) -> list[str]:
    reasons = []
    if conditions.config.data:
        # The name counts beside `skillKey`, or a skill could switch itself back on by choosing a key.
        names = dict.fromkeys((manifest.key or manifest.name, manifest.name))
        for name in names:
            if not conditions.config.skills.entries.get(name, _NO_ENTRY).enabled:
                reasons.append(f"disabled by skills.entries.{name}.enabled")
        bundled = conditions.config.skills.allow_bundled
        if tier == "bundled" and bundled and names.keys().isdisjoint(bundled):
            reasons.append("not in skills.allowBundled")
    if conditions.allowed is not None and manifest.name not in conditions.allowed:
        reasons.append("not in this agent's skills list")
    return reasons


def _unmet(manifest: Manifest, conditions: Conditions) -> list[str]:
    needs, reasons = manifest.requires, []
    if needs.os and conditions.platform not in needs.os:
        reasons.append(f"needs {' or '.join(needs.os)}, and this is {conditions.platform}")
    if manifest.always:
        return reasons
    for name in needs.bins:
        if name not in conditions.programs:
            reasons.append(f"needs `{name}` on PATH")
    if needs.any_bins and not any(name in conditions.programs for name in needs.any_bins):
        reasons.append(f"needs one of {', '.join(f'`{name}`' for name in needs.any_bins)} on PATH")
    for name in needs.env:
        if not (conditions.getenv(name) or _is_set(_env_settings(manifest, conditions.config).get(name))):
            reasons.append(f"needs the environment variable `{name}`")
    for key in needs.config:
        if not _is_on(conditions.config, key):
            reasons.append(f"needs `{key}` in the config")
    return reasons


def _is_on(config: Config, key: str) -> bool:
    value = config.at(*key.split("."))
    if value is None:
        return key in _TRUE_WHEN_ABSENT
    return _is_set(value) and value not in (False, 0)
