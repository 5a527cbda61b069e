"""Files in PostgreSQL, for gateways on many machines."""

from ...errors import needs_extra

with needs_extra("postgres"):
    import psycopg  # noqa: F401
    import psycopg_pool  # noqa: F401
