"""Reads the jobs of an install's OpenClaw, from its database or its older jobs.json. We write neither."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ...config.install import absolute
from ...config.model import Config, dig
from ...config.openclaw_state import state_unreadable, stored_jobs
from ...config.schema.running import Cron
from ...diagnostics import Diagnostic, diagnose
from ...errors import UsageError
from ...files.decoding import MAX_MARKDOWN_BYTES, decode
from ...files.reader import Reader
from ...text import relaxed_json
from ..policy.message import address
from .job import Job

_CONDITIONS = ("trigger", "condition")


class Inherited(NamedTuple):
    """`due` is when OpenClaw would have run it next, if it says."""

    job: Job
    due: datetime | None


def inherited_jobs(reader: Reader, config: Config) -> tuple[list[Inherited], list[Diagnostic]]:
    """Those that are enabled, and why each that we cannot run is left out."""
    if config.state_dir is None:
        return [], []
    store = config.block(Cron, "cron").store
    path = absolute(reader, store or "cron/jobs.json", config.state_dir)
    try:
        found = [json.loads(job) | {"state": json.loads(state)} for job, state in stored_jobs(reader, config)]
        if reader.watch(path) is not None:
            found += relaxed_json.loads(reader.load(path, MAX_MARKDOWN_BYTES, decode)[0])["jobs"]
    except OSError as error:
        return [], [state_unreadable(error, "OpenClaw's jobs are not run")]
    except ValueError, TypeError, KeyError:
        return [], [diagnose("job-skipped", path, "OpenClaw's jobs cannot be read", "run `openclaw doctor`")]
    jobs: dict[str, Inherited] = {}
    problems = []
    for data in found:
        try:
            if data.get("enabled", True) and not _has_run(data):
                inherited = Inherited(_job(data), _moment(dig(data, "state", "nextRunAtMs")))
                jobs.setdefault(inherited.job.id, inherited)
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, OSError) as error:
            cause = str(error) if isinstance(error, UsageError) else "it is not of a known form"
            message = f"the job {dig(data, 'name') or dig(data, 'id')!r} is not run: {cause}"
            problems.append(diagnose("job-skipped", path, message, "make it anew with the cron tool"))
    return list(jobs.values()), problems


def _has_run(data: dict[str, Any]) -> bool:
    status = dig(data, "state", "lastRunStatus") or dig(data, "state", "lastStatus")
    return bool(dig(data, "schedule", "kind") == "at" and status == "ok")


def _job(data: dict[str, Any]) -> Job:
    when, payload = data["schedule"], data["payload"]
    if payload["kind"] not in ("systemEvent", "agentTurn"):
        raise UsageError("its payload is no message: its kind is neither systemEvent nor agentTurn")
    if any(map(data.get, _CONDITIONS)):
        raise UsageError("it runs a command or a script")
    if when["kind"] not in ("at", "every", "cron"):
        raise UsageError("its schedule's kind is none of at, every and cron")
    at = datetime.fromisoformat(when["at"]) if when["kind"] == "at" else None
    delivery = data.get("delivery") or payload
    if delivery.get("mode") == "webhook":
        raise UsageError("it delivers to a webhook")
    channel, to = delivery.get("channel"), delivery.get("to")
    allowed = payload.get("toolsAllow")
    return Job(
        id=f"openclaw:{data['id']}",
        name=data.get("name") or "",
        message=payload.get("text") or payload["message"],
        at=at and (at if at.tzinfo else at.replace(tzinfo=UTC)),
        every=when["everyMs"] / 1_000 if when["kind"] == "every" else None,
        cron=when["expr"] if when["kind"] == "cron" else None,
        zone=when.get("tz") or None,
        agent=data.get("agentId"),
        isolated=data.get("sessionTarget") != "main",
        to=address(channel, to, delivery.get("accountId")) if to and channel not in (None, "last") else None,
        deliver=delivery.get("mode") != "none" and delivery.get("deliver") is not False,
        tools=None if allowed is None else tuple(allowed),
    )


def _moment(milliseconds: object) -> datetime | None:
    return (
        datetime.fromtimestamp(milliseconds / 1_000, UTC) if isinstance(milliseconds, int | float) else None
    )
