"""A workspace with two skills, and a way to run its commands."""

import os

from support import local, skill

from openclaw_core import gateway as gw

FULL = {"tools": {"exec": {"mode": "full"}}, "skills": {"entries": {"mail": {"apiKey": "key-of-mail-1"}}}}
FILES = {
    "SOUL.md": "Calm. token: a1b2c3d4e5f6",
    "MEMORY.md": "hush",
    "plans.md": "hush",
    ".env": "A=hush",
    "skills/mail/SKILL.md": skill("mail", primaryEnv="MAIL_KEY"),
    "skills/mail/send.sh": '#!/bin/sh\necho "sent with ${#MAIL_KEY}: $MAIL_KEY"',
    "skills/other/SKILL.md": skill("other"),
}


def runner(root, sandbox=None, config=FULL):
    env = {"PATH": os.environ["PATH"], "OTHER_TOKEN": "of-the-gateway-1", "PLAIN": "plain"}
    config = config | ({"agents": {"defaults": {"sandbox": {"mode": "all", **sandbox}}}} if sandbox else {})
    workspace = local(root, FILES, config, env=env)

    def run(command, session="main", approved=False, **more):
        return gw.Shell(workspace).run(
            gw.Command(workspace.session(session), command, **more), approved=approved
        )

    return run
