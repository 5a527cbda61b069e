import pytest
from support import virtual

import openclaw_core as oc


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        ("agent:main:main", "main"),
        ("Agent:Main:MAIN", "main"),
        ("agent:main:main:thread:9", "main"),
        ("agent:main:main:heartbeat", "heartbeat"),
        ("agent:main:direct:1", "direct"),
        ("agent:main:slack:dm:1:heartbeat", "direct"),
        ("agent:main:slack:default:direct:main", "direct"),
        ("agent:main:telegram:group:-1:topic:2", "group"),
        ("agent:main:discord:channel:1:heartbeat", "group"),
        ("agent:main:main:group:1", "group"),
        ("agent:main:main:thread:1:group:2", "group"),
        ("agent:main:cron:job:run:1", "cron"),
        ("agent:main:subagent:1", "subagent"),
        ("subagent:1", "subagent"),
        ("agent:main:hook:1", "group"),
        ("agent:main:heartbeat", "group"),
        ("agent::main", "group"),
        ("main:heartbeat", "group"),
        ("global", "group"),
        ("123@g.us", "group"),
    ],
)
def test_reads_keys_erring_toward_privacy(key, kind):
    assert virtual({}).session(key) == oc.Session(kind, key)


@pytest.mark.parametrize(
    "session", ["mian", "Main", "", None, "agent:other:main", oc.Session("main", "agent:other:main")]
)
def test_a_mistyped_kind_or_another_agents_key_raises(session):
    with pytest.raises(oc.UsageError):
        virtual({}).prompt(session)


OPEN = {"channels": {"telegram": {"dmPolicy": "open"}}}


@pytest.mark.parametrize(
    ("config", "kind"),
    [
        (OPEN, "direct"),
        ({"channels": {"discord": {"accounts": {"a": {"dm": {"policy": "open"}}}}}}, "direct"),
        ({"session": {"groupScope": "main"}}, "direct"),
        ({"bindings": [{"session": {"groupScope": "main"}}]}, "direct"),
        ({**OPEN, "session": {"dmScope": "per-peer"}}, "main"),
        ({"channels": {"telegram": {"dmPolicy": "open", "enabled": False}}}, "main"),
        ({"session": {"mainKey": "home"}}, "group"),
    ],
)
def test_the_main_key_is_the_owners_only_while_no_one_shares_it(config, kind):
    workspace = virtual({}, config)
    assert workspace.session("agent:main:main").kind == kind
    assert workspace.session("main").kind == "main"
