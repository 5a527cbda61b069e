"""The jobs, and who has claimed which."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from ...config.model import Config
from ...diagnostics import Diagnostic, OnceLog
from ...errors import StrPath, UsageError, expect, host_faults
from ...files.reader import FreshCache, Reader
from ...host.base import Host, WritableHost
from ..storage import Folder, new_code
from .inherited import Inherited, inherited_jobs
from .job import Job, job_from_data, job_to_data

LEASE = timedelta(minutes=15)
BACKOFF = [timedelta(seconds=each) for each in (30, 60, 300, 900, 3_600)]
MOST_JOBS = 1_000
_FILE = "schedule.json"


@dataclass(frozen=True, slots=True)
class Scheduled:
    """A `job`, when it is `due` next if ever, and how many `failures` it has had in a row."""

    job: Job
    due: datetime | None
    failures: int = 0
    anchor: datetime | None = field(default=None, repr=False)  # When it was due, before any claim or retry.


class Schedule:
    """Jobs that outlast a restart: `schedule.json` in the folder. Safe with several processes.

    Each method takes the `config` of an install, whose OpenClaw's jobs then count too. Name its
    `config_host` if the install is not on `host`. Any method raises StoreError if the file is damaged, and
    HostError if the storage fails.
    """

    @host_faults
    def __init__(
        self, folder: StrPath, host: WritableHost | None = None, *, config_host: Host | None = None
    ) -> None:
        self._folder, self._log = Folder(folder, host), OnceLog()
        self._config_host = config_host or self._folder.host
        self._stored: FreshCache[dict[str, Scheduled]] = FreshCache(1)
        self._inherited: FreshCache[tuple[list[Inherited], list[Diagnostic]]] = FreshCache(1)

    @host_faults
    def add(self, job: Job) -> Scheduled:
        """Raises UsageError if its time has passed, or there are 1,000 jobs."""
        expect("job", job, Job)
        if (due := job.next_after(self._now())) is None:
            raise UsageError(f"that time has passed: it is now {self._now().isoformat(timespec='minutes')}")
        added = Scheduled(replace(job, id=new_code().lower()), due, anchor=due)
        with self._folder.locked():
            if len(jobs := self._load()) >= MOST_JOBS:
                raise UsageError(f"there are {MOST_JOBS:,} jobs already")
            self._save(jobs | {added.job.id: added})
        return added

    @host_faults
    def jobs(self, config: Config | None = None) -> list[Scheduled]:
        """Those that will run, the next first."""
        waiting = [(each.due, each) for each in self._all(config).values() if each.due]
        return [each for _, each in sorted(waiting, key=lambda pair: pair[0])]

    @host_faults
    def remove(self, job_id: str, config: Config | None = None) -> bool:
        """False if there is no such job. One of OpenClaw's stays in its store, and is no longer run here."""
        with self._folder.locked():
            found = self._all(config).get(job_id)
            if found and found.due:
                self._put(replace(found, due=None))
            return bool(found and found.due)

    @host_faults
    def claim(self, config: Config | None = None) -> list[Scheduled]:
        """The jobs that are due, each for this caller alone. Call `finish` for each within 15 minutes.

        After that it is due again, since whoever claimed it has died.
        """
        now = self._now()

        def split() -> tuple[list[Scheduled], list[Scheduled]]:
            stored, jobs = self._load(), self._all(config).values()
            due = [each for each in jobs if each.due and each.due <= now]
            return due, [each for each in jobs if stored.get(each.job.id) != each]

        if not any(split()):
            return []
        with self._folder.locked():
            due, new = split()
            self._put(*new, *(replace(each, due=now + LEASE) for each in due))
        return due

    @host_faults
    def finish(self, claimed: Scheduled, *, failed: bool = False) -> Scheduled:
        """Set a claimed job's next time. If it `failed`, that is in 30 s, then 1, 5, 15 and 60 minutes.

        After the last of those tries, it waits for its next regular time, and at least an hour.
        """
        now, failures = self._now(), claimed.failures + 1 if failed else 0
        due = regular = claimed.job.next_after(now, claimed.anchor)
        if failures > len(BACKOFF):
            due = regular and max(regular, now + BACKOFF[-1])
        elif failed:
            due = now + BACKOFF[failures - 1]
        is_retry = 0 < failures <= len(BACKOFF)
        finished = replace(
            claimed, due=due, failures=failures, anchor=claimed.anchor if is_retry else regular
        )
        with self._folder.locked():
            if (stored := self._load().get(claimed.job.id)) and stored.due:  # Or it was removed meanwhile.
                self._put(finished if is_retry else replace(finished, failures=0))
        return finished

    def _now(self) -> datetime:
        return self._folder.host.now()

    def _all(self, config: Config | None) -> dict[str, Scheduled]:
        expect("config", config, Config | None)
        stored, inherited = self._load(), list[Inherited]()
        if config is not None:
            host = self._config_host.view()
            inherited, problems = self._inherited.get(
                host, (config.state_dir, config.at("cron", "store")), partial(inherited_jobs, config=config)
            )
            self._log.report(problems)
        jobs = {id_: each for id_, each in stored.items() if not id_.startswith("openclaw:")}
        for job, due in inherited:
            due = due or job.at or job.next_after(self._now())
            known = stored.get(job.id)
            jobs[job.id] = known if known and known.job == job else Scheduled(job, due, anchor=due)
        return jobs

    def _load(self) -> dict[str, Scheduled]:
        def load(reader: Reader) -> dict[str, Scheduled]:
            reader.watch(f"{self._folder.path}/{_FILE}")
            found = self._folder.parse(_FILE, lambda data: list(map(_scheduled, data.get("jobs", ()))))
            return {each.job.id: each for each in found}

        return self._stored.get(self._folder.host, None, load)

    def _put(self, *changed: Scheduled) -> None:
        self._save(self._load() | {each.job.id: each for each in changed})

    def _save(self, jobs: dict[str, Scheduled]) -> None:
        """That one of OpenClaw's has ended must be remembered, or it would start anew."""
        kept = (each for id_, each in jobs.items() if each.due or id_.startswith("openclaw:"))
        self._folder.write(_FILE, jobs=list(map(_as_data, kept)))


def _as_data(each: Scheduled) -> dict[str, Any]:
    times = {
        name: moment and moment.isoformat() for name, moment in (("due", each.due), ("anchor", each.anchor))
    }
    return {"job": job_to_data(each.job), "failures": each.failures, **times}


def _scheduled(data: dict[str, Any]) -> Scheduled:
    due, anchor = (data[name] and datetime.fromisoformat(data[name]) for name in ("due", "anchor"))
    return Scheduled(job_from_data(data["job"]), due, int(data["failures"]), anchor)
