import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DIRECT, GROUP, OTHERS, TODAY, local, posix_only, section, sent, virtual, write

import openclaw_core as oc

PRIVATE = [
    "MEMORY.md",
    "memory.md",
    TODAY,
    "Memory/2026-03-23-hush.md",
    "memory/hush/a.md",
    "old/MEMORY.md",
    "chat-memory/hush/a.md",
]
NAMED = [
    "**/*.md",
    "*",
    "**",
    "memory/*.md",
    "m*/**/*.md",
    "./MEMORY.md",
    "docs/../MEMORY.md",
    "/ws/MEMORY.md",
    TODAY,
    "chat-memory/*/*.md",
]
SESSIONS = st.sampled_from([*OTHERS, GROUP, DIRECT, "global", f"{GROUP}:heartbeat", "agent:main:hook:1"])


@given(st.sets(st.sampled_from(PRIVATE), min_size=1), st.lists(st.sampled_from(NAMED), unique=True), SESSIONS)
def test_only_the_owner_gets_a_byte_of_memory_or_a_notes_name(files, extras, session):
    layout = oc.Layout()
    for name in extras:
        layout = layout.add(name)
    workspace = virtual({**dict.fromkeys(files, "hush"), "docs/a.md": "public"}, layout=layout)
    assert b"hush" not in pickle.dumps(workspace.prompt(session, recall="public hush"))


@posix_only
@pytest.mark.parametrize(
    ("real", "links"),
    [
        ("MEMORY.md", {"SOUL.md": "MEMORY.md"}),
        ("memory/a.md", {"docs": "memory"}),
        ("docs/a.md", {"MEMORY.md": "docs/a.md"}),
        ("docs/2026-03-23.md", {"memory": "docs"}),
        ("MEMORY.md", {"skills/a/SKILL.md": "MEMORY.md"}),
        ("memory/a/SKILL.md", {"skills": "memory"}),
        ("skills/a/SKILL.md", {"memory": "skills/a"}),
    ],
)
def test_memory_under_another_name_keeps_its_audience(root, real, links):
    write(root, {real: "hush"})
    for name, target in links.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(root / target)
    workspace = local(root, layout=oc.Layout().add("docs/*.md"))
    assert b"hush" not in pickle.dumps(workspace.prompt("group"))
    owner = workspace.prompt("main")
    assert owner.stable == workspace.prompt("group").stable
    assert owner.text.count("hush") == (not real.endswith("SKILL.md"))


@posix_only
def test_an_owner_only_file_stays_so_through_a_link_or_glob(root):
    (write(root, {"USER.md": "hush"}) / "AGENTS.md").symlink_to("USER.md")
    workspace = local(root, layout=oc.Layout().update("USER.md", sessions=["main"]).add("*.md"))
    assert "hush" not in workspace.prompt("group").text
    assert sent(workspace.prompt("main"))[1:-1] == ["USER.md"]


def test_a_layout_can_share_the_notes_alone():
    layout = oc.Layout().update("notes", sessions=["main", "cron"])
    prompt = virtual({TODAY: "note", "MEMORY.md": "hush"}, layout=layout).prompt("cron")
    assert (section(prompt, TODAY).text, section(prompt, "MEMORY.md").status) == ("note", "withheld")
