"""When a conversation is over, and the next message starts a new one."""

from datetime import datetime, timedelta

from ..config.agents import find_agent
from ..config.model import Config, dig, first_set
from ..session import Session
from .schema import Reset, read

IDLE_MINUTES = 2_880


def has_expired(
    config: Config, session: Session, last_active: datetime, now: datetime, channel: str | None
) -> bool:
    settings = config.get("session")
    types = ["group"] if session.kind == "group" else ["dm", "direct"]
    layers = [dig(settings, "reset")]
    layers += [
        dig(settings, "resetByType", name)
        for name in (["thread"] if ":thread:" in (session.key or "") else types)
    ]
    if channel and (by_channel := dig(settings, "resetByChannel", channel.lower())) is not None:
        layers = [by_channel]
    mode = {} if any(layer is not None for layer in layers) else {"mode": "idle"}
    reset = read(
        Reset, config, "session.reset", {"idleMinutes": dig(settings, "idleMinutes"), **mode}, *layers
    )

    idle = first_set(reset.idle_minutes, 0 if reset.mode == "none" else IDLE_MINUTES)
    if idle and now.timestamp() - last_active.timestamp() > idle * 60:
        return True
    if reset.mode != "daily":
        return False
    local = find_agent(config, session.agent).local_time(now)
    boundary = local.replace(hour=reset.at_hour, minute=0, second=0, microsecond=0)
    return last_active.timestamp() < (boundary if boundary <= local else boundary - timedelta(1)).timestamp()
