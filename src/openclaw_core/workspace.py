"""The facade: the public calls on a workspace, their arguments and their manual."""

from collections.abc import Iterable, Mapping
from copy import copy
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from .budget.limits import Budget
from .budget.tokenizers import counter_for
from .budget.window import for_prompt, for_turns
from .config import settings as configuration
from .config.install import absolute_argument
from .config.model import Config
from .config.settings import Choice, ConfigArgument, config_source
from .config.visit import Visit
from .errors import StrPath, UsageError, as_list, as_path, expect, expect_function, host_faults
from .files.reader import Reader
from .host.base import Host
from .host.choice import is_writable, readable, writable
from .live import LiveWorkspace
from .prompt.assembly import assemble_prompt
from .prompt.frame import tool_schemas
from .prompt.layout import DEFAULT_LAYOUT, Layout
from .prompt.memo import Memo
from .prompt.result import Prompt
from .prompt.snapshot import Snapshot
from .search.embedder import Embedder, Progress
from .session import Session
from .skills.gates import configured_env
from .skills.skill import Skill

if TYPE_CHECKING:
    from .analysis.analysis import Analysis
    from .chat import Chat
    from .doctor.findings import Findings
    from .memory.index import IndexedNotes
    from .memory.memory import Memory
    from .prompt.persona import Identity
    from .search.results import Ranking
    from .skills.listing import SkillList
    from .tools.files import Files
    from .tools.tool import Tool

_NO_BUDGET = Budget()


def assemble(snapshot: Snapshot, budget: Budget | None = None) -> Prompt:
    """The prompt for a snapshot. The same snapshot and budget give the same bytes in any process.

    Raises:
        BudgetError: `budget.tokens` cannot hold even the prompt's frame.
        TokenizerError: The tokenizer is unknown, or its vocabulary is not at hand.
    """
    expect("snapshot", snapshot, Snapshot)
    budget = _budget(budget, ())
    return assemble_prompt(snapshot, budget, counter_for(budget), Memo())


@host_faults
def load_config(
    source: ConfigArgument = None, host: Host | None = None, *, profile: str | None = None
) -> Config:
    """Read a config once, from a path, a mapping or, with neither, the installed OpenClaw of that `profile`.

    >>> load_config({"session": {"mainKey": "home"}}).at("session", "mainKey")
    'home'

    Raises:
        ConfigError: It cannot be read, or a key that shapes prompts has the wrong type.
    """
    expect("profile", profile, str | None)
    host = readable(host)
    return configuration.load_config(Reader(host), config_source(host, source), profile)


