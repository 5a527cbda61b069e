"""Three gateways on one PostgreSQL, while one is killed and the server crashes."""

import json
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count

from gateway_support import CONFIG

from openclaw_core import gateway as gw

CHATS, MESSAGES, JOBS = 500, 3, 30

REPLICA = """
import asyncio, contextlib, json, sys
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
import openclaw_core as oc
from openclaw_core import gateway as gw

async def echo(messages, info):
    asked = [part.content for each in messages for part in each.parts if part.part_kind == "user-prompt"]
    return ModelResponse([TextPart("".join(text[-1] for text in asked))])

async def serve(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(oc.HostError):
        reply = await gateway.handle(gw.Message(**json.loads(await reader.readline())))
        writer.write(json.dumps(reply.text).encode())

async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    while True:
        with contextlib.suppress(oc.HostError):
            for each in await asyncio.to_thread(gateway.schedule.claim):
                print(each.job.id, flush=True)
        await asyncio.sleep(0.05)

workspace = oc.Workspace("/ws", host=oc.PostgresHost(sys.argv[1], tenant=sys.argv[2]))
gateway = gw.Gateway(workspace, "/state", FunctionModel(echo))
asyncio.run(main())
"""


def test_nothing_acknowledged_is_lost_or_reordered_and_no_job_is_claimed_twice(database, postgres):
    host = database()
    config = CONFIG | {"channels": {"chat": {"dmPolicy": "open", "allowFrom": ["*"]}}}
    host.create("/openclaw.json", json.dumps(config).encode())
    host.create("/ws/SOUL.md", b"Calm.")
    command = [sys.executable, "-c", REPLICA, postgres.dsn, host.tenant]
    replicas = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    ports, replies, failures = [int(each.stdout.readline()) for each in replicas], [], []
    schedule, deadline = gw.Schedule("/state", host), time.monotonic() + 300

    def talk(peer):
        """As a channel does: a message is delivered, to any replica, until one acknowledges it."""
        attempts = count(peer)
        for number in range(MESSAGES):
            message = {"channel": "chat", "peer": peer, "text": f"n{number}", "id": number}
            while (reply := deliver(ports[next(attempts) % 3], message)) is None:
                assert time.monotonic() < deadline
                failures.append(time.sleep(0.05))
            replies.append((number, reply))

    def add_jobs():
        soon = datetime.now(UTC) + timedelta(seconds=3)
        return [schedule.add(gw.Job(message="Tea.", at=soon)).job.id for _ in range(JOBS // 2)]

    def wait_until(is_so):
        while not is_so():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def all_are_claimed():
        return all(each.due > datetime.now(UTC) + timedelta(minutes=5) for each in schedule.jobs())

    try:
        with ThreadPoolExecutor(24) as threads:
            talks, jobs = threads.map(talk, range(CHATS)), add_jobs()
            wait_until(lambda: len(replies) > CHATS and all_are_claimed())
            replicas[0].kill()
            wait_until(lambda: len(replies) > 2 * CHATS)
            postgres.crash()
            postgres.start()
            host.close()
            jobs += add_jobs()
            list(talks)
        wait_until(all_are_claimed)
        time.sleep(0.5)
    finally:
        for each in replicas:
            each.kill()
    claims = Counter(id_ for each in replicas for id_ in each.communicate()[0].split())
    assert (claims, bool(failures)) == (Counter(jobs), True)
    # An empty reply is to a message that was answered just as its replica or the server died.
    assert all(reply in ("012"[: number + 1], "") for number, reply in replies)
    transcripts = gw.Transcripts("/state", host)
    sessions = transcripts.sessions()
    assert len(sessions) == CHATS
    for session in sessions:
        (transcript,) = transcripts.all(session)
        said = [each["content"][-1] for each in transcript.history().messages]
        assert [each if isinstance(each, str) else each["text"] for each in said] == [
            "0",
            "0",
            "1",
            "01",
            "2",
            "012",
        ]


def deliver(port, message):
    """The reply, or None if there was no acknowledgement."""
    try:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(json.dumps(message).encode() + b"\n")
            return json.loads(connection.recv(1_000))
    except OSError, ValueError:
        return None
