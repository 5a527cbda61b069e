"""The tool by which the owner's agent manages its jobs. The docstring is what the model is told."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from ...config.agents import Agent, find_agent
from ...config.model import Config
from ...config.zones import find_zone
from ...errors import UsageError
from ...session import agent_id
from ...text.plain import clip
from ...tools.tool import Result
from ..policy.heartbeat import seconds_in
from ..policy.message import Message
from .job import Job
from .store import Schedule, Scheduled

_SHORTEST_INTERVAL = 60
_MOST_LISTED = 50

Span = Annotated[str, Field(pattern=r"^(\d{1,6}[smhd] ?)*$", max_length=40)]


@dataclass(frozen=True)
class CronTool:
    schedule: Schedule
    agent: Agent
    now: Callable[[], datetime]
    chat: Message | None

    def cron(
        self,
        action: Literal["add", "list", "remove"],
        message: Annotated[str, Field(max_length=4_000, description="What you will be told to do then")] = "",
        at: Annotated[str, Field(description="Once, at this local time, as 2026-03-23T09:00")] = "",
        after: Annotated[Span, Field(description="Once, after such as 20m or 1h30m")] = "",
        every: Annotated[Span, Field(description="Again and again, such as 6h")] = "",
        expression: Annotated[str, Field(description="By a cron expression, such as 0 9 * * 1-5")] = "",
        zone: Annotated[str, Field(description="Of `at` or the expression; by default the owner's")] = "",
        id: Annotated[str, Field(description="Of the job to remove")] = "",
    ) -> Result:
        """Schedule a reminder or a recurring task. Your reply at that time is sent to the owner."""
        now, config = self.agent.local_time(self.now()), self.agent.config
        own = [each for each in self.schedule.jobs(config) if agent_of(config, each.job) == self.agent.id]
        if action == "list":
            jobs = [self._shown(each) for each in own[:_MOST_LISTED]]
            return {"now": now.isoformat(timespec="minutes"), "count": len(own), "jobs": jobs}
        if action == "remove":
            if not (any(each.job.id == id for each in own) and self.schedule.remove(id, config)):
                raise UsageError(f"there is no job {id!r}")
            return {"removed": id}
        if sum(map(bool, (at, after, every, expression))) != 1:
            raise UsageError("give exactly one of at, after, every and expression")
        if (every and seconds_in(every) < _SHORTEST_INTERVAL) or len(expression.split()) > 5:
            raise UsageError("a job can recur at most once a minute")
        job = Job(
            message=message,
            at=_moment(at, zone, now)
            if at
            else now.astimezone(UTC) + timedelta(0, seconds_in(after))
            if after
            else None,
            every=seconds_in(every) or None,
            cron=expression or None,
            zone=zone or getattr(now.tzinfo, "key", None),
            agent=self.agent.id,
            to=self.chat,
        )
        return self._shown(self.schedule.add(job))

    def _shown(self, scheduled: Scheduled) -> Result:
        job, due = scheduled.job, scheduled.due and self.agent.local_time(scheduled.due)
        about = {
            "id": job.id,
            "message": clip(job.message, 200),
            "next": due and f"{due:%A} {due.isoformat(timespec='minutes')}",
            "repeats": job.cron or (job.every and f"every {job.every:.0f}s"),
            "failures": scheduled.failures,
        }
        return {key: value for key, value in about.items() if value}


def agent_of(config: Config, job: Job) -> str:
    return agent_id(job.agent) if job.agent else find_agent(config).id


def _moment(text: str, zone: str, now: datetime) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f"at must be such as {now:%Y-%m-%dT%H:%M}, which is now") from None
    if moment.year > now.year + 100:
        raise UsageError("at is too far ahead")
    return moment if moment.tzinfo else moment.replace(tzinfo=(zone and find_zone(zone)) or now.tzinfo)
