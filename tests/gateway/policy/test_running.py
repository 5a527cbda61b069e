"""Tools, commands, the sandbox and heartbeats."""

import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GROUP, NOW, virtual, virtual_host

import openclaw_core as oc
from openclaw_core import gateway as gw

TOOLS = [
    "read",
    "write",
    "apply_patch",
    "Bash",
    "web_fetch",
    "message",
    "session_status",
    "memory_search",
    "custom",
]
MAIN, IN_GROUP = oc.Session("main"), oc.Session("group", GROUP)


def config(shared=None, own=None, **data):
    return oc.load_config(
        {"tools": shared, "agents": {"list": [{"id": "main", "tools": own}]}, **data}, virtual_host({})
    )


@pytest.mark.parametrize(
    ("shared", "own", "expected"),
    [
        (None, None, TOOLS),
        ({"profile": "minimal"}, None, ["session_status", "memory_search"]),
        ({"profile": "coding"}, None, [*TOOLS[:4], "session_status", "memory_search"]),
        (
            {"profile": "minimal", "alsoAllow": ["group:web"]},
            None,
            ["web_fetch", "session_status", "memory_search"],
        ),
        ({"profile": "coding"}, {"profile": "messaging"}, ["message", "session_status"]),
        ({"allow": ["WRITE", "exec"]}, None, ["write", "apply_patch", "Bash"]),
        ({"allow": ["read", "m*"]}, {"allow": ["message", "custom"]}, ["message"]),
        ({"byProvider": {"Acme": {"profile": "minimal"}}}, None, ["session_status", "memory_search"]),
    ],
)
def test_tool_policy(shared, own, expected):
    assert gw.allowed_tools(config(shared, own), MAIN, TOOLS, provider="acme/large") == expected


NAMES = st.lists(st.sampled_from([*TOOLS, "*", "group:fs", "group:openclaw", "m*"]), max_size=3)
RULES = st.fixed_dictionaries(
    {
        "allow": NAMES,
        "alsoAllow": NAMES,
        "deny": NAMES,
        "profile": st.sampled_from([None, "minimal", "coding", "full"]),
    }
)


@given(st.lists(RULES, min_size=4, max_size=4), st.integers(0, 3), st.sampled_from(TOOLS))
def test_deny_always_wins_and_takes_nothing_else(layers, denier, name):
    def allowed():
        shared, own, sandboxed, in_group = layers
        channels = {"tg": {"groups": {"7": {"tools": in_group}}}}
        settings = config(
            {**shared, "sandbox": {"tools": sandboxed}}, own, sandbox={"mode": "all"}, channels=channels
        )
        return gw.allowed_tools(settings, IN_GROUP, TOOLS, message=gw.Message("tg", "1", group="7"))

    before = allowed()
    layers[denier] = {**layers[denier], "deny": [*layers[denier]["deny"], name.upper()]}
    assert allowed() == [tool for tool in before if tool != name]


@pytest.mark.parametrize("message", [None, gw.Message("tg", "1", group="7")])
def test_no_group_rule_is_lost(message):
    groups = {
        "*": {"tools": {"deny": ["exec"]}},
        "7": {"tools": {"deny": ["read"]}, "toolsBySender": {"*": {"deny": ["write"]}}},
    }
    settings = config(channels={"tg": {"groups": groups}})
    assert gw.allowed_tools(settings, IN_GROUP, ["exec", "read", "write", "ls"], message=message) == ["ls"]


def test_an_unknown_profile_is_an_error():
    with pytest.raises(oc.ConfigError, match="profile"):
        gw.allowed_tools(config({"profile": "codign"}), MAIN, TOOLS)


ALLOWLIST = ["rg", {"pattern": "~/tools/**/bin/*"}, {"pattern": "python3", "argPattern": r"^safe\.py$"}]


