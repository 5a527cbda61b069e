"""What is particular to PostgreSQL, on a real server."""

import errno
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st
from postgres_server import PASSWORD
from support import GROUP, skill

import openclaw_core as oc

NAMES = ["/a", "/a/b", "/a/b/c", "/a0", "/a.b", "/a%/_", "/é:", "/é:/a"]
NAME = st.sampled_from(NAMES)
DATA = st.builds(bytes.__mul__, st.binary(max_size=3), st.sampled_from([1, 700, 100_000]))
STEP = st.one_of(
    st.tuples(st.sampled_from(["create", "replace", "append", "append"]), NAME, DATA),
    st.tuples(st.just("remove"), NAME),
    st.tuples(st.just("tail"), NAME, st.sampled_from([0, 1, 2_000, 262_145, sys.maxsize])),
)


def outcome(host, method, *arguments):
    try:
        return getattr(host, method)(*arguments)
    except OSError as error:
        return errno.EINVAL if error.errno == errno.EISDIR else error.errno


def sql(postgres, query, *arguments):
    with psycopg.connect(postgres.dsn, autocommit=True) as connection:
        cursor = connection.execute(query, arguments or None)
        return cursor.fetchall() if cursor.description else None


def test_it_and_another_replicas_view_answer_as_files_in_memory_do(database):
    writers, readers, tenants = database(), database(), iter(range(10**6))

    @given(st.lists(STEP, max_size=12))
    def check(steps):
        tenant = f"{writers.tenant}-{next(tenants)}"
        model, writer, reader = oc.VirtualHost({}), writers.for_tenant(tenant), readers.for_tenant(tenant)
        for step in steps:
            assert outcome(writer, *step) == outcome(model, *step)
            view = reader.view()
            assert view.stamps(NAMES) == writer.stamps(NAMES)
            assert view.entries("/") == model.entries("/")
            for name in NAMES:
                for question in (("entries", name), ("read", name, 200_000)):
                    assert outcome(view, *question) == outcome(model, *question)

    check()


def test_a_change_that_commits_late_is_still_seen(database, postgres):
    host, other = database(), database()
    host.create("/a", b"")
    with psycopg.connect(postgres.dsn) as slow:
        slow.execute(
            "UPDATE openclaw_files SET version = DEFAULT, changed = DEFAULT WHERE tenant = %s", [host.tenant]
        )
        other.for_tenant("elsewhere").replace("/b", b"")
        before = host.view().stamps(["/a"])
    assert before != host.view().stamps(["/a"]) == host.stamps(["/a"])


def test_tenants_cannot_reach_each_other(database):
    one = database()
    two = one.for_tenant(f"{one.tenant}/x")
    one.create("/x/MEMORY.md", b"hush")
    two.create("/own", b"")
    for name in (
        "/x/MEMORY.md",
        "/MEMORY.md",
        f"../{one.tenant}/x/MEMORY.md",
        "/\0",
        "/%",
        "/" + "x" * 9_000,
    ):
        assert two.stamps([name]) == two.view().stamps([name]) == [None]
        assert isinstance(outcome(two, "read", name, 9), int)
    with one.lock("/lock"), two.lock("/lock"):
        assert two.view().entries("/") == {"own": "file"}


def test_replicas_that_start_together_make_the_tables_once_and_a_later_format_is_refused(postgres):
    sql(postgres, "CREATE SCHEMA new")
    hosts = [oc.PostgresHost(f"{postgres.dsn}?options=-csearch_path%3Dnew") for _ in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda host: (host.append("/a/b/log", b"x"), host.close()), hosts))
    assert (hosts[0].read("/a/b/log", 99), sql(postgres, "TABLE new.openclaw_schema")) == (b"x" * 8, [(1,)])
    hosts[0].close()
    sql(postgres, "UPDATE new.openclaw_schema SET version = 2")
    with pytest.raises(oc.StoreError, match="upgrade"):
        hosts[0].entries("/")


def test_a_lock_holds_against_threads_and_replicas_and_many_take_one_connection(database):
    hosts = [database(connections=2) for _ in range(2)]
    hosts[0].create("/n", b"0")

    def add_one(number):
        with (host := hosts[number % 2]).lock("/lock"):
            host.replace("/n", b"%d" % (int(host.read("/n", 9)) + 1))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add_one, range(100)))
    with ExitStack() as held:
        for number in range(300):
            held.enter_context(hosts[0].lock(f"/{number}"))
        assert hosts[0].read("/n", 9) == b"100"


HOLDER = """
import sys, time, openclaw_core as oc
with oc.PostgresHost(sys.argv[1], tenant=sys.argv[2]).lock("/lock"):
    print(flush=True)
    time.sleep(60)
"""


def test_a_lock_dies_with_its_process(database, postgres):
    host, has_it = database(), threading.Event()

    def take():
        with host.lock("/lock"):
            has_it.set()

    command = [sys.executable, "-c", HOLDER, postgres.dsn, host.tenant]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        threading.Thread(target=take).start()
        assert not has_it.wait(0.3)
        holder.kill()
    assert has_it.wait(10)


