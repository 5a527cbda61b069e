"""Discovery, precedence and gates."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import codes, local, posix_only, section, settle, skill, virtual, virtual_host, write

import openclaw_core as oc

ROOTS = {
    "workspace": "/ws/skills",
    "project": "/ws/.agents/skills",
    "personal": "/h/.agents/skills",
    "managed": "/h/.openclaw/skills",
    "bundled": "/bundled",
    "extra": "/extra",
}


def installed(files, skills=(), **agent):
    config = {
        "agents": {"defaults": {"workspace": "/ws", **agent}},
        "skills": {"load": {"extraDirs": ["/extra"]}, **dict(skills)},
    }
    env = {"HOME": "/h", "OPENCLAW_BUNDLED_SKILLS_DIR": "/bundled"}
    return oc.Workspace.discover(
        host=virtual_host({**files, "/h/.openclaw/openclaw.json": json.dumps(config)}, env=env)
    )


@given(
    st.dictionaries(st.sampled_from(list(ROOTS)), st.sampled_from(["ready", "gated", "invalid"]), min_size=1)
)
def test_the_highest_readable_copy_wins_even_if_gated(copies):
    texts = {"ready": skill("a"), "gated": skill("a", requires={"bins": ["absent"]}), "invalid": ""}
    found = installed({f"{ROOTS[tier]}/a/SKILL.md": texts[state] for tier, state in copies.items()}).skills()
    assert [each.tier for each in found] == [tier for tier in ROOTS if tier in copies]
    readable = [each for each in found if copies[each.tier] != "invalid"]
    for each in found:
        if each in readable[1:]:
            assert (each.status, each.reasons[0]) == ("shadowed", f"shadowed by {readable[0].path}")
        else:
            assert each.status == copies[each.tier]


NAMES = st.sets(st.sampled_from("ABC"))


@given(NAMES, NAMES, NAMES, NAMES, NAMES, st.sets(st.sampled_from(["linux", "darwin"])), st.booleans())
def test_a_skill_is_ready_exactly_when_its_gates_are_met(bins, any_bins, env, config, have, systems, always):
    requires = {
        "bins": sorted(bins),
        "anyBins": sorted(any_bins),
        "env": sorted(env),
        "config": sorted(config),
    }
    files = {"skills/a/SKILL.md": skill("a", requires=requires, os=sorted(systems), always=always)}
    workspace = virtual(files, dict.fromkeys(have, True), bins=have, env=dict.fromkeys(have, "1"))
    unmet = (
        0
        if always
        else sum(len(need - have) for need in (bins, env, config)) + bool(any_bins and not any_bins & have)
    )
    unmet += systems == {"darwin"}
    (found,) = workspace.skills()
    assert (found.status, len(found.reasons)) == ("gated" if unmet else "ready", unmet)
    assert ("<name>a</name>" in workspace.prompt("group").text) == (not unmet)


@pytest.mark.parametrize(
    ("value", "met"),
    [({}, True), ([], True), ("x", True), (0, False), (" ", False), (False, False), (None, False)],
)
def test_config_gate_truth(value, met):
    files = {"skills/a/SKILL.md": skill("a", requires={"config": ["x.y", "browser.enabled"]})}
    assert (virtual(files, {"x": {"y": value}}).skills()[0].status == "ready") == met


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"apiKey": "s3"}, {"KEY": "s3"}),
        ({"env": {"KEY": "s4"}, "apiKey": "s3"}, {"KEY": "s4"}),
        ({"apiKey": {"source": "env", "id": "OTHER"}}, {"KEY": "s5"}),
        ({"apiKey": "${UNSET}"}, {}),
    ],
)
def test_the_config_can_supply_a_skills_env(entry, expected):
    files = {"skills/a/SKILL.md": skill("a", requires={"env": ["KEY"]}, primaryEnv="KEY", skillKey="k")}
    workspace = virtual(files, {"skills": {"entries": {"k": entry}}}, env={"OTHER": "s5"})
    assert workspace.skill_env("a") == expected
    assert workspace.skills()[0].status == ("ready" if expected else "gated")
    assert "KEY" not in os.environ


def test_every_switch_gives_its_reason():
    files = {"/bundled/a/SKILL.md": skill("a", requires={"bins": ["uv"]}), "skills/b/SKILL.md": skill("b")}
    workspace = installed(files, {"entries": {"a": {"enabled": False}}, "allowBundled": ["z"]})
    assert [each.reasons for each in workspace.skills()] == [
        ("disabled by skills.entries.a.enabled", "not in skills.allowBundled", "needs `uv` on PATH"),
        (),
    ]
    assert virtual(files, {"agents": {"defaults": {"skills": []}}}).skills()[0].status == "disabled"


def test_a_skill_kept_from_the_model_is_ready_but_unlisted():
    workspace = virtual({"skills/a/SKILL.md": "---\ndescription: x\ndisable-model-invocation: true\n---\n"})
    assert workspace.skills()[0].status == "ready"
    assert section(workspace.prompt("main"), "skills").text == ""


def test_descends_into_groups_and_stops_at_a_skill():
    places = ["group/a", "group/a/inner", ".git/b", "node_modules/c", "1/2/3/4/5/d", "1/2/3/4/5/6/e"]
    skills = virtual({f"skills/{place}/SKILL.md": "Text." for place in places}).skills()
    assert [each.name for each in skills] == ["a", "d"]
    assert "too-deep" in codes(skills)


def test_the_skills_folder_may_be_spelled_in_any_case():
    assert [each.path for each in virtual({"Skills/a/SKILL.md": skill("a")}).skills()] == [
        "/ws/Skills/a/SKILL.md"
    ]


def test_reads_a_body_and_only_the_skills_own_files():
    files = {
        "skills/a/SKILL.md": "---\ndescription: x\n---\nRun {baseDir}/go\n",
        "skills/a/ref/x.txt": "ref",
        "skills/a/.env": "K=1",
        "MEMORY.md": "m",
    }
    workspace = virtual(files)
    assert (workspace.read_skill("a"), workspace.read_skill("a", "ref/x.txt")) == (
        "Run /ws/skills/a/go",
        "ref",
    )
    for file in ("../../MEMORY.md", "/ws/MEMORY.md", ".env", "..\\..\\MEMORY.md"):
        with pytest.raises(oc.AccessDenied):
            workspace.read_skill("a", file)


def test_given_skills_are_used_without_a_scan():
    host = virtual_host({"skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b")})
    workspace = oc.Workspace("/ws", host=host)
    chosen = workspace.skills()[:1]
    host.remove("/ws/skills")
    assert [name for name, _ in workspace.prompt("main", skills=chosen).skill_costs] == ["a"]
    with pytest.raises(oc.UsageError):
        workspace.prompt("main", skills=["a"])


@posix_only
def test_links_are_followed_in_the_users_own_tiers_and_listed_once(tmp_path):
    write(
        tmp_path,
        {
            ".agents/skills/a/SKILL.md": skill("a"),
            "elsewhere/b/SKILL.md": skill("b"),
            "elsewhere/c/SKILL.md": skill("c"),
        },
    )
    state = write(tmp_path / ".openclaw", {"skills/.keep": "", "workspace/skills/.keep": ""})
    (state / "skills/a").symlink_to(tmp_path / ".agents/skills/a")
    (state / "skills/b").symlink_to(tmp_path / "elsewhere/b")
    (state / "skills/loop").symlink_to(state / "skills")
    (state / "workspace/skills/c").symlink_to(tmp_path / "elsewhere/c")
    workspace = oc.Workspace.discover(host=oc.LocalHost({"HOME": str(tmp_path)}))
    assert [(each.name, each.tier, each.status) for each in workspace.skills()] == [
        ("a", "personal", "ready"),
        ("b", "managed", "ready"),
        ("c", "workspace", "invalid"),
    ]
    write(state, {"openclaw.json": "{skills: {load: {allowSymlinkTargets: ['~/elsewhere']}}}"})
    assert workspace.skills()[2].status == "ready"


@posix_only
def test_finds_the_bundled_skills_behind_the_program(tmp_path):
    package = write(
        tmp_path / "lib/node_modules/openclaw", {"openclaw.mjs": "", "skills/a/SKILL.md": skill("a")}
    )
    write(tmp_path, {".openclaw/workspace/SOUL.md": "", "bin/.keep": ""})
    (package / "openclaw.mjs").chmod(0o755)
    (tmp_path / "bin/openclaw").symlink_to(package / "openclaw.mjs")
    host = oc.LocalHost({"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")})
    assert [each.tier for each in oc.Workspace.discover(host=host).skills()] == ["bundled"]


@posix_only
def test_installing_a_program_opens_the_gate_on_the_next_call(root, tmp_path):
    (tmp_path / "bin").mkdir()
    workspace = local(
        root,
        {"skills/a/SKILL.md": skill("a", requires={"bins": ["uv"]})},
        env={"PATH": str(tmp_path / "bin")},
    )
    settle()
    assert workspace.skills()[0].status == "gated"
    (write(tmp_path, {"bin/uv": ""}) / "bin/uv").chmod(0o755)
    assert workspace.skills()[0].status == "ready"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("", (True, ())),
        (
            "user-invocable: false\nallowed-tools: Read, Bash(git add:*) Grep\n",
            (False, ("Read", "Bash(git add:*)", "Grep")),
        ),
        ("user-invocable: true\nallowed-tools:\n  - exec\n", (True, ("exec",))),
    ],
)
def test_a_skill_says_whether_users_may_invoke_it_and_which_tools_it_asks_for(fields, expected):
    (found,) = virtual({"skills/a/SKILL.md": f"---\ndescription: A.\n{fields}---\n"}).skills()
    assert (found.user_invocable, found.allowed_tools) == expected
