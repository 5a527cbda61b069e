"""`openclaw-core doctor`."""

from argparse import Namespace
from dataclasses import asdict

from ..display.terminal import say, say_findings, say_json
from ..errors import WorkspaceNotFound
from ..host.local import LocalHost
from ..text.plain import one_line
from ..workspace import Workspace
from .options import Commands, add_command, add_flags, open_workspace

_SHOWN_OF_A_KIND = 5


def add(commands: Commands) -> None:
    parser = add_command(commands, "doctor", doctor)
    add_flags(parser, fix="make the fixes that lose nothing", dry_run="say what --fix would do")
    parser.add_argument("-v", "--verbose", action="store_true", help="show every finding of each kind")


def doctor(arguments: Namespace) -> int:
    """Check the workspace. Exits with 1 if there is an error."""
    mending, moved = arguments.fix or arguments.dry_run, []
    try:
        workspace = open_workspace(arguments)
    except WorkspaceNotFound as error:
        if not (mending and error.older and error.expected):
            raise
        moved = [f"move {error.older} to {error.expected}"]
        if not arguments.dry_run:
            LocalHost().move(error.older, error.expected)
        workspace = Workspace(error.older) if arguments.dry_run else open_workspace(arguments)
    repairs = moved + workspace.repair(dry_run=arguments.dry_run) if mending else None
    findings = workspace.doctor()
    if arguments.json:
        done = {} if repairs is None else {"repairs": repairs, "dry_run": arguments.dry_run}
        say_json(
            {
                "ok": findings.ok,
                "silenced": len(findings.silenced),
                "findings": [asdict(finding) for finding in findings],
                **done,
            }
        )
    else:
        for repair in repairs or ():
            say(f"{'Would' if arguments.dry_run else 'Done:'} {one_line(repair)}")
        if repairs == []:
            say("Nothing can be fixed automatically.")
        say_findings(findings, None if arguments.verbose else _SHOWN_OF_A_KIND)
        say(f"Doctor: {findings.summary()}")
    return 0 if findings.ok else 1