@pytest.mark.parametrize("is_taken_over", [False, True])
def test_a_holder_that_lost_its_lock_cannot_write(database, postgres, is_taken_over):
    host, other = database(), database()
    with host.lock("/lock"), ExitStack() as others:
        host.create("/a", b"mine")
        anchor = """SELECT pg_terminate_backend(pid, 9000) FROM pg_locks, openclaw_locks
            WHERE tenant = %s AND locktype = 'advisory' AND classid::bigint << 32 | objid::bigint = holder"""
        assert sql(postgres, anchor, host.tenant) == [(True,)]
        if is_taken_over:
            others.enter_context(other.lock("/lock"))
        for _ in range(2):
            with pytest.raises(oc.HostError, match="was lost"):
                host.view().append("/a", b" still")
    with host.lock("/lock"):
        host.append("/a", b" again")
    assert other.read("/a", 99) == b"mine again"


def test_after_a_restart_one_call_fails_and_the_next_works(database, postgres, caplog):
    host = database()
    host.create("/ws/SOUL.md", b"Calm.")
    workspace = oc.Workspace("/ws", host=host)
    with ThreadPoolExecutor(4) as threads:  # So that the pool has several connections to lose.
        list(threads.map(lambda _: workspace.memory("main").append("- Kept."), range(8)))
    for is_asked_meanwhile in (True, False):
        postgres.crash()
        with ExitStack() as later:
            later.callback(postgres.start) if is_asked_meanwhile else postgres.start()
            for _ in range(2 if is_asked_meanwhile else 1):
                with pytest.raises(oc.HostError) as caught:
                    workspace.prompt("main")
        workspace.memory("main").append("- Kept.")
        assert PASSWORD not in f"{''.join(traceback.format_exception(caught.value))} {caplog.text} {host!r}"
    assert workspace.prompt("main").text.count("Kept.") == 10


@pytest.mark.parametrize(
    "dsn",
    [
        "postgresql://agent:hush@127.0.0.1:{port}/postgres",
        "postgresql://agent:a@hush@127.0.0.1:{port}/postgres",
        "postgresql://agent:hush/hush@127.0.0.1:{port}/postgres",
        "postgresql://agent:12/hush@127.0.0.1:{port}/postgres",
        "postgresql://agent:hush%zz@127.0.0.1:{port}/postgres",
        "host=127.0.0.1 port={port} password=a hush",
    ],
)
def test_no_error_shows_a_password_however_it_is_mistyped(postgres, dsn):
    with pytest.raises((oc.HostError, oc.UsageError)) as caught:
        oc.PostgresHost(dsn.format(port=postgres.port)).entries("/")
    assert "hush" not in "".join(traceback.format_exception(caught.value))


def test_memory_is_kept_and_changed_there(database):
    host = database()
    oc.init_workspace("/ws", host)
    ours, theirs = (oc.Workspace("/ws", host=each).memory("main") for each in (host, database()))
    ours.append("- The kettle is blue.", long_term=True)
    theirs.replace("blue", "red")
    assert "red" in ours.search("kettle")[0].text
    ours.undo()
    assert (len(theirs.forget("kettle")), ours.search("kettle")) == (1, [])


def test_a_repeat_turn_is_one_statement_and_a_first_one_a_few(database, monkeypatch):
    host, statements, execute = database(), [], psycopg.Connection.execute
    for number in range(200):
        host.create(f"/ws/skills/s{number}/SKILL.md", skill(f"s{number}").encode())
        host.create(f"/ws/memory/note-{number}.md", b"- The kettle is blue.")
    host.create("/openclaw.json", b"{}")
    monkeypatch.setattr(
        psycopg.Connection,
        "execute",
        lambda *given, **more: (statements.append(1), execute(*given, **more))[1],
    )
    workspace = oc.Workspace("/ws", host=host)
    chat = workspace.chat("main")
    assert "blue" in chat.turn("Where is the kettle?").text
    assert len(statements) < 40
    for turn in (lambda: workspace.prompt(GROUP), lambda: chat.turn("And the kettle?")):
        turn()
        statements.clear()
        turn()
        assert len(statements) == 1


def test_a_dump_of_format_1_from_another_server_opens_and_goes_on(postgres):
    sql(postgres, (Path(__file__).parent / "postgres_format_1.sql").read_text())
    host = oc.PostgresHost(f"{postgres.dsn}?options=-csearch_path%3Ddumped")
    workspace = oc.Workspace("/ws", host=host)
    assert "The kettle is blue." in workspace.prompt("main").text
    workspace.memory("main").append("- The cup is red.", long_term=True)
    assert "blue.\n- The cup is red." in workspace.prompt("main").text
    host.close()


def test_appends_moves_and_removals_do_not_deadlock(database):
    def churn(steps):
        host = database()
        for _ in range(150):
            for step in steps:
                outcome(host, *step)
        return True

    work = [[("append", "/r/a", b"x")]] * 2 + [[("move", "/r/a", "/r/b"), ("remove", "/r/b")]] * 2
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(churn, work))


def test_a_statement_that_is_cancelled_costs_no_lock(database, postgres):
    host = database()
    host.create("/a", b"")
    waiting = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with host.lock("/lock"), psycopg.connect(postgres.dsn) as other, ThreadPoolExecutor(1) as threads:
        other.execute("SELECT FROM openclaw_files WHERE tenant = %s FOR UPDATE", [host.tenant])
        blocked = threads.submit(host.append, "/a", b"x")
        while not blocked.done():
            sql(postgres, waiting)
        other.rollback()
        host.append("/a", b"y")
    assert (type(blocked.exception()), host.read("/a", 9)) == (oc.HostError, b"y")
