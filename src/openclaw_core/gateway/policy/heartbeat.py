"""Whether a heartbeat is due."""

import re
from datetime import datetime

from ...config.agents import Agent, find_agent, roster
from ...config.model import Config
from ...config.schema.block import Block
from ...config.schema.running import ActiveHours, Heartbeat
from ...config.zones import find_zone
from ...errors import ConfigError, UsageError, expect
from ...prompt.result import Prompt
from ...session import agent_id
from .decision import Decision

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "": 60, "h": 3_600, "d": 86_400}


def heartbeat_due(config: Config, prompt: Prompt, now: datetime, last: datetime | None) -> Decision:
    """`allow` or `skip`. `prompt` is the heartbeat session's, and `last` is when a beat last ran."""
    expect("config", config, Config)
    expect("prompt", prompt, Prompt)
    expect("now", now, datetime)
    expect("last", last, datetime | None)
    if now.utcoffset() is None or (last and last.utcoffset() is None):
        raise UsageError("now and last need a time zone")
    agent = find_agent(config, prompt.session.agent)
    if not _beats(agent):
        return Decision("skip", "this agent has no heartbeat")
    rules = agent.block(Heartbeat, "heartbeat")
    if not (every := seconds_in(rules.every)):
        return Decision("skip", "heartbeats are switched off")
    if last and 0 <= now.timestamp() - last.timestamp() < every:
        return Decision("skip", "the interval has not passed")
    if rules.active_hours and not _is_active(rules.active_hours, now, agent):
        return Decision("skip", "it is outside the active hours")
    if prompt.nothing_to_run:
        return Decision("skip", "HEARTBEAT.md holds no task")
    return Decision("allow", "a beat is due")


def seconds_in(duration: str) -> float:
    """Of a checked duration, such as `1h30m`."""
    parts = re.findall(r"([\d.]+)\s*([a-z]*)", duration.lower())
    return sum(float(number) * _SECONDS[unit] for number, unit in parts)


def _beats(agent: Agent) -> bool:
    """Those with a heartbeat block of their own beat; else the one that is named; else the default one."""
    config = agent.config
    if chosen := [each.id for each in roster(config).values() if "heartbeat" in each.own(Block).given_keys]:
        return agent.id in chosen
    named = config.block(Heartbeat, "heartbeat").overlaid(agent.inherited(Heartbeat, "heartbeat")).agent_id
    return agent.id == agent_id(named) if named else agent.is_default


def _is_active(hours: ActiveHours, now: datetime, agent: Agent) -> bool:
    if hours.timezone == "user":
        now = agent.local_time(now)
    elif hours.timezone != "local":
        if (zone := find_zone(hours.timezone)) is None:
            raise ConfigError(f"{agent.config.name}: heartbeat.activeHours.timezone is not a known zone")
        now = now.astimezone(zone)
    start, end, time = hours.start.zfill(5), hours.end.zfill(5), f"{now:%H:%M}"
    return start <= time < end if start <= end else not end <= time < start
