"""Decides whether a session's command may run, and runs it where the config says."""

import logging
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from ...config.agents import find_agent
from ...config.schema.running import ExecSettings
from ...config.secrets import is_worth_hiding
from ...config.visit import known_secrets
from ...errors import AccessDenied, HostError, StrPath, as_list, as_path, expect
from ...files.audience import is_kept_back
from ...host.local import LocalHost
from ...session import Session
from ...skills.skill import Skill
from ...text import paths
from ...text.plain import one_line
from ...text.secrets import find_known, find_secrets, mask
from ...tools.files import Files
from ...tools.tool import Result, Tool
from ...workspace import Workspace
from ..approvals import read_exec_approvals
from ..policy.decision import Decision
from ..policy.exec_approval import check_exec
from ..policy.sandbox import Sandbox, sandbox_for
from .pending import Command
from .process import Finished, run_process
from .sandboxes import ROOT, Task, run_in_sandbox
from .staging import Left, Tree

MAX_COMMAND_CHARS = 3_000  # The owner must be able to read it in one message.
_OUTPUT_CHARS = 12_000
_LONGEST_SECONDS = 600
_MOST_TOLD = 20
_OUTSIDE_SKILL = ".skill"  # Hidden, so a change to it is refused.
_PASSED_ON = "PATH HOME USER LANG LC_ALL TZ TMPDIR TEMP TMP SYSTEMROOT COMSPEC PATHEXT USERPROFILE".split()  # noqa: SIM905
_QUOTED = re.compile(r"'[^']*'|\"[^\"$`\\]*\"")
_NEEDS_SHELL = re.compile(r"[|&;<>()$`\\\"'*?\[\]{}~#!\n]|^\s*\w+=")


@dataclass(frozen=True, slots=True)
class Ran:
    """A command's exit `status`, which is None if it ran out of time, and its `output` without secrets.

    `not_kept` says, by name, why a change that it made in a sandbox did not reach the workspace.
    """

    status: int | None
    output: str
    not_kept: Mapping[str, str] = field(default_factory=dict)

    def to_dict(self) -> Result:
        """What a model is told."""
        ending: Result = {"timedOut": True} if self.status is None else {"status": self.status}
        names = sorted(self.not_kept, key=is_kept_back)  # A tool's hidden cache must not crowd out the rest.
        refused = {name: self.not_kept[name] for name in names[:_MOST_TOLD]}
        if rest := names[_MOST_TOLD:]:
            refused["…"] = f"and {len(rest):,} more"
        return ending | {"output": self.output} | ({"notKept": refused} if refused else {})


