import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GROUP, TODAY, local, posix_only, skill, virtual

import openclaw_core as oc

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


@pytest.mark.parametrize("name", ["Plans.md", ".archive/plans.md", "secrets.key"])
def test_a_file_moved_to_a_name_that_is_refused_is_not_lost(root, name):
    refused = local(root, {"plans.md": "kept"}).files("main").apply({"plans.md": b"kept"}, {name: b"kept"})
    assert (set(refused), (root / "plans.md").read_text()) == ({name, "plans.md"}, "kept")
