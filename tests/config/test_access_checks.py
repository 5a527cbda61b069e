import copy
import json
import pickle

import pytest
from support import codes, virtual

OWNER = {"commands": {"ownerAllowFrom": ["telegram:1"]}}


def telegram(**block):
    return {"channels": {"telegram": block}, **OWNER}


def binding(**match):
    return {"agentId": "main", "match": {"channel": "telegram", **match}}


@pytest.mark.parametrize(
    ("config", "code", "key"),
    [
        (telegram(allowFrom=["1", "@hush"]), "never-matches", "channels.telegram.allowFrom.1"),
        (telegram(groupAllowFrom=["-100"]), "never-matches", "groupAllowFrom.0"),
        (telegram(allowFrom=["accessGroup:hush"]), "never-matches", "allowFrom.0"),
        (telegram(groups={"Family": {}}), "never-matches", "groups.Family"),
        ({**telegram(), "commands": {"ownerAllowFrom": ["hush:1"]}}, "never-matches", "ownerAllowFrom.0"),
        (telegram(dmPolicy="open"), "never-matches", "channels.telegram"),
        ({**telegram(), "bindings": [binding(channel="telgram")]}, "never-matches", "bindings.0"),
        ({**telegram(), "bindings": [binding(accountId="hush")]}, "never-matches", "bindings.0"),
        ({**telegram(), "bindings": [binding(), binding()]}, "never-matches", "bindings.1"),
        (telegram(groups={"-1": {"denyFrom": ["hush"]}}), "unknown-rule", "groups.-1.denyFrom"),
        ({"tools": {"denyCommands": ["hush"]}}, "unknown-rule", "tools.denyCommands"),
        (telegram(allowFrom="hush"), "config-invalid", "channels.telegram.allowFrom"),
        ({"channels": {"telegram": {}}}, "no-owner", "owner"),
    ],
)
def test_a_rule_that_cannot_work_is_reported_by_its_key(config, code, key, caplog):
    workspace = virtual({}, config)
    (finding,) = workspace.config.diagnostics
    assert (finding.code, key in finding.message, "hush" in str(finding)) == (code, True, False)
    assert (code in codes(workspace.doctor()), code in caplog.text) == (True, True)


def test_openclaws_everyday_keys_are_no_finding():
    block = {
        "botToken": "t",
        "blockStreaming": True,
        "errorPolicy": "once",
        "account": "a",
        "_only_a_comment": "",
    }
    assert virtual({}, telegram(**block, groups={"-1": {"ingest": True}})).config.diagnostics == ()


def test_the_config_is_frozen_throughout_and_its_copies_are_not():
    data = {"skills": {"entries": {"a": {"enabled": False}}, "allowBundled": ["a"]}}
    config = virtual({}, data).config
    for each in (config, pickle.loads(pickle.dumps(config))):
        with pytest.raises(TypeError, match="read-only"):
            each["skills"]["entries"]["a"]["enabled"] = True
        with pytest.raises(TypeError, match="read-only"):
            each.at("skills", "allowBundled").append("b")
    own = copy.deepcopy(config["skills"])
    own["allowBundled"].append("b")
    assert json.loads(json.dumps(dict(config))) == dict(config) == data
