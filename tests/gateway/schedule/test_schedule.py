import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NOW, posix_only, virtual_host, write

import openclaw_core as oc
from openclaw_core import gateway as gw


@pytest.fixture
def now():
    return [NOW]


@pytest.fixture
def schedule(tmp_path, now):
    return lambda: gw.Schedule(tmp_path / "ours", oc.LocalHost({}, clock=lambda: now[0]))


def test_a_due_job_is_claimed_once_and_again_only_if_its_claimer_died(schedule, now):
    added = [schedule().add(gw.Job(message=f"Job {n}", every=3_600)).job.id for n in range(20)]
    now[0] += timedelta(hours=5, minutes=10)
    with ThreadPoolExecutor(8) as pool:
        claims = [each for found in pool.map(lambda _: schedule().claim(), range(8)) for each in found]
    assert sorted(each.job.id for each in claims) == sorted(added)
    assert {schedule().finish(each).due for each in claims[1:]} == {NOW + timedelta(hours=6)}
    now[0] += timedelta(minutes=15)
    assert [each.job for each in schedule().claim()] == [claims[0].job]


def test_a_job_that_is_removed_while_it_runs_stays_removed(schedule, now):
    added = schedule().add(gw.Job(message="Go.", every=60))
    now[0] += timedelta(1)
    (claimed,) = schedule().claim()
    assert schedule().remove(added.job.id)
    schedule().finish(claimed)
    assert schedule().jobs() == []


@pytest.mark.parametrize(
    "fields",
    [{}, {"every": 0}, {"every": 5, "cron": "* * * * *"}, {"cron": "0 0 30 2 *"},
     {"cron": "* * * * *", "zone": "Mars"},
     {"at": NOW.replace(tzinfo=None)}, {"every": "5m"}],
)  # fmt: skip
def test_a_job_that_cannot_be_right_is_refused(fields):
    with pytest.raises(oc.UsageError):
        gw.Job(message="Go.", **fields)


@posix_only
@pytest.mark.parametrize("zone", ["Europe/Berlin", None])
def test_an_expression_keeps_its_hour_when_the_clocks_change(zone, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "Europe/Berlin")
        time.tzset()
        saturday = datetime(2026, 3, 28, 12, tzinfo=UTC).astimezone()
        due = gw.Job(message="Go.", cron="0 9 * * *", zone=zone).next_after(saturday)
    time.tzset()
    assert due == datetime(2026, 3, 29, 7, tzinfo=UTC)


def openclaw_job(name, schedule, **more):
    return {
        "id": name,
        "name": name,
        "schedule": schedule,
        "payload": {"kind": "systemEvent", "text": "Go."},
    } | more


def test_openclaws_jobs_are_read_from_its_file_and_its_database(schedule, tmp_path, now, caplog):
    at = {"kind": "at", "at": "2026-03-23T13:00:00"}
    in_file = [
        openclaw_job("once", at),
        openclaw_job("ran", at, state={"lastRunStatus": "ok"}),
        openclaw_job("off", at, enabled=False),
        openclaw_job("script", at, payload={"kind": "command", "argv": ["true"]}),
    ]
    write(tmp_path, {"openclaw.json": "{}", "cron/jobs.json": json.dumps({"jobs": in_file}), "state/x": ""})
    with closing(sqlite3.connect(tmp_path / "state/openclaw.sqlite")) as database, database:
        database.execute(
            "CREATE TABLE cron_jobs (job_id, job_json, state_json, payload_kind, sort_order, updated_at)"
        )
        hourly = json.dumps(openclaw_job("hourly", {"kind": "every", "everyMs": 3_600_000}))
        state = json.dumps({"nextRunAtMs": (NOW.timestamp() + 60) * 1_000})
        database.execute(
            "INSERT INTO cron_jobs VALUES ('hourly', ?, ?, 'systemEvent', 0, 0)", (hourly, state)
        )
    config = oc.load_config(tmp_path / "openclaw.json")
    assert [each.job.name for each in schedule().jobs(config)] == ["hourly", "once"]
    assert "'script' is not run: its payload is no message" in caplog.text
    now[0] += timedelta(hours=1)
    for claimed in schedule().claim(config):
        schedule().finish(claimed)
    assert [(each.job.name, each.due.minute) for each in schedule().jobs(config)] == [("hourly", 1)]
    assert (schedule().remove("openclaw:hourly", config), schedule().jobs(config)) == (True, [])


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["at", "every", "cron", "", "* * * * *", "0001-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["kind", "at", "everyMs", "expr", "tz", "nextRunAtMs", "to"]), inner
        )
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["id", "name", "schedule", "state", "delivery", "agentId"]), JSON))
def test_whatever_a_job_of_openclaws_holds_it_stops_no_other(fields):
    jobs = [openclaw_job(name, {"kind": "every", "everyMs": 60_000}) for name in "ab"]
    host = virtual_host(
        {"/s/openclaw.json": "{}", "/s/cron/jobs.json": json.dumps({"jobs": [jobs[0] | fields, jobs[1]]})}
    )
    config, schedule = oc.load_config("/s/openclaw.json", host), gw.Schedule("/ours", host)
    for claimed in schedule.claim(config):
        schedule.finish(claimed)
    assert "b" in [each.job.name for each in schedule.jobs(config)]