class Workspace:
    """An agent's folder. Every call sees the files as they are now. Safe to share between threads.

    >>> import openclaw_core as oc
    >>> workspace = oc.Workspace("/ws", host=oc.VirtualHost({"/ws/SOUL.md": "Be brief."}))
    >>> "Be brief." in workspace.prompt("main").text
    True

    Args:
        path: The folder.
        config: A path, a mapping or a Config. By default, an openclaw.json in the folder's parent; if
            there is none, nothing outside the folder is read.
        host: Where the files are. By default, this computer.
        layout: What goes into a prompt, and for whom.
        agent: The agent's id. By default, the one whose folder this is.
        profile: Use the config of the install in `~/.openclaw-<profile>`.

    Raises:
        WorkspaceNotFound: There is no such folder or agent. Any later call may raise this too.
        ConfigError: The config cannot be read. Likewise.
        HostError: The storage failed. Likewise.
    """

    def __init__(
        self,
        path: StrPath,
        config: ConfigArgument = None,
        host: Host | None = None,
        layout: Layout | None = None,
        *,
        agent: str | None = None,
        profile: str | None = None,
    ) -> None:
        if not path:
            raise UsageError("a workspace needs a path; Workspace.discover() finds the installed one")
        self._start(path, config, readable(host), layout, agent, profile)

    @classmethod
    def discover(
        cls,
        agent: str | None = None,
        host: Host | None = None,
        layout: Layout | None = None,
        *,
        config: ConfigArgument = None,
        profile: str | None = None,
    ) -> Self:
        """The workspace of an agent of the installed OpenClaw, found as OpenClaw finds it.

        It takes and raises what `Workspace` does. Without `agent`, it is the default agent's.
        """
        workspace = cls.__new__(cls)
        workspace._start(None, config, readable(host), layout, agent, profile)
        return workspace

    @host_faults
    def _start(
        self,
        path: StrPath | None,
        config: ConfigArgument,
        host: Host,
        layout: Layout | None,
        agent: str | None,
        profile: str | None,
    ) -> None:
        expect("layout", layout, Layout | None)
        expect("agent", agent, str | None)
        expect("profile", profile, str | None)
        layout = layout or DEFAULT_LAYOUT
        folder = None if path is None else absolute_argument(host, "path", path)
        choice = Choice(folder, config_source(host, config), agent, profile, layout.link_targets)
        self._live = LiveWorkspace(host, layout, choice)
        visit = self._live.visit("main")
        visit.tree()  # So a missing folder or a broken config is reported now.
        self._first_agent = visit.settings.agent.id

    @property
    def path(self) -> str:
        """The folder, absolute and with forward slashes."""
        return self._live.open()[1].root

    @property
    def config(self) -> Config:
        """The config as it is now."""
        config = self._live.open()[1].config
        self._live.log.report(config.diagnostics)
        return config

    @property
    def agent(self) -> str:
        """The id of the agent whose workspace this is."""
        return self._live.open()[1].agent.id

    @property
    def host(self) -> Host:
        """Where the files are."""
        return self._live.host

    @property
    def identity(self) -> "Identity":
        """The fields of IDENTITY.md."""
        return self.snapshot("main", skills=()).identity

    def with_config(self, config: Config, agent: str | None = None) -> Workspace:
        """This workspace, or that of another `agent` of `config`, under a config that no longer changes."""
        expect("config", config, Config)
        live = self._live
        agent = agent or self._first_agent
        if live.choice.folder and agent == self._first_agent:
            return Workspace(live.choice.folder, config, live.host, live.layout, agent=agent)
        return Workspace.discover(agent, live.host, live.layout, config=config, profile=live.choice.profile)

    def session(self, session: Session | str) -> Session:
        """The Session that a kind, such as "main", or an OpenClaw session key stands for under this config.

        Raises:
            UsageError: It is neither, or is another agent's. So does every method that takes a session.
        """
        return self._live.visit(session).session

    def prompt(
        self,
        session: Session | str,
        budget: Budget | None = None,
        skills: Iterable[Skill] | None = None,
        tools: Iterable[object] = (),
        recall: str | None = None,
        *,
        sandbox: object = None,
    ) -> Prompt:
        """The system prompt for a session. A file that cannot be read gives a diagnostic, and the rest loads.

        Args:
            session: A kind, a key or a Session.
            budget: Limits, in place of the config's and the defaults.
            skills: Some or all of an earlier `skills()`, used without a new scan.
            tools: Those that the model has, as names, functions, schemas or tool objects.
            recall: The user's message, to quote the remembered passages that match it.
            sandbox: What `gateway.sandbox_for` gave, so that the model is told.

        Raises:
            BudgetError: `budget.tokens` cannot hold even the prompt's frame.
            TokenizerError: The tokenizer is unknown, or its vocabulary is not at hand.
            UsageError: `tools` were made for someone else's session.
        """
        tools = self._own_tools(session, tools)
        inputs = self._live.inputs(self._live.visit(session), skills, tools, recall, sandbox)
        return self._live.prompt(inputs, _budget(budget, tools))

    async def aprompt(
        self,
        session: Session | str,
        budget: Budget | None = None,
        skills: Iterable[Skill] | None = None,
        tools: Iterable[object] = (),
        recall: str | None = None,
        *,
        sandbox: object = None,
    ) -> Prompt:
        """`prompt`, in a worker thread."""
        from asyncio import to_thread

        return await to_thread(self.prompt, session, budget, skills, tools, recall, sandbox=sandbox)

    def chat(
        self,
        session: Session | str,
        budget: Budget | None = None,
        tools: Iterable[object] = (),
        embedder: Embedder | None = None,
        *,
        sandbox: object = None,
        state: Mapping[str, Any] | None = None,
    ) -> "Chat":
        """A conversation: an opening prompt that is held, and a small turn for each message.

        It takes and raises what `prompt` does, and:

        Args:
            embedder: As for `memory`. Instructions and skills are then found by meaning too.
            state: An earlier chat's `state`, to go on with it.

        Raises:
            UsageError: `state` is damaged, or another session's.
        """
        from .chat import Chat, Sources

        expect("state", state, Mapping | None)
        expect_function("embedder", embedder)
        tools = self._own_tools(session, tools)
        budget = for_turns(_budget(budget, tools))

        def current(visit: Visit) -> Snapshot:
            return self._live.snapshot(self._live.inputs(visit, None, tools, None, sandbox))

        @host_faults
        def look() -> "tuple[Snapshot, IndexedNotes | None, date]":
            visit = self._live.visit(session)
            notes = (
                self._live.memory.notes(visit.host, visit.access)
                if visit.access.audience.has_memory
                else None
            )
            self._live.log.report(notes.diagnostics if notes else ())
            return current(visit), notes, visit.now.date()

        opening = partial(self._live.assemble, budget=budget)
        sources = Sources(
            lambda: current(self._live.visit(session)), look, opening, lambda: self._live.finder
        )
        return Chat(sources, budget, embedder, state)

    def snapshot(
        self,
        session: Session | str,
        skills: Iterable[Skill] | None = None,
        tools: Iterable[object] = (),
        recall: str | None = None,
        *,
        sandbox: object = None,
    ) -> Snapshot:
        """All that the session may see now, for `assemble`. The arguments are those of `prompt`."""
        return self._live.snapshot(
            self._live.inputs(
                self._live.visit(session), skills, self._own_tools(session, tools), recall, sandbox
            )
        )

    def skills(self) -> "SkillList":
        """Every skill found, whatever became of it, by name and then by precedence."""
        from .skills.listing import SkillList

        found = self._live.scan(*self._live.open())
        self._live.log.report(found.diagnostics)
        return SkillList(found.skills, found.diagnostics)

    def read_skill(
        self, skill: Skill | str, file: StrPath | None = None, *, session: Session | str = "main"
    ) -> str:
        """A skill's body with `{baseDir}` filled in or, given `file`, that file from its folder.

        For a `session` that is not the owner's, secrets are masked.

        Raises:
            UsageError: There is no such skill or file.
            AccessDenied: `file` lies outside the skill's folder, is hidden, or is made to hold secrets.
        """
        return self._live.read_skill(session, skill, None if file is None else as_path("file", file))

    @host_faults
    def skill_env(self, skill: Skill | str) -> dict[str, str]:
        """The variables that a skill needs or the config sets for it, secrets included, for its process.

        Raises:
            UsageError: There is no such skill.
        """
        host, settings = self._live.open()
        getenv = partial(Reader(host).getenv, configured=settings.config.variables)
        return configured_env(self._live.scan(host, settings).find(skill).manifest, settings.config, getenv)

    def memory(
        self,
        session: Session | str,
        embedder: Embedder | None = None,
        ranking: "Ranking | None" = None,
        *,
        budget: Budget | None = None,
    ) -> "Memory":
        """The session's memory: the owner's, or a chat's own.

        Args:
            session: A kind, a key or a Session.
            embedder: A function from a list of texts to a list of vectors, to search by meaning too.
            ranking: Tunes the order of hits.
            budget: That of the session's prompt, by which `fullness` and `archive` measure MEMORY.md.

        Raises:
            AccessDenied: The session has no memory, as a cron job or a group without a key has none.
        """
        from .memory.memory import Memory
        from .search.results import Ranking

        expect("ranking", ranking, Ranking | None)
        expect_function("embedder", embedder)
        live = self._live
        room = partial(live.long_term_room, session, _budget(budget, ()))
        return Memory(
            partial(live.visit, session), live.memory, live.log, room, embedder, ranking or Ranking()
        )

    def files(self, session: Session | str) -> "Files":
        """The workspace's files as the session may read and write them, and that rule for your own tools."""
        from .tools.files import Files

        self.session(session)  # So that a mistyped kind fails now.
        return Files(self._live, session, partial(self.memory, session))

    def tools(
        self,
        session: Session | str,
        *,
        write: bool = True,
        files: bool = False,
        embedder: Embedder | None = None,
        budget: Budget | None = None,
    ) -> list["Tool"]:
        """The tools for this session, bound to it. `gateway.allowed_tools` applies the config's policy.

        Args:
            session: A kind, a key or a Session.
            write: If false, no tool changes anything.
            files: Add `read`, `ls`, `write` and `edit`, under the session's rights.
            embedder: As for `memory`.
            budget: Its `window` sets how much one result may hold.
        """
        from .tools.context_tools import ContextTools
        from .tools.file_tools import FileTools
        from .tools.memory_tools import MemoryTools
        from .tools.toolbox import session_tools

        expect("write", write, bool)
        expect("files", files, bool)
        live, limits = self._live, _budget(budget, ())
        visit, skills = live.visit(session), live.layout.slot("skills")
        audience = visit.access.audience
        return session_tools(
            MemoryTools(partial(self.memory, session, embedder, budget=budget), audience.long_term, limits),
            ContextTools(
                partial(self.snapshot, session),
                partial(live.find_skills, session, embedder=embedder),
                partial(live.read_skill, session),
                self.skills,
                limits,
            ),
            FileTools(self.files(session), limits) if files else None,
            visit,
            session,
            write=write and is_writable(live.host),
            skills=skills is not None and visit.session.kind in skills.sessions,
        )

    @host_faults
    def embed(
        self, embedder: Embedder, session: Session | str = "main", progress: Progress | None = None
    ) -> int:
        """Embed a session's memory and skills now, so that no search has to wait. Returns their passages.

        A `CachedEmbedder` keeps the vectors for later processes. `progress` is called with `(done, total)`,
        first for the new passages of memory and then for those of skills.
        """
        if not callable(embedder):
            raise UsageError(f"embedder must be a function, not {type(embedder).__name__}")
        expect_function("progress", progress)
        visit, chooser = self._live.visit(session), self._live.chooser
        work = [(chooser.engine, chooser.corpus(self.snapshot(session).skills))]
        if visit.access.audience.has_memory:
            notes = self._live.memory.notes(visit.host, visit.access)
            work.insert(0, (notes.engine, notes.corpus))
        return sum(
            len(engine.vectors(corpus, embedder).of(corpus, progress))
            for engine, corpus in work
            if corpus.size
        )

    def analyze(
        self,
        session: Session | str = "main",
        budget: Budget | None = None,
        tools: Iterable[object] = (),
        *,
        on: date | str | None = None,
    ) -> "Analysis":
        """Where a prompt's tokens go, and which could be saved. It takes what `prompt` does.

        With `on`, a date or `YYYY-MM-DD`, it is the prompt that today's files would give on that day.
        """
        from .analysis.analysis import Analysis, Sources

        expect("budget", budget, Budget | None)
        then, tools, live = copy(self), self._own_tools(session, tools), self._live
        if on is not None:
            then._live = LiveWorkspace(live.host, live.layout, live.choice, _day(on))
        snapshot = then.snapshot(session, tools=tools)
        sources = Sources(
            lambda limits: live.assemble(snapshot, _budget(limits, tools)),
            partial(then.chat, session, tools=tools),
            partial(live.skill_bodies, session),
            tool_schemas(tools) if tools else "",
        )
        return Analysis(sources, budget or _NO_BUDGET)

    @host_faults
    def doctor(self) -> "Findings":
        """All that is wrong or unwise here, each with its place and its fix. It is for the owner's eyes."""
        from .doctor.examination import examine

        return examine(*self._live.open(), [self.prompt(kind) for kind in ("main", "heartbeat", "boot")])

    @host_faults
    def repair(self, dry_run: bool = False) -> list[str]:
        """Make the doctor's fixes that lose nothing. Returns what was done or, in a dry run, would be.

        Raises:
            UsageError: The host is read-only.
        """
        from .doctor.repair import repair

        expect("dry_run", dry_run, bool)
        return repair(
            writable(self._live.host), self._live.open()[1], self.prompt("main", skills=()), dry_run
        )

    def _own_tools(self, session: Session | str, tools: Iterable[object]) -> list[object]:
        """Tools keep the rights of the session that they were made for, so in another's chat they leak."""
        listed: list[object] = [tools] if isinstance(tools, str) else as_list("tools", tools)
        marks = (getattr(tool, "session", None) for tool in listed)
        for bound in dict.fromkeys(each for each in marks if isinstance(each, Session | str)):
            if bound == session:
                continue
            theirs, own = self.session(bound), self.session(session)
            is_private = theirs.is_owners or theirs.key is not None
            if is_private and theirs != own and not (theirs.is_owners and own.is_owners):
                raise UsageError(
                    f"these tools act for another session, a {theirs.kind} one; "
                    "give each session its own, from ws.tools(session)"
                )
        return listed

    def __repr__(self) -> str:
        return f"<Workspace {self._live.choice.folder or '(discovered)'}>"


def _budget(budget: Budget | None, tools: Iterable[object]) -> Budget:
    expect("budget", budget, Budget | None)
    return (
        for_prompt(budget, tool_schemas(tools))
        if budget and budget.window is not None
        else budget or _NO_BUDGET
    )


def _day(given: date | str) -> date:
    expect("on", given, date | str)
    try:
        return date.fromisoformat(str(given)[:10])
    except ValueError:
        raise UsageError(f"on must be a date such as 2026-03-23, not {given!r}") from None
