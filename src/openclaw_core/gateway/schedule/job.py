"""A job, and when it is next due."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

from ...config.zones import find_zone
from ...errors import UsageError, expect, needs_extra
from ..policy.message import Message

with needs_extra("gateway"):
    from cronsim import CronSim, CronSimError

_LOOSE_TYPES = {"every": int | float | None, "tools": tuple | None}
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """What an agent is to be told, and when: give one of `at`, `every` and `cron`. Raises UsageError if not.

    Attributes:
        message: What the agent is told.
        at: Once, at this time, which needs a zone.
        every: Again and again, this many seconds apart.
        cron: An expression of five fields, or of six with the seconds first.
        zone: That of `cron`, such as `Europe/Lisbon`. By default, the host's.
        name: For people.
        agent: Whose it is. By default, the default agent's.
        isolated: Run it in a `cron` session of its own, and not in the owner's chat.
        to: The chat that gets the reply; unless `isolated`, only an owner's. By default, the owner's.
        deliver: If false, no one gets the reply.
        tools: If given, the only ones that it may use.
        id: Given by `Schedule.add`.
    """

    message: str = field(repr=False)
    at: datetime | None = None
    every: float | None = None
    cron: str | None = None
    zone: str | None = None
    name: str = ""
    agent: str | None = None
    isolated: bool = False
    to: Message | None = None
    deliver: bool = True
    tools: tuple[str, ...] | None = None
    id: str = ""

    def __post_init__(self) -> None:
        for name, kind in (Job.__annotations__ | _LOOSE_TYPES).items():
            expect(name, getattr(self, name), kind)
        if not self.message.strip() or [self.at, self.every, self.cron].count(None) != 2:
            raise UsageError("a job needs a message, and exactly one of at, every and cron")
        if self.at and self.at.utcoffset() is None:
            raise UsageError("at needs a time zone")
        if self.every is not None and not 1 <= self.every < 10**9:
            raise UsageError("every must be at least a second, and under thirty years")
        if self.zone and not find_zone(self.zone):
            raise UsageError(f"{self.zone!r} is not a known zone; use a name such as Europe/Lisbon")
        if self.cron is not None and self.next_after(datetime(2000, 1, 1, tzinfo=UTC)) is None:
            raise UsageError(f"the cron expression {self.cron!r} never matches")

    def next_after(self, moment: datetime, anchor: datetime | None = None) -> datetime | None:
        """None if there is no later time. `anchor` is any time at which an `every` job was due."""
        if self.at:
            return self.at if self.at > moment else None
        if self.every:
            elapsed = moment.timestamp() - (anchor or moment).timestamp()
            return moment.astimezone(UTC) + timedelta(seconds=self.every - elapsed % self.every)
        expression = (self.cron or "").strip().replace("?", "*")
        local = moment.astimezone(find_zone(self.zone)) if self.zone else moment
        # This machine's zone comes as a bare offset, which knows nothing of summer time. The system does.
        is_systems = isinstance(local.tzinfo, timezone) and local.tzname() == local.astimezone().tzname()
        try:
            times = CronSim(
                _NICKNAMES.get(expression, expression), local.replace(tzinfo=None) if is_systems else local
            )
            found = (each.astimezone(UTC) for each in times)
            return next((each for each in found if each > moment), None)
        except CronSimError as error:
            raise UsageError(f"{self.cron!r} is not a cron expression: {error}") from None


def job_to_data(job: Job) -> dict[str, Any]:
    data = {name: getattr(job, name) for name in Job.__annotations__}
    return data | {"at": job.at and job.at.isoformat(), "to": job.to and asdict(job.to)}


def job_from_data(data: dict[str, Any]) -> Job:
    tools = None if data["tools"] is None else tuple(data["tools"])
    at, to = data["at"] and datetime.fromisoformat(data["at"]), data["to"] and Message(**data["to"])
    given: dict[str, Any] = data | {"at": at, "to": to, "tools": tools}
    return Job(**given)
