import json
import subprocess

import pytest
from support import TODAY, codes, local, skill, virtual, virtual_host, write

import openclaw_core as oc

HOME = "/h/.openclaw"
MADE_UP = "Zq8Lm2Vx7Rt4Nb9Kc3Wd6Hy1Pf5Gs0JaUe2Ti"


def problems(workspace):
    findings = [each for each in workspace.doctor() if each.severity != "info"]
    assert all(each.path and each.fix for each in findings)
    return codes(findings)


def install(files, **env):
    host = virtual_host({f"{HOME}/workspace/SOUL.md": "new", **files}, env={"HOME": "/h", **env})
    return oc.Workspace.discover(host=host), host


def test_a_new_workspace_is_healthy_and_a_second_init_changes_nothing():
    host = virtual_host({})
    assert "BOOTSTRAP.md" in oc.init_workspace("/new", host)
    workspace = oc.Workspace("/new", host=host)
    assert (codes(workspace.doctor()), workspace.prompt("heartbeat").nothing_to_run) == (["no-git"], True)
    host.remove("/new/BOOTSTRAP.md")
    assert oc.init_workspace("/new", host) == []


def test_init_overwrites_nothing_and_restarts_no_onboarding():
    host = virtual_host({"soul.md": "mine", "Memory/a.md": ""})
    assert {"SOUL.md", "BOOTSTRAP.md", "memory/.gitkeep"}.isdisjoint(oc.init_workspace("/ws", host))
    assert "mine" in oc.Workspace("/ws", host=host).prompt("main").text


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"SOUL.md": "word " * 5000}, ["section-cut"]),
        ({"SOUL.md": "word " * 3800}, ["near-cap"]),
        ({"AGENTS.md": "a\n" * 301, "MEMORY.md": "a\n" * 201}, ["long-file"] * 2),
        ({"AGENTS.md": "a\n" * 300, "MEMORY.md": "a\n" * 200}, []),
        ({"HEARTBEAT.md": b"\xe9", "memory/old.md": b"\xe9"}, ["encoding"] * 2),
        ({"hooks/BOOT.md": "x"}, ["misplaced-file"]),
        (
            {
                "AGENTS.md": "x",
                "project/AGENTS.md": "x",
                "skills/a/SKILL.md": skill("a"),
                "skills/a/HEARTBEAT.md": "x",
            },
            [],
        ),
        ({"skills/a/SKILL.md": skill("a"), "skills/a/skill.md": "x"}, ["name-clash"]),
        ({"BOOTSTRAP.md": "x", TODAY: "x"}, ["stale-bootstrap"]),
        (
            dict.fromkeys(
                [
                    "memory/2026-1-5.md",
                    "memory/01-02-2026.md",
                    "memory/2026-13-01.md",
                    "memory/26-01-05.md",
                    "memory/2026-01-05.txt",
                    "2026-01-05.md",
                ],
                "x",
            ),
            ["note-name"] * 6,
        ),
        (
            dict.fromkeys(
                [
                    "memory/call-2026-01-05.md",
                    "memory/2026-01-05-1430.md",
                    "memory/2026-01.md",
                    "memory/ideas.md",
                ],
                "x",
            ),
            [],
        ),
        ({"SOUL.md.txt": "x"}, ["misplaced-file"]),
        ({"AGENTS.md": "Read `a/b.md` before you write.\nFollow @c/d.md always."}, ["dead-reference"] * 2),
        (
            dict.fromkeys(["docs/spec/a.md", "skills/test/a.py", "MEMORY.md.bak"], f"sk-{MADE_UP}"),
            ["secret"] * 3,
        ),
        (
            {"AGENTS.md": "Add to it daily. Suppliers are in docs/suppliers.md.\nRead `STATE.md`."},
            ["dead-reference"] * 2,
        ),
        ({"AGENTS.md": "先读docs/流程.md，再见 guides/a.md。", "docs/流程.md": ""}, ["dead-reference"]),
        ({"AGENTS.md": "@rules/tone.md\n- @../out.md"}, ["link-refused", "file-missing"]),
        (
            {
                "AGENTS.md": "See `Guide.md`, [it](./docs/guide.md), BOOT.md and memory/YYYY-MM-DD.md.\n"
                "Write plans/today.md. Read a/b.md if it exists. "
                "See https://a.example/c.md, ~/d/e.md or f/*.md\n"
                "```\nread g/h.md\n```",
                "docs/guide.md": "",
            },
            [],
        ),
        ({".gitignore": ".env\n*.key\n*.pem\n".encode("utf-16")}, ["not-ignored"]),
        ({".gitignore": ".env\n*.key\n*.pem\n!a.key", "a.key": ""}, ["not-ignored"]),
        ({"a/.gitignore": ".env.local", "a/.env.local": f"TOKEN={MADE_UP}"}, []),
        ({"TOOLS.md": f"密钥是sk-{MADE_UP}\nAPI key：{MADE_UP}."}, ["secret"] * 2),
        ({".git/HEAD": ""}, ["not-ignored"]),
        (
            {
                "/.git/HEAD": "",
                "/.gitignore": "*.key\n/ws/*.pem",
                ".gitignore": ".env*",
                ".env": f"API_KEY={MADE_UP}",
            },
            [],
        ),
        (
            {
                "TOOLS.md": (
                    "key: sk-xxxxxxxxxxxxxxxxxxxxxxxx\ntoken: YOUR_TOKEN_GOES_RIGHT_HERE_OK\n"
                    "risk-assessment-for-the-2026-quarter"
                )
            },
            [],
        ),
    ],
)
def test_file_findings(files, expected):
    assert problems(virtual(files)) == expected


