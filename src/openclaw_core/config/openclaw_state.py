"""What OpenClaw 2026.9.6 keeps in its database. Each function raises OSError if that cannot be read."""

from typing import Any

from ..config.model import Config
from ..diagnostics import Diagnostic, diagnose
from ..files.reader import Reader
from ..text import paths

_DATABASE = "state/openclaw.sqlite"


def stored_approvals(reader: Reader, config: Config) -> str | None:
    """The JSON that `openclaw approvals` wrote."""
    rows = _select(reader, config, "SELECT raw_json FROM exec_approvals_config WHERE config_key = 'current'")
    return str(rows[0][0]) if rows else None


def paired_senders(reader: Reader, config: Config) -> list[tuple[str, str, str]]:
    """The channel, account and id of each sender whom OpenClaw has paired."""
    rows = _select(reader, config, "SELECT channel_key, account_id, entry FROM channel_pairing_allow_entries")
    return [(str(channel), str(account), str(entry)) for channel, account, entry in rows]


def is_set_up(reader: Reader, config: Config, workspace: str) -> bool:
    sql = "SELECT workspace_path FROM workspace_setup_state WHERE setup_completed_at IS NOT NULL"
    folders = [reader.resolve(str(folder)) for (folder,) in _select(reader, config, sql)]
    return reader.resolve(workspace) in folders


def heartbeat_list(reader: Reader, config: Config, agent: str) -> str | None:
    """The checklist into which OpenClaw's doctor moves HEARTBEAT.md."""
    sql = """SELECT content FROM cron_jobs JOIN cron_job_scratch USING (store_key, job_id)
        WHERE declaration_key = ? AND payload_kind = 'heartbeat' AND content IS NOT NULL
        ORDER BY updated_at_ms DESC"""
    rows = _select(reader, config, sql, f"heartbeat:{agent}")
    return str(rows[0][0]) if rows else None


def stored_jobs(reader: Reader, config: Config) -> list[tuple[str, str]]:
    """Each cron job and its state, as JSON."""
    sql = """SELECT job_json, state_json FROM cron_jobs WHERE payload_kind != 'heartbeat'
        ORDER BY sort_order, updated_at, job_id"""
    return [(str(job), str(state or "{}")) for job, state in _select(reader, config, sql)]


def state_unreadable(error: OSError, consequence: str) -> Diagnostic:
    message = f"{(error.strerror or 'it cannot be read').rstrip('.')}, so {consequence}"
    return diagnose("state-unreadable", error.filename, message, "run `openclaw doctor`")


def _select(reader: Reader, config: Config, sql: str, *parameters: str) -> list[Any]:
    if config.state_dir is None:
        return []
    path = paths.join(config.state_dir, _DATABASE)
    if reader.watch(path) is None:
        return []
    from ..host.database import query

    reader.watch(f"{path}-wal")
    try:
        return query(reader.host, path, sql, parameters)
    except OSError as error:
        reader.note_failure(path, error)
        raise
