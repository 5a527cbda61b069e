"""A decision follows from the session, and never from a keyword that may be forgotten."""

import pytest
from support import NOW, virtual, virtual_host

import openclaw_core as oc
from openclaw_core import gateway as gw
from openclaw_core.integrations.binding import Binding

TOOLS = ["exec", "cron", "gateway", "nodes", "browser", "message", "sessions_spawn"]
OWNER = {"commands": {"ownerAllowFrom": ["telegram:1"]}, "channels": {"telegram": {}}}


def offered(settings, peer, **message):
    """The tools of a sender's session, if the message is passed on and if it is not."""
    config, message = virtual({}, OWNER | settings).config, gw.Message("telegram", peer, **message)
    session = gw.route(config, message).session
    return gw.allowed_tools(config, session, TOOLS, message=message), gw.allowed_tools(config, session, TOOLS)


def test_openclaws_built_in_denials_apply_without_any_rule():
    guests = ["exec", "browser", "message", "sessions_spawn"]
    assert offered({}, "1") == (TOOLS, TOOLS)
    assert offered({}, "9") == offered({}, "9", group="-100") == (guests, guests)
    assert offered({}, "1", group="-100") == (TOOLS, guests)
    assert gw.allowed_tools(oc.Config(), oc.Session("subagent"), TOOLS) == ["exec", "nodes", "browser"]
    sandboxed = {"agents": {"defaults": {"sandbox": {"mode": "all"}}}}
    assert offered(sandboxed, "1")[0] == ["exec", "sessions_spawn"]
    assert (
        "browser"
        in offered(sandboxed | {"tools": {"sandbox": {"tools": {"alsoAllow": ["browser"]}}}}, "1")[0]
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"channels": {"telegram": {"direct": {"*": {"tools": {"deny": ["exec"]}}, "1": {"tools": {}}}}}},
        {"tools": {"toolsBySender": {"id:1": {}, "*": {"deny": ["exec"]}}}},
        {"tools": {"toolsBySender": {"channel:telegram:1": {}, "username:ana": {"deny": ["exec"]}}}},
    ],
)
def test_a_rule_for_others_leaves_the_owner_alone(settings):
    assert ["exec" in tools for peer in "19" for tools in offered(settings, peer)] == [
        True,
        True,
        False,
        False,
    ]
    assert "exec" in gw.allowed_tools(virtual({}, OWNER | settings).config, oc.Session("main"), TOOLS)
    assert "exec" not in gw.allowed_tools(virtual({}, OWNER | settings).config, oc.Session("direct"), TOOLS)


def test_without_a_provider_the_rules_of_each_apply():
    config = virtual({}, {"tools": {"byProvider": {"acme/large": {"deny": ["exec"]}}}}).config
    providers = (None, "acme", "acme/large", "acme/small", "other")
    results = [gw.allowed_tools(config, oc.Session("main"), ["exec"], provider=each) for each in providers]
    assert results == [[], [], [], ["exec"], ["exec"]]


@pytest.mark.parametrize("tools", [{"denyList": ["exec"]}, {"Deny": ["exec"]}, {"deny": ["group:shell"]}])
def test_a_tool_rule_that_is_not_understood_denies_and_says_why(tools):
    allowed = gw.allowed_tools(virtual({}, {"tools": tools}).config, oc.Session("main"), ["exec"])
    assert (allowed, "tools" in allowed.refused["exec"]) == ([], True)


def test_a_session_knows_its_agent():
    shop = {
        "tools": {"deny": ["exec"], "exec": {"mode": "deny"}},
        "sandbox": {"mode": "all"},
        "heartbeat": {},
    }
    settings = {"agents": {"entries": {"main": {}, "shop": shop}}, "tools": {"exec": {"mode": "full"}}}

    def decisions(agent):
        workspace = oc.Workspace("/ws", settings, virtual_host({}), agent=agent)
        config, session = workspace.config, workspace.session("cron")
        return [
            bool(gw.allowed_tools(config, session, ["exec"])),
            bool(gw.check_exec(config, session, ["ls"])),
            not gw.sandbox_for(config, session),
            not gw.heartbeat_due(config, workspace.prompt("heartbeat"), NOW, None),
        ]

    assert (decisions("main"), decisions("shop")) == ([True] * 4, [False] * 4)
    with pytest.raises(oc.UsageError, match="shop"):
        virtual({}, settings).prompt(oc.Session("cron", agent="shop"))


@pytest.mark.parametrize("mode", ["full", "ask", "allowlist"])
@pytest.mark.parametrize("kind", ["direct", "group"])
def test_a_stranger_never_runs_a_command_unasked(mode, kind):
    config = virtual({}, {"tools": {"exec": {"mode": mode}}}).config
    approvals = gw.ExecApprovals({"agents": {"main": {"allowlist": ["rg"]}}})
    assert [
        gw.check_exec(config, oc.Session(each), ["rg"], approvals).verdict for each in ("main", kind)
    ] == ["allow", "ask"]


def test_the_heartbeats_agent_is_the_one_named():
    settings = {"agents": {"entries": {"main": {}, "ops": {}}, "defaults": {"heartbeat": {"agentId": "ops"}}}}
    workspaces = [oc.Workspace("/ws", settings, virtual_host({}), agent=agent) for agent in ("main", "ops")]
    assert [
        bool(gw.heartbeat_due(each.config, each.prompt("heartbeat"), NOW, None)) for each in workspaces
    ] == [False, True]


def test_any_sandbox_backend_loads():
    workspace = virtual({}, {"agents": {"defaults": {"sandbox": {"mode": "off", "backend": "podman"}}}})
    assert len(Binding(workspace, "main", None, True).tools(None)) == 11
    assert gw.sandbox_for(workspace.config, workspace.session("main")).backend == "podman"


@pytest.mark.parametrize(
    ("reply", "silent"),
    [
        ("<think>Nothing to add.</think>NO_REPLY", True),
        ("<think>NO_REPLY?</think>The pump failed.", False),
        ("All quiet. HEARTBEAT_OK", True),
        ("一切正常。**HEARTBEAT_OK**", True),
        ("HEARTBEAT_OK\nNothing new.", True),
        ("I answer HEARTBEAT_OK", False),
        ("The pump failed. " * 20 + "HEARTBEAT_OK", False),
    ],
)
def test_silence(reply, silent):
    assert gw.is_silent(reply) == gw.is_silent(reply, oc.Session("heartbeat")) == silent
    assert gw.is_silent(reply, oc.Session("main")) == (silent and "NO_REPLY" in reply)
