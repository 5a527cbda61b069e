"""The turns that no message asks for: BOOT.md, heartbeats and jobs."""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from ...config.agents import find_agent
from ...config.schema.running import Heartbeat
from ...errors import OpenClawError, UsageError, WorkspaceNotFound, host_faults
from ...prompt.turns.known import digest
from ...session import Session
from ...text.plain import clip, one_line
from ...workspace import Workspace
from ..policy.heartbeat import heartbeat_due
from ..policy.message import address
from ..reply import Speech
from ..schedule.job import Job
from ..schedule.store import BACKOFF, LEASE, Scheduled
from ..schedule.tool import agent_of
from ..storage import Folder
from .roster import Workspaces
from .services import Occasion, Services

_BEATS = "heartbeats.json"
_BEAT = (
    "This is a scheduled check-in. Do what HEARTBEAT.md asks. If nothing needs the owner, reply HEARTBEAT_OK."
)
_BOOT = "The gateway has just started. Carry out BOOT.md. If the owner need hear nothing, reply NO_REPLY."
_DUE = "A job that was scheduled earlier is due now. Your reply is sent on as it is; NO_REPLY sends nothing."
_LONGEST = LEASE.total_seconds() - 120  # So that a run has ended before its job is due again.


async def boot(services: Services, workspace: Workspace) -> None:
    session = Session("boot", f"agent:{workspace.agent}:boot:start")
    if await asyncio.to_thread(lambda: workspace.snapshot(session).nothing_to_run):
        return
    if text := await _run(services, Occasion(workspace, session, is_fresh=True), _BOOT):
        await asyncio.to_thread(services.outbox.put, text, workspace.agent)
        await services.note_sent(workspace, text)


async def beat(services: Services, workspace: Workspace) -> None:
    """Each starts afresh, since a history of check-ins would cost much and tell little."""
    session = Session("heartbeat", f"agent:{workspace.agent}:main:heartbeat")
    if (last_alert := await asyncio.to_thread(_claim_beat, services.folder, workspace, session)) is None:
        return
    config = await asyncio.to_thread(lambda: workspace.config)
    rules = find_agent(config, session.agent).block(Heartbeat, "heartbeat")
    reminder = f"\n\nDo not repeat your last alert, which was: {last_alert}" if last_alert else ""
    text = await _run(
        services, Occasion(workspace, session, is_fresh=True), (rules.prompt or _BEAT) + reminder
    )
    if text and rules.target != "none":
        is_named = rules.to and rules.target not in ("owner", "last")
        to = address(rules.target, rules.to, rules.account_id) if is_named and rules.to else None
        await asyncio.to_thread(services.outbox.put, text, workspace.agent, to)
        await asyncio.to_thread(_note_alert, services.folder, workspace, text)
        if to is None:
            await services.note_sent(workspace, text)


async def run_job(services: Services, workspaces: Workspaces, claimed: Scheduled) -> None:
    job, agent = claimed.job, agent_of(workspaces.config, claimed.job)
    text = occasion = None
    try:
        occasion = await asyncio.to_thread(_occasion_of, services, workspaces.of, job, agent)
    except (WorkspaceNotFound, UsageError) as error:
        logging.getLogger("openclaw_core").error("the job %s failed: %s", job.id, one_line(str(error)))
    else:
        text = await _run(services, occasion, f"{_DUE}\n\n{job.message}", _receipt(claimed))
    if occasion and text and job.deliver:
        await asyncio.to_thread(services.outbox.put, text, agent, job.to if job.isolated else occasion.chat)
    finished = await asyncio.to_thread(partial(services.schedule.finish, claimed, failed=text is None))
    if finished.failures == len(BACKOFF) + 1:
        warning = (
            f"A job failed {finished.failures} times, and was given up for now: {job.name or job.message}"
        )
        await asyncio.to_thread(services.outbox.put, clip(warning, 500), agent)
    if occasion and text and job.deliver and job.isolated and job.to is None:
        await services.note_sent(occasion.workspace, text)


def _receipt(claimed: Scheduled) -> str | None:
    """So that a retry goes on with its turn, and does not add the same request again."""
    return digest(claimed.job.id, str(claimed.anchor), size=16)


def _occasion_of(
    services: Services, workspace_of: Callable[[str], Workspace], job: Job, agent: str
) -> Occasion:
    if job.isolated:
        session = Session("cron", f"agent:{agent}:cron:{job.id}")
        return Occasion(workspace_of(agent), session, only=job.tools, is_fresh=True)
    found = services.owners_chat(agent, job.to)
    if found and found.session.agent == agent:
        return Occasion(workspace_of(agent), found.session, found.chat, job.tools)
    return Occasion(workspace_of(agent), Session("main", f"agent:{agent}:main"), only=job.tools)


async def _run(
    services: Services, occasion: Occasion, request: str, receipt: str | None = None
) -> str | None:
    """What the model said last; None if it failed."""
    speech = Speech()
    try:
        async with asyncio.timeout(_LONGEST), services.lane(occasion.session) as lane:
            await services.converse(occasion, lane, request, speech, receipt)
    except Exception as error:  # Also from the caller's own code, or the job would never back off.
        cause = one_line(str(error)) if isinstance(error, OpenClawError) else type(error).__name__
        logging.getLogger("openclaw_core").error("%s failed: %s", one_line(occasion.session.key or ""), cause)
        return None
    return speech.last_step


def _beats(folder: Folder) -> dict[str, tuple[datetime, str]]:
    """By agent, when it last beat, and its last alert."""

    def parse(data: Any) -> dict[str, tuple[datetime, str]]:
        return {
            agent: (datetime.fromisoformat(at), alert)
            for agent, (at, alert) in data.get("agents", {}).items()
        }

    return folder.parse(_BEATS, parse)


def _save(folder: Folder, beats: dict[str, tuple[datetime, str]]) -> None:
    folder.write(_BEATS, agents={agent: [at.isoformat(), alert] for agent, (at, alert) in beats.items()})


@host_faults
def _claim_beat(folder: Folder, workspace: Workspace, session: Session) -> str | None:
    """The last alert, if a beat is due; it is then this caller's alone."""
    agent, now = workspace.agent, folder.host.now()
    due = partial(heartbeat_due, workspace.config, workspace.prompt(session, skills=()), now)
    if not due(_beats(folder).get(agent, (None, ""))[0]):
        return None
    with folder.locked():
        last, alert = (beats := _beats(folder)).get(agent, (None, ""))
        if not due(last):
            return None
        _save(folder, beats | {agent: (now, alert)})
    return alert


@host_faults
def _note_alert(folder: Folder, workspace: Workspace, text: str) -> None:
    with folder.locked():
        beats, agent = _beats(folder), workspace.agent
        at = beats.get(agent, (folder.host.now(), ""))[0]
        _save(folder, beats | {agent: (at, f"({at:%Y-%m-%d %H:%M}) {clip(text, 1_000)}")})
