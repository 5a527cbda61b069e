"""Time zones by name."""

from contextlib import suppress
from datetime import datetime, tzinfo


def find_zone(name: str) -> tzinfo | None:
    """The IANA zone of that name, in any letter case as OpenClaw allows."""
    from zoneinfo import ZoneInfo, available_timezones

    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name)
    return next((ZoneInfo(key) for key in available_timezones() if key.lower() == name.lower()), None)


def zone_name(moment: datetime) -> str:
    """The zone's IANA name where it is known, else its offset, as in `UTC+08:00`."""
    if key := getattr(moment.tzinfo, "key", None):
        return str(key)
    offset = moment.strftime("%z")
    return "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"
