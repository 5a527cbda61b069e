"""A workspace as it stands: it joins a Host, the loaders and assembly, and owns the caches."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from .budget.limits import FILE_CHARS, Budget, LineRanges
from .budget.tokenizers import counter_for
from .config.main_key import why_main_key_is_shared
from .config.model import first_set
from .config.session_keys import is_main_key, read_session
from .config.settings import Choice, Settings, load_settings
from .config.visit import Visit, screen_for
from .config.zones import zone_name
from .diagnostics import Diagnostic, OnceLog
from .errors import UsageError, as_list, expect, host_faults
from .files.audience import LONG_TERM
from .files.cache import MEBIBYTE, Cache
from .files.reader import FreshCache
from .files.tree import Access
from .host.base import Host
from .memory.store import MemoryStore
from .prompt.assembly import assemble_prompt
from .prompt.composing import SnapshotInputs, make_snapshot
from .prompt.frame import tool_names
from .prompt.layout import Layout
from .prompt.loading import LoadedFiles, load_files
from .prompt.memo import Memo
from .prompt.result import Prompt
from .prompt.snapshot import Snapshot
from .search.embedder import Embedder
from .session import Session
from .skills.catalog import Listing
from .skills.loading import load_skills
from .skills.reading import read_skill
from .skills.skill import Skill
from .skills.skill_set import GivenSkills, SkillSet, skill_set

if TYPE_CHECKING:
    from .prompt.turns.needs import Finder
    from .search.corpus import Corpus
    from .skills.choosing import SkillChooser


class LiveWorkspace:
    """Each call checks what it has cached against the host, so nothing here goes stale."""

    def __init__(self, host: Host, layout: Layout, choice: Choice, day: date | None = None) -> None:
        """`day` stands in for today."""
        self.host, self.layout, self.choice, self._day = host, layout, choice, day
        self._settings: FreshCache[Settings] = FreshCache(1)
        self._sharing: FreshCache[tuple[Diagnostic, ...]] = FreshCache(1)
        self._files: FreshCache[LoadedFiles] = FreshCache(512)
        self._scans: FreshCache[SkillSet] = FreshCache(1)
        self._skill_texts: FreshCache[Corpus] = FreshCache(4, 64 * MEBIBYTE)
        self._skill_sets: Cache[SkillSet] = Cache(16)
        self._snapshots: Cache[Snapshot] = Cache(64)
        self._prompts: Cache[Prompt] = Cache(256)
        self.memory, self._memo, self.log = MemoryStore(), Memo(), OnceLog()

    @cached_property
    def chooser(self) -> "SkillChooser":
        from .skills.choosing import SkillChooser

        return SkillChooser()

    @cached_property
    def finder(self) -> "Finder":
        from .prompt.turns.needs import Finder

        return Finder(self.chooser)

    @host_faults
    def open(self) -> tuple[Host, Settings]:
        """The host to use for one call, and the workspace as it stands."""
        host = self.host.view()
        return host, self._settings.get(host, None, lambda reader: load_settings(reader, self.choice))

    @host_faults
    def visit(self, given: Session | str) -> Visit:
        host, settings = self.open()
        session = read_session(given, settings.agent, lambda: bool(self._why_shared(host, settings)))
        screen = screen_for(session, settings.config, host)
        access = Access(settings.root, settings.link_targets, self.layout.audience(session), screen)
        now = settings.agent.local_time(host.now())
        return Visit(
            host, settings, session, access, datetime.combine(self._day, now.timetz()) if self._day else now
        )

    def _why_shared(self, host: Host, settings: Settings) -> tuple[Diagnostic, ...]:
        return self._sharing.get(
            host, settings, lambda reader: why_main_key_is_shared(reader, settings.config)
        )

    @host_faults
    def scan(self, host: Host, settings: Settings) -> SkillSet:
        return self._scans.get(host, settings, lambda reader: load_skills(reader, settings))

    @host_faults
    def read_skill(self, session: Session | str, skill: Skill | str, file: str | None) -> str:
        visit = self.visit(session)
        return read_skill(visit.tree(), self.scan(visit.host, visit.settings).find(skill), file)

    @host_faults
    def skill_bodies(self, session: Session | str, prompt: Prompt) -> list[str]:
        """One that cannot be read just now is empty."""
        visit, bodies = self.visit(session), []
        tree, skills = (
            visit.tree(),
            {each.path: each for each in self.scan(visit.host, visit.settings).skills},
        )
        for listing in prompt.snapshot.skills:
            try:
                bodies.append(read_skill(tree, skills[listing.path], None))
            except KeyError, UsageError:
                bodies.append("")
        return bodies

    @host_faults
    def find_skills(self, session: Session | str, task: str, embedder: Embedder | None) -> list[Listing]:
        from .search.results import Query
        from .skills.texts import load_texts

        visit = self.visit(session)
        skills, screen = self.snapshot(self.inputs(visit, None, (), None, None)).skills, visit.access.screen
        texts = self._skill_texts.get(
            visit.host,
            (skills, screen),
            lambda reader: load_texts(reader, screen, skills, self.chooser.engine.analyzer),
        )
        return self.chooser.best(skills, texts, Query(task, visit.now.date(), embedder=embedder))

    def _skills(self, visit: Visit, given: Iterable[Skill] | None) -> SkillSet:
        if given is None:
            found = self.scan(visit.host, visit.settings)
        else:
            skills = GivenSkills(as_list("skills", given))
            found = self._skill_sets.remember(skills, 0, lambda: skill_set(skills))
        if visit.session.is_owners:
            return found
        return self._skill_sets.remember(
            (found, visit.access.screen), 0, lambda: found.screened(visit.access.screen)
        )

    @host_faults
    def inputs(
        self,
        visit: Visit,
        skills: Iterable[Skill] | None,
        tools: Iterable[object],
        recall: str | None,
        sandbox: object,
    ) -> SnapshotInputs:
        expect("recall", recall, str | None)
        host, settings, session, access, now = visit
        # Of a session's key, only its chat's folder decides anything here. So all cron runs share one entry.
        key = (settings, session.kind, access, now.date())
        wants_recall = recall is not None and access.audience.has_memory
        is_demoted = session.kind == "direct" and is_main_key(settings.config, session.key or "")
        return SnapshotInputs(
            settings=settings,
            session=session,
            screen=access.screen,
            today=now.date(),
            zone=zone_name(now),
            files=self._files.get(host, key, lambda reader: load_files(reader, visit, self.layout)),
            skills=self._skills(visit, skills),
            tools=tool_names(tools),
            sandbox=str(sandbox) if sandbox else None,
            recall=self.memory.recall(host, access, recall or "", now.date()) if wants_recall else None,
            warnings=self._why_shared(host, settings) if is_demoted else (),
        )

    def snapshot(self, inputs: SnapshotInputs) -> Snapshot:
        if (snapshot := self._snapshots.get(inputs)) is None:
            snapshot = make_snapshot(inputs, self.layout)
            self._snapshots.put(inputs, snapshot, sum(len(each.text) for each in snapshot.contents))
            self.log.report(snapshot.diagnostics)
        return snapshot

    def prompt(self, inputs: SnapshotInputs, budget: Budget) -> Prompt:
        if (prompt := self._prompts.get((inputs, budget))) is None:
            prompt = self.assemble(make_snapshot(inputs, self.layout), budget)
            size = len(prompt.text) + sum(each.source_chars for each in prompt.sections)
            self._prompts.put((inputs, budget), prompt, size)
        return prompt

    def long_term_room(self, session: Session | str, budget: Budget) -> tuple[int, LineRanges]:
        """The characters that a session's prompt has for MEMORY.md, and the lines that it leaves out."""
        skills = () if budget.tokens is None else None  # Only under a token budget do they share its room.
        prompt = self.prompt(self.inputs(self.visit(session), skills, (), None, None), budget)
        slot = self.layout.slot(LONG_TERM)
        cap = first_set(slot and slot.max_chars, prompt.budget.file_chars, FILE_CHARS)
        for section in prompt.sections:
            if section.name.casefold() == LONG_TERM.casefold() and section.status in ("cut", "omitted"):
                is_total_binding = len(section.text) < 0.9 * cap
                everything = ((1, section.source.count("\n") + 1),)
                return len(section.text) if is_total_binding else cap, section.omitted or everything
        return cap, ()

    def assemble(self, snapshot: Snapshot, budget: Budget) -> Prompt:
        prompt = assemble_prompt(snapshot, budget, counter_for(budget), self._memo)
        self.log.report(prompt.diagnostics)
        return prompt