@pytest.mark.parametrize(
    "secret",
    [
        f"sk-{MADE_UP}",
        f"ghp_{MADE_UP}",
        f"API_KEY='{MADE_UP}'",
        f"**Token:** {MADE_UP}",
        "-----BEGIN " + "RSA PRIVATE KEY-----",
    ],
)
@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_secret_is_placed_but_never_shown(secret, codec):
    findings = virtual({"memory/old.md": f"one\nuse {secret} here".encode(codec)}).doctor()
    assert (findings.ok, findings[0].code, findings[0].place) == (False, "secret", "/ws/memory/old.md:2")
    assert MADE_UP[:8] not in f"{list(findings)} {findings._repr_html_()}"


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"agent": {}}, ["legacy-key"]),
        (
            {"channels": {"telegram": {"dmPolicy": "open", "allowFrom": ["*"]}}},
            ["open-dm", "shared-main", "no-owner"],
        ),
        ({"channels": {"telegram": {"dmPolicy": "open"}}}, ["shared-main", "no-owner", "never-matches"]),
        ({"channels": {"telegram": {"allowFrom": [1, 2]}}}, ["shared-main", "no-owner"]),
        ({"channels": {"telegram": {"allowFrom": [1, 2]}}, "session": {"dmScope": "per-peer"}}, ["no-owner"]),
        ({"channels": {"telegram": {"allowFrom": [1]}}}, []),
        ({"session": {"idleMinutes": 5}}, ["short-idle"]),
    ],
)
def test_config_findings(config, expected):
    assert problems(virtual({}, config)) == expected


def test_install_findings():
    workspace, _ = install({f"{HOME}/.git/HEAD": "", "/h/clawd/SOUL.md": "old"}, CLAWDBOT_STATE_DIR="hush")
    assert problems(workspace) == ["not-ignored", "state-in-git", "legacy-variable", "legacy-workspace"]
    assert "OPENCLAW_STATE_DIR" in workspace.doctor()[2].fix
    assert "hush" not in str(list(workspace.doctor()))


def test_repair_loses_nothing():
    old = {
        f"/h/clawd/{name}": "old" for name in ("soul.md", "MEMORY.md", "memory/a.md", "memory/b.md", ".env")
    }
    workspace, host = install(
        {
            **old,
            "/h/clawd/.gitignore": "# Mine\nprivate/",
            f"{HOME}/workspace/memory/a.md": "new",
            f"{HOME}/workspace/.gitignore": "*.key",
        }
    )
    plan = workspace.repair(dry_run=True)
    assert None not in host.stamps(list(old))
    assert (workspace.repair(), len(plan), workspace.repair()) == (plan, 4, [])
    now = {
        name: host.read(f"{HOME}/workspace/{name}", 99)
        for name in ("SOUL.md", "MEMORY.md", "memory/a.md", "memory/b.md", ".gitignore")
    }
    assert list(now.values()) == [b"new", b"old", b"new", b"old", b"*.key\nprivate/\n.env\n*.pem\n"]
    assert host.read("/h/clawd/memory/a.md", 9) == host.read("/h/clawd/soul.md", 9) == b"old"


