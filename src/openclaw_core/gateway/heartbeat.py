"""Whether a heartbeat is due, and whether a reply is worth delivering."""

import re
from datetime import datetime

from ..config.agents import Agent, find_agent, roster
from ..config.model import Config
from ..config.zones import find_zone
from ..errors import ConfigError, UsageError
from ..prompt.result import Prompt
from .decision import Decision
from .schema import ActiveHours, Heartbeat, for_agent

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "": 60, "h": 3_600, "d": 86_400}
_SILENT = re.compile(
    r"(?:<\w+>|[\W_])*+(?:HEARTBEAT\\?_OK|NO\\?_REPLY)(?:</\w+>|[\W_])*+|\s*+", re.IGNORECASE
)


def heartbeat_due(
    config: Config, prompt: Prompt, now: datetime, last: datetime | None, agent: str | None = None
) -> Decision:
    """`allow` or `skip`. `prompt` is the heartbeat session's, and `last` is when a beat last ran."""
    if now.utcoffset() is None or (last and last.utcoffset() is None):
        raise UsageError("now and last need a time zone")
    settings = find_agent(config, agent or prompt.session.agent)
    # As in OpenClaw: agents with a heartbeat block of their own beat, else only the default one.
    chosen = [name for name, entry in roster(config).items() if "heartbeat" in entry]
    if not (settings.id in chosen if chosen else settings.is_default):
        return Decision("skip", "this agent has no heartbeat")
    rules = for_agent(Heartbeat, settings, "heartbeat")
    every = sum(
        float(number) * _SECONDS[unit]
        for number, unit in re.findall(r"([\d.]+)\s*([a-z]*)", rules.every.lower())
    )
    if not every:
        return Decision("skip", "heartbeats are switched off")
    if last and 0 <= now.timestamp() - last.timestamp() < every:
        return Decision("skip", "the interval has not passed")
    if rules.active_hours and not _is_active(rules.active_hours, now, settings):
        return Decision("skip", "it is outside the active hours")
    if prompt.nothing_to_run:
        return Decision("skip", "HEARTBEAT.md holds no task")
    return Decision("allow", "a beat is due")


def is_silent(reply: str | None) -> bool:
    """Whether a reply is blank, or only `HEARTBEAT_OK` or `NO_REPLY` with any markup around it."""
    return _SILENT.fullmatch(reply or "") is not None


def _is_active(hours: ActiveHours, now: datetime, agent: Agent) -> bool:
    if hours.timezone == "user":
        now = agent.local_time(now)
    elif hours.timezone != "local":
        if (zone := find_zone(hours.timezone)) is None:
            raise ConfigError(
                f"{agent.config.path or 'config'}: heartbeat.activeHours.timezone is not a known zone"
            )
        now = now.astimezone(zone)
    start, end, time = hours.start.zfill(5), hours.end.zfill(5), f"{now:%H:%M}"
    return start <= time < end if start <= end else not end <= time < start
