import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import GROUP, TODAY, local, posix_only, skill, virtual

import openclaw_core as oc
from openclaw_core.files.audience import chat_folder

FILES = {
    "SOUL.md": "Calm. token: a1b2c3d4e5f6",
    "docs/shop.md": "Open at nine.",
    "skills/tides/SKILL.md": skill("tides"),
    "skills/tides/table.csv": "high,low",
    **dict.fromkeys(["USER.md", "MEMORY.md", TODAY, "plans/sale.md", "HEARTBEAT.md"], "hush"),
    **dict.fromkeys(
        [".env", "a.pem", ".git/config", "secrets/a.md", "memory/.undo.json", "chat-memory/x/a.md"], "key"
    ),
}
LAYOUT = oc.Layout().add("docs/*.md")
SHARED = {"SOUL.md", "docs/shop.md", "skills/tides/SKILL.md", "skills/tides/table.csv"}
OWNERS = SHARED | {"USER.md", "plans/sale.md", "HEARTBEAT.md"}


@pytest.mark.parametrize(
    ("session", "readable"),
    [("main", OWNERS | {"MEMORY.md", TODAY}), ("cron", OWNERS), (GROUP, SHARED), ("direct", SHARED)],
)
def test_one_rule_answers_for_reading_copying_and_writing(session, readable):
    files = virtual(FILES, layout=LAYOUT).files(session)
    assert set(filter(files.may_read, FILES)) == set(files.copy()) == readable
    assert set(filter(files.may_write, FILES)) == (readable if "USER.md" in readable else set())


PARTS = [
    "..",
    ".",
    "",
    "ws",
    "user.md",
    "MEMORY.md",
    "memory",
    "plans",
    "sale.md",
    "skills",
    "tides",
    "docs",
    ".env",
]


@given(
    st.lists(st.sampled_from(PARTS), max_size=5), st.sampled_from("/\\"), st.sampled_from(["linux", "win32"])
)
def test_no_spelling_of_a_path_gives_another_chat_what_is_the_owners(parts, separator, platform):
    tools = {
        tool.name: tool for tool in virtual(FILES, layout=LAYOUT, platform=platform).tools(GROUP, files=True)
    }
    path = separator.join(parts)
    assert "hush" not in tools["read"](path)
    assert not {"USER.md", "MEMORY.md", "plans/", "sale.md"} & set(
        json.loads(tools["ls"](path)).get("names", ())
    )
    assert "error" in tools["write"](path, "x")


def test_a_chat_writes_markdown_in_its_own_folder_within_its_quota():
    workspace = virtual(FILES)
    files, own = workspace.files(GROUP), workspace.memory(GROUP).append("- A note.").rpartition("/")[0]
    files.edit(files.write(f"{own}/list.md", "- eggs\n"), "eggs", "milk")
    assert (files.ls(own), files.ls("chat-memory")) == (["2026-03-23.md", "list.md"], [f"{own[12:]}/"])
    assert workspace.memory(GROUP).search("milk")[0].path == f"{own}/list.md"
    assert files.read("SOUL.md").text == "Calm. token: [secret]"
    with pytest.raises(oc.AccessDenied, match=f"only to {own}"):
        files.write(f"{own}/run.sh", "x")
    with pytest.raises(oc.UsageError, match="quota"):
        files.write(f"{own}/big.md", "x" * 2_000_000)


def test_an_edit_keeps_the_encoding_and_what_overwrites_memory_can_be_undone(root):
    workspace = local(
        root, {"USER.md": "﻿a\r\nb\r\nc".encode("utf-16-le"), "MEMORY.md": "- Old.\n", "x.png": b"\0"}
    )
    files = workspace.files("main")
    files.edit("user.md", "b\n", "é\nf\n")
    assert (root / "USER.md").read_bytes() == "﻿a\r\né\r\nf\r\nc".encode("utf-16-le")
    files.write("MEMORY.md", "- New.\n")
    assert workspace.memory("main").undo().old == "- Old."
    for attempt, cause in (
        (lambda: files.edit("USER.md", "\n", ""), "3 times"),
        (lambda: files.read("none.md"), "there is no none.md"),
        (lambda: files.read("x.png"), "not a text file"),
        (lambda: files.write("memory", "x"), "regular file"),
        (lambda: files.ls("USER.md"), "directory"),
    ):
        with pytest.raises(oc.UsageError, match=cause):
            attempt()


@posix_only
def test_a_link_opens_nothing_that_its_target_would_not(root):
    workspace = local(root, FILES | {"../outside/a.md": "hush"})
    for name, target in {
        "skills/tides/a.md": "../../plans/sale.md",
        "out": "../outside",
        "b.md": ".env",
    }.items():
        (root / name).symlink_to(target)
    assert not workspace.files(GROUP).may_read("skills/tides/a.md")
    owner = workspace.files("main")
    assert not any(
        rule(name) for rule in (owner.may_read, owner.may_write) for name in ("out/a.md", "out/new", "b.md")
    )
    assert b"key" not in owner.copy().values()


def test_a_skill_outside_the_workspace_is_read_at_the_path_that_the_prompt_gives():
    workspace = virtual(
        {"/lib/a/SKILL.md": skill("a"), "/lib/b.md": "hush"}, {"skills": {"load": {"extraDirs": ["/lib"]}}}
    )
    files = workspace.files(GROUP)
    assert ("Body of a." in files.read("/lib/a/SKILL.md").text, files.may_read("/lib/b.md")) == (True, False)
    assert not workspace.files("main").may_write("/lib/a/SKILL.md")