def test_repair_does_not_hide_a_secret_that_git_already_tracks(root):
    workspace = local(root, {".env": f"API_KEY={MADE_UP}"})
    for command in (["init", "-q"], ["add", "-f", ".env"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    assert workspace.repair()
    assert problems(workspace) == ["secret", "not-ignored"]


def test_repair_takes_nothing_for_a_tenant_or_from_another_agent():
    config = {"agents": {"list": [{"id": "main"}, {"id": "old", "workspace": "~/clawd"}]}}
    workspace, _ = install({"/h/clawd/MEMORY.md": "hush", f"{HOME}/openclaw.json": json.dumps(config)})
    assert workspace.repair() == virtual({"/h/clawd/MEMORY.md": "hush"}, env={"HOME": "/h"}).repair() == []


def test_other_agents_templates_packages_and_fixtures_are_not_reported():
    others = [
        "agents/scout/SOUL.md",
        "team/a/USER.md",
        "team/a/TOOLS.md",
        "my-templates/IDENTITY.md",
        "old/SOUL.md",
    ]
    keys = [
        "env/lib/site-packages/a/b.py",
        "app/tests/keys.json",
        "app/fixtures/a.pem",
        "app/a.test.js",
        "py/a.txt",
    ]
    files = dict.fromkeys([*others, "SOUL.md", "docs/BOOTSTRAP.md", "SOUL.md.txt", "py/pyvenv.cfg"], "x")
    assert codes(virtual(files | dict.fromkeys(keys, f"sk-{MADE_UP}")).doctor()) == ["no-git"]
    real = virtual(
        {"app/tests/a.py": MADE_UP, "memory/tests/a.md": f"sk-{MADE_UP}"}, {"env": {"API_KEY": MADE_UP}}
    )
    assert problems(real) == ["secret"] * 2


@pytest.mark.parametrize(
    "steps",
    [
        ["init", "add -f .", "update-index --index-version 4"],
        ["init", "add -f .", "update-index --split-index"],
        ["init", "update-index --index-version 4 --split-index", "add -f ."],
        ["init --separate-git-dir ../elsewhere", "add -f ."],
        ["init --object-format sha256", "add -f ."],
        [
            "-C .. init main",
            "-C ../main commit --allow-empty -m a",
            "-C ../main worktree add ../tree",
            "add -f .",
        ],
    ],
)
def test_a_tracked_key_file_is_found_however_git_keeps_its_index(tmp_path, steps):
    root, keys = tmp_path / "tree", [".env", ".env.production", ".netrc", "certs/cert.p12"]

    def git(step):
        names = [
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
            "-c",
            "splitIndex.maxPercentChange=100",
        ]
        subprocess.run(["git", *names, *step.split()], cwd=root, check=True, capture_output=True)

    def tracked():
        return [each.path.partition("/tree/")[2] for each in local(root).doctor() if "tracks" in each.message]

    root.mkdir()
    for step in steps:
        if step.startswith("add"):
            write(root, dict.fromkeys([*keys, "a" * 100], ""))
        git(step)
    assert tracked() == keys
    git("rm --cached -f .netrc")
    assert tracked() == [name for name in keys if name != ".netrc"]


def test_an_index_that_cannot_be_read_is_no_clean_bill():
    assert "unreadable" in problems(virtual({".git/index": "DIRC", "a.key": ""}))


def test_findings_are_grouped_and_can_be_silenced():
    files = {
        "a.txt": f"sk-{MADE_UP}",
        "docs/B c.txt": f"\nsk-{MADE_UP}",
        "memory/old.md": b"\xe9",
        "z.txt": f"sk-{MADE_UP}",
    }
    assert codes(virtual(files).doctor()) == ["secret", "secret", "secret", "encoding", "no-git"]
    silences = (
        "\ufeff# Checked.\r\nno-git\r\n[Secret] docs/b c.txt:2  # Made up.\r\nsecret ./a.*\r\nsecrets\r\n"
    )
    findings = virtual(files | {".doctorignore": silences}).doctor()
    assert (codes(findings), findings[0].path) == (["secret", "encoding", "never-matches"], "/ws/z.txt")
    assert findings.summary().endswith("3 silenced")


def test_the_largest_savings_are_named_first_and_nothing_private_is_sent_to_a_skill():
    def long(word):
        return "# Title\n\n## Part\n" + " ".join(f"{word}{number}" for number in range(300))

    findings = virtual(
        {"AGENTS.md": long("a"), "SOUL.md": long("a"), "USER.md": long("alphabetical")}
    ).doctor()
    savings = [(each.path, "skill" in each.fix) for each in findings if each.code == "saving"]
    assert savings == [("/ws/USER.md", False), ("/ws/SOUL.md", False), ("/ws/AGENTS.md", True)]


def test_repair_does_on_s3_what_its_dry_run_says_and_keeps_a_retired_bootstrap(s3):
    host = oc.FsspecHost("s3://bucket/repaired", **s3)
    for name in ("BOOTSTRAP.md", ".openclaw/BOOTSTRAP.retired.md", ".gitignore", "memory/2020-01-01.md"):
        host.create(f"/ws/{name}", name.encode())
    workspace = oc.Workspace("/ws", host=host)
    plan = workspace.repair(dry_run=True)
    assert (workspace.repair(), len(plan), workspace.repair(), problems(workspace)) == (plan, 2, [], [])
    assert host.read("/ws/.openclaw/BOOTSTRAP.retired-2.md", 99) == b"BOOTSTRAP.md"


def test_a_silenced_bootstrap_is_not_retired():
    assert virtual({"BOOTSTRAP.md": "x", TODAY: "x", ".doctorignore": "stale-bootstrap"}).repair() == []
