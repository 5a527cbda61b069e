"""PostgresHost, on a server that this starts on loopback. It needs PostgreSQL's programs."""

import asyncio
import random
import socket
import sys
import threading
from itertools import count, cycle
from pathlib import Path

import psycopg
import samples
from pydantic_ai.models.test import TestModel
from timing import Row, ms

import openclaw_core as oc
from openclaw_core import gateway as gw

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from postgres_server import PostgresServer

# Each new chat is a copy of one that the gateway made.
MORE_CHATS = """
WITH model AS (SELECT * FROM openclaw_files WHERE tenant = %(tenant)s AND starts_with(path, %(chat)s)),
added AS (
    INSERT INTO openclaw_files (tenant, path, parent, size)
    SELECT tenant, replace(path, %(chat)s, name), replace(parent, %(chat)s, name), size
    FROM model, (SELECT '/state/' || md5(n::text) AS name FROM generate_series(1, %(more)s) AS n) AS names
    RETURNING id, path
)
INSERT INTO openclaw_pieces SELECT added.id, start, data
FROM added JOIN model ON substr(model.path, 40) = substr(added.path, 40)
JOIN openclaw_pieces ON file = model.id
"""


def rows(scratch, peer):
    with PostgresServer() as server:
        host = oc.PostgresHost(server.dsn)
        for skills in (50, 1_000):
            yield from turns(server, samples.workspace(scratch / str(skills), skills), skills)
        host.create("/long", b"x" * 100_000_000)
        long, short = (
            ms(lambda name=name: host.append(name, b"y" * 300), 201) for name in ("/long", "/short")
        )
        yield Row("PostgreSQL, an append to 100 MB", long, "to a short file", short)
        few, many = (messages(server, scratch / "50", chats) for chats in (100, 100_000))
        for name, (ours, theirs) in zip(
            ("a message", "a chat's first message"), zip(many, few, strict=True), strict=True
        ):
            yield Row(f"PostgreSQL, {name} among 100,000 chats", ours, "among 100", theirs)
        host.close()


def turns(server, folder, skills):
    counter = TripCounter(server.port)
    direct = oc.PostgresHost(server.dsn, tenant=str(skills))
    counted = oc.PostgresHost(server.dsn.replace(str(server.port), str(counter.port)), tenant=str(skills))
    oc.copy_folder(folder, "/ws", target_host=direct)
    there, chat, here = (
        oc.Workspace("/ws", host=direct),
        oc.Workspace("/ws", host=counted).chat("main"),
        oc.Workspace(folder),
    )
    ms(lambda: chat.turn("Where is the kettle?"))
    before, _ = counter.trips, chat.turn("And the tea?")
    yield Row(
        f"PostgreSQL, {skills:,} skills, repeat turn: {counter.trips - before} round trip",
        ms(lambda: there.prompt("main"), 101),
        "on disk",
        ms(lambda: here.prompt("main"), 101),
    )
    yield Row(
        f"PostgreSQL, {skills:,} skills, first prompt",
        ms(lambda: oc.Workspace("/ws", host=direct.for_tenant(str(skills))).prompt("main"), 5),
        "on disk",
        ms(lambda: oc.Workspace(folder).prompt("main"), 5),
    )
    direct.close(), counted.close()


def messages(server, folder, chats):
    host, rng, ids = oc.PostgresHost(server.dsn, tenant=f"{chats} chats"), random.Random(0), count()
    oc.copy_folder(folder, "/ws", target_host=host)
    config = {"channels": {"chat": {"dmPolicy": "open", "allowFrom": ["*"]}}}
    gateway = gw.Gateway(oc.Workspace("/ws", config, host), "/state", TestModel(call_tools=[]))
    with asyncio.Runner() as loop, psycopg.connect(server.dsn, autocommit=True) as connection:

        def say(peer):
            loop.run(gateway.handle(gw.Message("chat", peer, samples.sentence(rng), id=next(ids))))

        say(0)
        (chat,) = (name for name, kind in host.entries("/state").items() if kind == "folder")
        connection.execute("SET synchronous_commit = off")
        connection.execute(MORE_CHATS, {"tenant": host.tenant, "chat": f"/state/{chat}", "more": chats - 100})
        connection.execute("VACUUM ANALYZE")
        strangers, known = count(1), cycle(range(100))
        first = ms(lambda: say(next(strangers)), 99)
        later = ms(lambda: say(next(known)), 201)
    host.close()
    return later, first


class TripCounter:
    """Stands before the server, and counts each time that the client speaks after it has been answered."""

    def __init__(self, port):
        self.trips, self._is_answered = 0, True
        listener = socket.create_server(("127.0.0.1", 0))
        self.port = listener.getsockname()[1]

        def accept():
            while True:
                client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for ends in ((client, server, True), (server, client, False)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

        threading.Thread(target=accept, daemon=True).start()

    def _relay(self, source, target, is_client):
        while data := source.recv(65_536):
            self.trips += is_client and self._is_answered
            self._is_answered = not is_client
            target.sendall(data)
