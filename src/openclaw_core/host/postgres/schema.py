"""The tables. This is stored format 1."""

from psycopg import Connection

from ...errors import StoreError

VERSION = 1

_TABLES = """
CREATE TABLE openclaw_schema (version integer NOT NULL);
CREATE TABLE openclaw_files (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL,
    parent text COLLATE "C",
    size bigint,
    version uuid NOT NULL DEFAULT gen_random_uuid(),
    changed xid8 NOT NULL DEFAULT pg_current_xact_id(),
    pruned xid8,
    UNIQUE (tenant, path)
);
CREATE INDEX ON openclaw_files (parent, tenant);
CREATE INDEX ON openclaw_files (changed);
CREATE TABLE openclaw_pieces (
    file bigint REFERENCES openclaw_files ON DELETE CASCADE,
    start bigint,
    data bytea NOT NULL,
    PRIMARY KEY (file, start)
);
CREATE UNLOGGED TABLE openclaw_locks (
    tenant text,
    path text,
    holder bigint NOT NULL,
    PRIMARY KEY (tenant, path)
);
"""
_EXISTS = (
    "SELECT FROM pg_tables WHERE tablename = 'openclaw_schema' AND schemaname = ANY(current_schemas(false))"
)


def ensure_tables(connection: Connection) -> None:
    """Raises StoreError if they are of another release."""
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('openclaw_schema'), 0)")
        if not connection.execute(_EXISTS).rowcount:
            connection.execute(_TABLES)
            connection.execute("INSERT INTO openclaw_schema VALUES (%s)", [VERSION])
        if connection.execute("SELECT version FROM openclaw_schema").fetchall() != [(VERSION,)]:
            raise StoreError(
                "the database is in a format that this release does not know; upgrade openclaw-core"
            )
