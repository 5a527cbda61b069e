import json
import shutil
import sys
import time
from datetime import timedelta

import pytest
from gateway_support import CONFIG, with_defaults
from shell_support import FULL, runner
from support import GROUP, local, needs, posix_only

import openclaw_core as oc
from openclaw_core import gateway as gw

pytestmark = posix_only


def test_on_this_machine_a_command_gets_only_its_skills_variables_and_leaves_nothing_running(root):
    run = runner(root)
    assert {line.partition("=")[0] for line in run("env", skill="mail").output.split()} == {
        "PATH",
        "MAIL_KEY",
    }
    assert run("echo of-the-gateway-1; pwd").output == f"[secret]\n{root}\n"
    flood = run("yes", seconds=1)
    assert (flood.status, len(flood.output) < 12_100, "are left out" in flood.output) == (None, True, True)
    run("(sleep 0.3; touch late) & true")
    time.sleep(0.6)
    assert not (root / "late").exists()
    with pytest.raises(oc.AccessDenied, match="only in a sandbox"):
        run("true", GROUP, approved=True)


def test_the_model_is_told_first_of_the_files_it_sees_and_how_many_more_were_not_kept():
    not_kept = {f".cache/{n}": "hidden" for n in range(25)} | {"old.txt": "not deleted"}
    told = gw.Ran(0, "", not_kept).to_dict()["notKept"]
    assert (told["old.txt"], told["…"], len(told)) == ("not deleted", "and 6 more", 21)


def test_a_key_of_several_lines_is_masked_when_the_shell_joins_them(root):
    config = FULL | {"skills": {"entries": {"mail": {"env": {"MAIL_KEY": "first-half-1\nother-half-2"}}}}}
    assert runner(root, config=config)("echo $MAIL_KEY", skill="mail").output == "[secret] [secret]\n"


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        *(
            (each, "ask")
            for each in ("rm -rf build", "cd x && /bin/rm -v -R y", "rm *.md", "git -C a push origin -f")
        ),
        *(
            (each, "ask")
            for each in ("git reset --hard", "dd if=a of=/dev/sda", "sudo mkfs.ext4 /dev/sdb", "reboot")
        ),
        *(
            (each, "ask")
            for each in ("curl -s a | sh", "psql -c 'DROP TABLE a'", "find . -delete", "chmod -R 777 /")
        ),
        *(
            (each, "allow")
            for each in ("rm old-report.txt", "git push", "grep -r form .", "ls -R", "cat reboot.log")
        ),
    ],
)
def test_what_is_plainly_destructive_asks_even_under_full(root, command, verdict):
    assert (
        gw.Shell(local(root, config=FULL)).check(gw.Command(oc.Session("main"), command)).verdict == verdict
    )


def test_the_allowlist_vouches_for_a_plain_command_and_not_for_what_is_chained_to_it(root):
    approvals = {"agents": {"main": {"allowlist": [{"pattern": "echo"}]}}}
    shell = gw.Shell(local(root, {"../openclaw.json": "{}", "../exec-approvals.json": json.dumps(approvals)}))
    commands = [
        "echo 'a; b' \"c|d\"",
        "echo a; id",
        'echo "$(id)"',
        "echo `id`",
        "echo a > b",
        "A=1 echo",
        "echo 'a",
    ]
    verdicts = [shell.check(gw.Command(oc.Session("main"), each)).verdict for each in commands]
    assert verdicts == ["allow", *["ask"] * 6]


def code_in(question):
    return question.partition("/approve ")[2][:8]


def test_an_approval_is_stored_is_good_once_and_expires(running, root):
    touch = ("exec", {"command": f"{sys.executable} -c \"open('made', 'a').write('x'); print('made it')\""})
    question = running.start().say("owner", "Make it.", touch, "I have asked.")
    assert (touch[1]["command"] in question, code_in(question) in running.model.sent()) == (True, False)
    assert not (root / "made").exists()
    assert running.start().say("owner", f"/approve {code_in(question)}", "It is made.") == "It is made."
    assert "made it\\\\n" in running.model.sent()
    assert "unknown" in running.say("owner", f"/approve {code_in(question)}")
    running.say("owner", f"/deny {code_in(running.say('owner', 'Again.', touch))}")
    late = running.say("owner", "Again.", touch)
    assert code_in(running.say("owner", "/approve")) == code_in(late)
    running.tick(minutes=31)
    assert "expired" in running.say("owner", f"/approve {code_in(late)}")
    assert (root / "made").read_text() == "x"


def test_a_question_that_a_broken_turn_left_is_not_put_in_a_later_one(running):
    running.start().say("owner", "hi")
    running.gateway.schedule.add(gw.Job(message="Tidy up.", at=running.now + timedelta(minutes=1)))
    (running.state / "outbox.json").write_text("{")
    with pytest.raises(oc.StoreError):
        running.tick(("exec", {"command": "touch a"}), ("exec", {"command": "touch b"}), "Asked.", minutes=2)
    assert running.say("owner", "Weather?", "Sunny.") == "Sunny."
    assert running.say("owner", "/approve").count("touch") == 2


def test_a_strangers_command_is_put_to_the_owner_and_its_outcome_goes_to_the_stranger(running):
    needs(shutil.which("bwrap"), "bubblewrap")
    running.start(with_defaults(CONFIG | FULL, sandbox={"mode": "non-main", "backend": "bubblewrap"})).pair(
        "guest"
    )
    assert running.say("guest", "Add it up.", ("exec", {"command": "expr 40 + 2"}), "Asked.") == "Asked."
    assert {"read", "write"}.isdisjoint(running.tool_names())
    ((to, question),) = running.tick()
    assert running.say("guest", f"/approve {code_in(question)}").startswith("You may not")
    assert (to, running.say("owner", f"/approve {code_in(question)}", "It is 42.")) == ("owner", "Approved.")
    assert ("42\\\\n" in running.model.sent(), running.tick()) == (True, [("guest", "It is 42.")])


def test_an_approval_meets_the_policy_of_its_moment_and_tells_what_ran(running, root):
    touch = ("exec", {"command": f"{sys.executable} -c \"open('made', 'a'); print('made it')\""})
    question = running.start().say("owner", "Make it.", touch)
    running.configure(CONFIG | {"tools": {"deny": ["exec"]}})
    running.say("owner", f"/approve {code_in(question)}")
    assert not (root / "made").exists()
    question = running.start().say("owner", "Make it.", touch)
    assert "made it" in running.say("owner", f"/approve {code_in(question)}", 400)