class Shell:
    """Runs the commands of a workspace's sessions, under the config's policy and in its sandbox.

    Only the owner's sessions may run one outside a sandbox. It gets no variable of this process
    but those that any program needs, such as PATH.

    Args:
        workspace: Whose config and files apply.
        private: Other folders that no sandbox may show, such as a gateway's state.
    """

    def __init__(self, workspace: Workspace, private: Iterable[StrPath] = ()) -> None:
        expect("workspace", workspace, Workspace)
        self._workspace = workspace
        self._private = [as_path("private", each) for each in as_list("private", private)]

    def check(self, command: Command) -> Decision:
        """`allow`, `ask` or `deny`."""
        expect("command", command, Command)
        workspace, config = self._workspace, self._workspace.config
        session = workspace.session(command.session)
        sandbox = sandbox_for(config, session)
        if not 0 < len(command.command.strip()) <= MAX_COMMAND_CHARS or "\0" in command.command:
            return Decision("deny", f"a command has 1 to {MAX_COMMAND_CHARS:,} characters of text")
        if reason := self.why_unavailable(session):
            return Decision("deny", reason)
        if command.skill and self._skill(command) is None:
            return Decision("deny", f"there is no ready skill named {command.skill!r}")
        argv = _argv(command.command, sandbox)
        is_bare = not (sandbox or os.path.dirname(argv[0]))
        program = shutil.which(argv[0], path=workspace.host.getenv("PATH")) if is_bare else None
        return check_exec(config, session, argv, read_exec_approvals(config, workspace.host), program=program)

    def why_unavailable(self, session: Session) -> str | None:
        """Why the session can run no command at all, if it cannot."""
        workspace = self._workspace
        wanted = self._settings(session).host
        if wanted not in ("auto", "gateway", "sandbox"):
            return f"tools.exec.host is {wanted!r}, which is not supported"
        if sandbox_for(workspace.config, session):
            return None
        if wanted == "sandbox" or not session.is_owners:
            return "this session may run commands only in a sandbox, and has none"
        return (
            None
            if isinstance(workspace.host, LocalHost)
            else "a workspace that is not on disk needs a sandbox"
        )

    def run(self, command: Command, *, approved: bool = False) -> Ran:
        """Run it, if the policy allows it, or asks and the owner has `approved`.

        Raises:
            AccessDenied: It may not run.
            UsageError: The program or the sandbox's back end is absent.
            HostError: The storage failed or the sandbox did not start, so the command has not run.
        """
        decision = self.check(command)
        if not (decision or (decision.verdict == "ask" and approved is True)):
            raise AccessDenied(f"the command was not run: {decision.reason}")
        workspace, skill = self._workspace, self._skill(command)
        session = workspace.session(command.session)
        sandbox, settings = sandbox_for(workspace.config, session), self._settings(session)
        seconds = min(command.seconds, settings.timeout_seconds or settings.timeout_sec or _LONGEST_SECONDS)
        argv, env = _argv(command.command, sandbox), workspace.skill_env(skill) if skill else {}
        if sandbox:
            finished, not_kept = self._sandboxed(
                session, sandbox, skill, Task(argv, env, seconds, {}, False, ())
            )
        else:
            plain = {name: value for name in _PASSED_ON if (value := workspace.host.getenv(name))}
            finished, not_kept = run_process(argv, seconds, plain | env, workspace.path), {}
        return Ran(finished.status, self._told(finished, session, env.values()), not_kept)

    def tool(self, session: Session | str, ask: Callable[[Command, str], object] | None = None) -> Tool:
        """The `exec` tool. A command that needs approval is handed to `ask`, with the reason."""
        return Tool(_ExecTool(self, self._workspace.session(session), ask).exec, session=session)

    def _settings(self, session: Session) -> ExecSettings:
        agent = find_agent(self._workspace.config, session.agent)
        return agent.config.block(ExecSettings, "tools", "exec").overlaid(agent.tools(ExecSettings, "exec"))

    def _skill(self, command: Command) -> Skill | None:
        usable = usable_skills(self._workspace, command.session) if command.skill else ()
        return next((each for each in usable if each.name == command.skill), None)

    def _sandboxed(
        self, session: Session, sandbox: Sandbox, skill: Skill | None, task: Task
    ) -> tuple[Finished, dict[str, str]]:
        workspace = self._workspace
        files, config = workspace.files(session), workspace.config
        before = {} if sandbox.workspace_access == "none" else files.copy()
        places = {workspace.path: ROOT}
        if skill:
            folder = paths.parent(skill.path)
            inside = paths.relative(folder, workspace.path) or _OUTSIDE_SKILL
            before |= {f"{inside}/{name}": data for name, data in files.copy(folder).items()}
            places = {folder: f"{ROOT}/{inside}", **places}
        # The prompt and the skills name this machine's paths.
        known = re.compile("|".join(rf"(?<![\w./-]){re.escape(each)}(?![\w.-])" for each in places))
        task = task._replace(
            argv=[known.sub(lambda found: places[found[0]], each) for each in task.argv],
            files=before,
            is_writable=sandbox.workspace_access == "rw",
            private=[
                os.path.realpath(each) for each in (workspace.path, config.state_dir, *self._private) if each
            ],
        )
        finished, left = run_in_sandbox(sandbox.backend, find_agent(config, session.agent), task)
        return finished, {} if left is None else _keep(files, before, left)

    def _told(self, finished: Finished, session: Session, given: Iterable[str]) -> str:
        """Masked before it is cut, so that no secret gets past in halves."""
        text = (finished.head + finished.tail).decode(errors="replace")
        # By line too, since a shell may join the lines of a key.
        pieces = (piece.strip() for value in given for piece in (value, *value.splitlines()))
        known = known_secrets(self._workspace.config, self._workspace.host).union(
            filter(is_worth_hiding, pieces)
        )
        text = mask(text, find_known(text, known) if session.is_owners else find_secrets(text, known))
        if len(text) <= _OUTPUT_CHARS:
            return text
        half, lost = _OUTPUT_CHARS // 2, len(text) - _OUTPUT_CHARS + finished.dropped
        return f"{text[:half]}\n[… about {lost:,} characters are left out …]\n{text[-half:]}"


@dataclass(frozen=True)
class _ExecTool:
    shell: Shell
    session: Session
    ask: Callable[[Command, str], object] | None

    def exec(
        self,
        command: Annotated[str, Field(description="For sh. Pipes and the like may need approval")],
        skill: Annotated[str, Field(description="A skill whose files and variables it needs")] = "",
        timeout: Annotated[int, Field(ge=1, description="In seconds")] = 60,
    ) -> Result:
        """Run a command in the workspace. A sandbox keeps only changes to the workspace's files."""
        wanted = Command(self.session, command, skill, timeout)
        if self.ask and (decision := self.shell.check(wanted)).verdict == "ask":
            self.ask(wanted, decision.reason)
            return {"waiting": "It has not run. The owner has been asked, and you will be told the outcome."}
        return self.shell.run(wanted).to_dict()


def _keep(files: Files, before: Tree, left: Left | str) -> dict[str, str]:
    """What was not kept, and why. The command has run, so no fault here may cost its result."""
    if isinstance(left, str):
        return {"*": f"no change was kept, as the files could not be read back: {left}"}
    try:
        refused = files.apply(before, left.files, dict.fromkeys(left.others, "only regular files are kept"))
    except HostError as error:
        logging.getLogger("openclaw_core").error(
            "a command's changes were not kept: %s", one_line(str(error))
        )
        return {"*": "the storage failed, so some changes may not have been kept"}
    return refused | dict.fromkeys(left.new_empty_folders(before), "an empty folder is not kept")


def usable_skills(workspace: Workspace, session: Session) -> list[Skill]:
    """Those that the session's model is told of. The owner may also use those kept from models."""
    offered = {each.path for each in workspace.snapshot(session).skills}
    return [
        each
        for each in workspace.skills()
        if each.path in offered or (session.is_owners and each.status == "ready" and not each.offered)
    ]


def _argv(command: str, sandbox: Sandbox) -> list[str]:
    """A plain command runs without a shell, so that the allowlist can vouch for it."""
    if not _NEEDS_SHELL.search(_QUOTED.sub("_", command)):
        return shlex.split(command) or [command]
    return ["cmd", "/d", "/c", command] if sys.platform == "win32" and not sandbox else ["sh", "-c", command]
