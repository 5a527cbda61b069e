import json
import os
from contextlib import suppress

import pytest
from postgres_server import PASSWORD
from support import SAMPLE, posix_only, write

import openclaw_core as oc
from openclaw_core.cli import main

FILES = {"SOUL.md": "Calm.", ".gitignore": "*.key", "memory/a.md": b"\xff\xfe-\0", "run.sh": "#!/bin/sh"}


def tree(top):
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in top.rglob("*") if path.is_file()}


def test_moving_in_keeping_a_git_backup_and_moving_out(root, database, postgres, capsys):
    host = database()
    there = f"{postgres.dsn}#{host.tenant}/ws"
    write(root, FILES | {".git/HEAD": "ref", "old.md": "Gone soon."})
    assert main(["copy", str(root), there]) == main(["copy", str(root), there]) == 0
    assert ".git" not in host.entries("/ws")
    assert main(["memory", "append", "- Noted.", there, "--long-term"]) == 0
    host.remove("/ws/old.md")
    host.replace("/ws/SOUL.md", b"Bold.")
    before = tree(root)
    assert (main(["copy", there, str(root)]), main(["copy", there, str(root), "--mirror", "--dry-run"])) == (
        1,
        0,
    )
    assert tree(root) == before
    assert main(["copy", there, str(root), "--mirror"]) == 0
    del before["old.md"]
    assert tree(root) == before | {"SOUL.md": b"Bold.", "MEMORY.md": b"- Noted.\n"}
    said = capsys.readouterr()
    assert (
        "0 written, 0 removed, 5 unchanged" in said.out,
        "would remove old.md" in said.out,
        "5 of 5 files" in said.err,
    ) == (True,) * 3
    assert PASSWORD not in said.out + said.err


def test_to_and_from_s3(root, s3, monkeypatch, capsys):
    for name, key in (
        ("ENDPOINT_URL", "endpoint_url"),
        ("ACCESS_KEY_ID", "key"),
        ("SECRET_ACCESS_KEY", "secret"),
    ):
        monkeypatch.setenv(f"AWS_{name}", s3[key])
    assert main(["copy", str(SAMPLE), "s3://bucket/copied"]) == 0
    capsys.readouterr()
    assert main(["copy", "s3://bucket/copied", str(root), "--json"]) == 0
    assert (tree(root), set(json.loads(capsys.readouterr().out)["written"])) == (
        tree(SAMPLE),
        set(tree(SAMPLE)),
    )


@posix_only
def test_links_are_neither_copied_nor_written_through_and_new_files_are_private(root, tmp_path):
    write(root, FILES | {"MEMORY.md": "hush"})
    (root / "AGENTS.md").symlink_to("MEMORY.md")
    assert oc.copy_folder(root, tmp_path / "out").skipped == ("AGENTS.md",)
    assert [os.stat(tmp_path / "out" / name).st_mode & 0o777 for name in ("MEMORY.md", "run.sh")] == [
        0o600,
        0o700,
    ]
    (write(tmp_path / "other", {"SOUL.md": ""}) / "memory").symlink_to(tmp_path / "out")
    with pytest.raises(oc.UsageError, match="memory is of another kind"):
        oc.copy_folder(root, tmp_path / "other", mirror=True)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("none", "ws", "no files"),
        ("ws", "ws/in", "lies in"),
        ("ws", ".", "lies in"),
        ("ws", "home", "shares no file"),
    ],
)
def test_a_mirror_that_cannot_be_meant_changes_nothing(root, tmp_path, source, target, cause):
    before = tree(write(root, FILES | {"../home/thesis.txt": "Years of work."}).parent)
    with pytest.raises(oc.UsageError, match=cause):
        oc.copy_folder(tmp_path / source, tmp_path / target, mirror=True)
    assert tree(tmp_path) == before


def test_one_database_under_two_names_is_known_for_one(database, postgres, capsys):
    host = database()
    for name in ("/p/README.md", "/p/ws/README.md"):
        host.create(name, b"")
    source, target = f"{postgres.dsn}#{host.tenant}/p/ws", f"{postgres.dsn}?connect_timeout=9#{host.tenant}/p"
    assert (main(["copy", source, target, "--mirror"]), "lies in" in capsys.readouterr().err) == (1, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["memory", "URL"],
        ["doctor", "URL", "URL"],
        ["prompt", ".", "--config", "URL"],
        ["copy", ".", "password=hush"],
    ],
)
def test_a_mistyped_command_shows_no_password(arguments, capsys):
    with suppress(SystemExit):
        main([each.replace("URL", "postgresql://agent:hush@127.0.0.1/db#/ws") for each in arguments])
    error = capsys.readouterr().err
    assert (error.startswith("openclaw-core"), "hush" in error) == (True, False)