@pytest.mark.parametrize("name", ["Plans.md", ".archive/plans.md", "secrets.key", "a\\b"])
def test_a_file_moved_to_a_name_that_is_refused_is_not_lost(root, name):
    refused = local(root, {"plans.md": "kept"}).files("main").apply({"plans.md": b"kept"}, {name: b"kept"})
    assert (set(refused), (root / "plans.md").read_text()) == ({name, "plans.md"}, "kept")


@pytest.mark.parametrize("backup", [".plans.bak", "z.key"])
def test_a_file_whose_backup_is_refused_is_not_overwritten(root, backup):
    files = local(root, {"plans.md": "old"}).files("main")
    refused = files.apply({"plans.md": b"old"}, {"plans.md": b"new", backup: b"old"})
    assert (set(refused), (root / "plans.md").read_text()) == ({backup, "plans.md"}, "old")


@posix_only
def test_a_renamed_file_keeps_its_permissions_unless_it_was_changed_meanwhile(root):
    files = local(root, {"a": "one", "b": "two"}).files("main")
    (root / "a").chmod(0o700)
    before = files.copy()
    (root / "b").write_text("2")
    assert list(files.apply(before, {"in/a": b"one", "in/b": b"two"})) == ["b"]
    assert files.copy() == {"b": b"2", "in/a": b"one", "in/b": b"two"}
    assert (root / "in/a").stat().st_mode & 0o777 == 0o700


@posix_only
def test_a_folder_is_copied_under_its_own_name_and_nothing_is_deleted_through_a_link(root):
    files = local(root, {"real/a": "kept"}).files("main")
    for name in ("alias", "version"):
        (root / name).symlink_to("real")
    assert list(files.copy()) == ["real/a"]
    assert list(files.apply({"alias/a": b"kept"}, {"b": b"kept"})) == ["alias/a"]
    assert (root / "real/a").exists()


@posix_only
def test_a_file_is_neither_deleted_nor_overwritten_for_what_was_done_to_a_link(root):
    files = local(root, {"real": "kept"}).files("main")
    (root / "link").symlink_to("real")
    before = files.copy()
    assert list(files.apply(before, {"link": b"kept"})) == ["real"]
    assert list(files.apply(before, before | {"link": b"new"})) == ["link"]
    assert files.copy() == before
    assert (files.apply(before, {}), files.ls(), (root / "link").is_symlink()) == ({}, [], False)


@pytest.mark.parametrize("other", ["a.key", "z.key"])
def test_half_of_a_swap_is_not_kept(other):
    files = virtual({"mine": "1"}).files("main")
    refused = files.apply({"mine": b"1", other: b"2"}, {"mine": b"2", other: b"1"})
    assert (set(refused), files.copy()) == ({"mine", other}, {"mine": b"1"})


def test_a_rename_does_not_get_a_chat_past_its_quota_for_a_day():
    folder = chat_folder(virtual({}).session(GROUP))
    files = virtual({f"{folder}/2020-01-0{n}.md": f"{n} " * 450_000 for n in (1, 2)}).files(GROUP)
    before = files.copy()
    after = {f"{folder}/{TODAY[7:-3]}-{n}.md": data for n, data in enumerate(before.values())}
    assert files.apply(before, after)
    assert before.items() <= files.copy().items()


def test_empty_folders_count_toward_the_limit_of_a_copy(root, monkeypatch):
    monkeypatch.setattr("openclaw_core.tools.copies.MOST_COPIED_FILES", 3)
    for name in "abc":
        (root / name).mkdir()
    with pytest.raises(oc.UsageError, match="more than 3 files"):
        oc.Workspace(root).files("main").copy()


def test_a_file_that_is_closed_to_this_process_holds_up_no_other():
    class Guarded(oc.VirtualHost):
        def entries(self, path):
            return super().entries(if_open(path))

        def read(self, path, *rest):
            return super().read(if_open(path), *rest)

        def create(self, path, *rest):
            return super().create(if_open(path), *rest)

    def if_open(path):
        if "closed" in path:
            raise PermissionError
        return path

    host = Guarded({"/ws/a": "1", "/ws/closed.md": "2", "/ws/closed/b": "3"})
    files = oc.Workspace("/ws", host=host).files("main")
    assert list(files.apply(files.copy(), {"a": b"1", "closed/new": b"4", "z": b"5"})) == ["closed/new"]
    assert files.copy() == {"a": b"1", "z": b"5"}


_COPIES = st.dictionaries(st.sampled_from(["a", "b", "d/a", "d/b"]), st.sampled_from([b"", b"1", b"2", b"3"]))


@given(_COPIES, _COPIES, st.sampled_from([None, b"1", b"2"]))
@example({"a": b"1", "b": b"2", "d/a": b""}, {"a": b"", "b": b"1"}, b"2")
@example({"a": b"1", "b": b"2"}, {"a": b"2", "b": b"1"}, b"2")
def test_applying_gives_the_new_copy_or_else_loses_nothing_that_the_copy_kept(before, after, hidden):
    files = virtual({"SOUL.md": "Calm."}).files("main")
    files.apply({}, before)
    refused = files.apply(before, after | ({".hidden": hidden} if hidden else {}))
    now = files.copy()
    if hidden:
        assert ".hidden" in refused
        assert set(before.values()) & ({hidden, *after.values()} - {b""}) <= set(now.values())
    else:
        assert (refused, now) == ({}, after | {"SOUL.md": b"Calm."})