@pytest.mark.parametrize(
    ("settings", "defaults", "argv", "verdict"),
    [
        ({}, {}, ["rg", "x; rm y"], "allow"),
        ({}, {}, ["./rg"], "ask"),
        ({}, {}, ["sh", "-c", "rg x"], "ask"),
        ({}, {}, ["/h/tools/a/b/bin/go"], "allow"),
        ({}, {}, ["/h/tools/../../bin/sh"], "ask"),
        ({}, {}, ["\\h/tools/bin/go"], "ask"),
        ({"mode": "deny", "security": "full"}, {}, ["rg"], "deny"),
        ({}, {}, ["python3", "safe.py"], "allow"),
        ({}, {}, ["python3", "safe.py\n"], "ask"),
        ({"mode": "allowlist"}, {}, ["rm"], "deny"),
        ({"mode": "full"}, {}, ["rm"], "allow"),
        ({"mode": "full"}, {"security": "allowlist", "ask": "on-miss"}, ["rm"], "ask"),
        ({"security": "deny"}, {"security": "full"}, ["rg"], "deny"),
        ({}, {"ask": "always"}, ["rg"], "ask"),
    ],
)
def test_exec_approval(settings, defaults, argv, verdict):
    approvals = {
        "socket": {"token": "hush"},
        "defaults": defaults,
        "agents": {"main": {"allowlist": ALLOWLIST}, "other": {"allowlist": ["*"]}},
    }
    files = {
        "/h/.openclaw/openclaw.json": {"tools": {"exec": settings}},
        "/h/.openclaw/exec-approvals.json": approvals,
    }
    host = virtual_host({path: json.dumps(data) for path, data in files.items()}, env={"HOME": "/h"})
    loaded = oc.load_config(host=host)
    assert gw.check_exec(loaded, MAIN, argv, gw.read_exec_approvals(loaded, host)).verdict == verdict


def test_a_shell_string_is_refused():
    with pytest.raises(oc.UsageError):
        gw.check_exec(config(), MAIN, "rg x")


def test_the_sandbox_is_resolved_per_key_and_reaches_the_prompt():
    agents = {
        "defaults": {"sandbox": {"backend": "ssh"}},
        "list": [{"id": "main", "sandbox": {"workspaceAccess": "ro"}}],
    }
    workspace = virtual({}, {"sandbox": {"mode": "non-main", "backend": "openshell"}, "agents": agents})
    owner, group = (gw.sandbox_for(workspace.config, session) for session in (MAIN, IN_GROUP))
    assert (owner.enabled, group) == (False, gw.Sandbox(True, "non-main", "ssh", "agent", "ro"))
    assert "Sandbox: tools run under ssh" in workspace.prompt(IN_GROUP, sandbox=group).volatile
    assert "Sandbox" not in workspace.prompt(MAIN, sandbox=owner).text


@pytest.mark.parametrize(
    ("heartbeat", "minutes_ago", "tasks", "due"),
    [
        ({}, None, "- check", True),
        ({}, 29, "- check", False),
        ({}, 30, "- check", True),
        ({}, 30, "# None", False),
        ({"every": "1h30m"}, 89, "- check", False),
        ({"every": 5}, 5, "- check", True),
        ({"every": "0m"}, None, "- check", False),
        ({"activeHours": {"start": "8:00", "end": "20:00"}}, None, "- check", False),
        ({"activeHours": {"start": "8:00", "end": "20:00", "timezone": "UTC"}}, None, "- check", True),
        ({"activeHours": {"start": "20:00", "end": "06:00"}}, None, "- check", True),
    ],
)
def test_heartbeat_due(heartbeat, minutes_ago, tasks, due):
    workspace = virtual(
        {"HEARTBEAT.md": tasks},
        {"agents": {"defaults": {"heartbeat": heartbeat, "userTimezone": "Asia/Shanghai"}}},
    )
    last = minutes_ago and NOW - timedelta(minutes=minutes_ago)
    assert bool(gw.heartbeat_due(workspace.config, workspace.prompt("heartbeat"), NOW, last)) == due


def test_silence():
    assert all(map(gw.is_silent, ["HEARTBEAT_OK", " **NO_REPLY**.\n", "<b>HEARTBEAT_OK</b> 👍", ""]))
    assert not any(map(gw.is_silent, ["HEARTBEAT_OK, but the pump failed", "NO_REPLY 火", "👍", "No reply"]))
