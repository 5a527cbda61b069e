import json
import random
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GROUP, NOW, PROJECT, TODAY, YESTERDAY, local, posix_only, section, virtual, virtual_host

import openclaw_core as oc

FACTS = """# Memory

## People
- Ana lives in Porto.
  - She keeps bees.
- Rui lives in Braga.

## Places
- The shed key is under the pot.
"""


def memory_of(text, **more):
    return virtual({"MEMORY.md": text, **more}).memory("main")


def long_term(memory):
    return memory.get("MEMORY.md").text + "\n"


def tools_of(workspace, session="main"):
    tools = {tool.name: tool for tool in workspace.tools(session)}
    return lambda name, **arguments: json.loads(tools[f"memory_{name}"].run(arguments))


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [(b"", "utf-8", "\n"), (b"\xef\xbb\xbf", "utf-8", "\r\n"), (b"\xfe\xff", "utf-16-be", "\r\n")],
)
def test_every_change_keeps_the_encoding_and_line_ends(root, mark, encoding, newline):
    def stored(text):
        return mark + text.replace("\n", newline).encode(encoding)

    memory, file = local(root, {"MEMORY.md": stored(FACTS)}).memory("main"), root / "MEMORY.md"
    memory.replace("Porto.\n  - She keeps", "Évora.\n  - She sells")
    assert file.read_bytes() == stored(FACTS.replace("Porto", "Évora").replace("keeps", "sells"))
    memory.undo()
    assert file.read_bytes() == stored(FACTS)
    memory.append("- Inês is new.", long_term=True, heading="people")
    memory.forget("Rui")
    assert file.read_bytes() == stored(FACTS.replace("Rui lives in Braga", "Inês is new"))


@posix_only
def test_a_change_keeps_the_files_permissions_and_its_link(root):
    workspace = local(root, {"memory/real.md": FACTS})
    (root / "memory/real.md").chmod(0o640)
    (root / "MEMORY.md").symlink_to("memory/real.md")
    workspace.memory("main").replace("Porto", "Faro")
    assert "Faro" in (root / "memory/real.md").read_text()
    assert ((root / "MEMORY.md").is_symlink(), (root / "MEMORY.md").stat().st_mode & 0o777) == (True, 0o640)


def test_a_match_that_is_missing_or_ambiguous_is_refused_with_the_candidates():
    memory = memory_of(FACTS)
    with pytest.raises(oc.UsageError, match=r"more than once.*MEMORY.md:4: - Ana.*MEMORY.md:6: - Rui"):
        memory.replace("lives in", "left")
    with pytest.raises(oc.UsageError, match=r"does not hold.*closest are MEMORY.md:9: - The shed key"):
        memory.replace("the shed keys are under a pot", "")
    assert (long_term(memory), memory.history()) == (FACTS, [])
    assert memory.replace("lives in", "left", line=6).new == "- Rui left Braga."


@pytest.mark.parametrize("old", ["- Rui lives in Braga.", "- Rui lives in Braga.\n", "Rui lives in Braga"])
def test_removing_an_entry_leaves_no_bullet_behind(old):
    memory = memory_of(FACTS)
    memory.replace(old, "")
    assert long_term(memory) == FACTS.replace("- Rui lives in Braga.\n", "")


def test_a_change_made_meanwhile_is_not_overwritten(root):
    class Contested(oc.LocalHost):
        saves = 1

        def swap(self, path, old, new):
            if self.saves:
                self.saves -= 1
                with (root / "MEMORY.md").open("a") as editor:
                    editor.write("- Typed by hand.\n")
            return super().swap(path, old, new)

    (root / "MEMORY.md").write_text(FACTS)
    host = Contested({})
    memory = oc.Workspace(root, host=host).memory("main")
    memory.replace("Porto", "Faro")
    assert long_term(memory) == FACTS.replace("Porto", "Faro") + "- Typed by hand.\n"
    host.saves = 99
    with pytest.raises(oc.HostError, match="keeps changing"):
        memory.replace("Faro", "Beja")
    assert len(memory.history()) == 1


LINES = st.lists(st.sampled_from(["- a b", "- a b", "- c d", "  - e", "", "## H", "| f | g |"]), max_size=8)


@given(LINES, st.lists(st.tuples(st.integers(0, 7), st.sampled_from(["", "- x", "- a b\n- y"])), max_size=5))
def test_undoing_every_replacement_gives_the_file_back(lines, changes):
    text = "".join(f"{line}\n" for line in lines)
    host = virtual_host({"MEMORY.md": text})
    memory = oc.Workspace("/ws", host=host).memory("main")
    for index, new in changes:
        if old := memory.get("MEMORY.md", index + 1, 1).text:
            memory.replace(old, new, line=index + 1)
    while memory.history():
        memory.undo()
    assert host.read("/ws/MEMORY.md", 999).decode() == text


def test_undo_keeps_what_was_written_since_and_refuses_lines_that_changed():
    memory = memory_of(FACTS)
    removal = memory.replace("- Rui lives in Braga.", "")
    memory.replace("under the pot", "lost")
    memory.append("- New.", long_term=True, heading="Memory")
    memory.undo(removal)
    assert long_term(memory) == FACTS.replace("under the pot", "lost").replace("y\n", "y\n- New.\n", 1)
    memory.archive(0)
    with pytest.raises(oc.UsageError, match="changed or moved since"):
        memory.undo()


def test_stored_records_of_format_1_still_work():
    fixtures = PROJECT / "tests/memory/format_1"
    records = {f"memory/.{path.name}": path.read_bytes() for path in fixtures.iterdir()}
    memory = memory_of("- Ana lives in Faro.\n", **records, **{YESTERDAY: "- Old.\n- New.\n"})
    memory.undo()
    assert (long_term(memory), memory.review().notes[0].text) == ("- Ana lives in Porto.\n", "- New.")


def test_a_damaged_history_stops_a_replacement_and_says_what_to_do():
    with pytest.raises(oc.StoreError, match=r"memory/.undo.json is damaged.*delete it"):
        memory_of(FACTS, **{"memory/.undo.json": "{"}).replace("Porto", "Faro")


def test_an_entry_goes_under_its_heading_once():
    memory = memory_of(FACTS)
    assert not memory.append("- Eva rows.", long_term=True, heading="## people").is_repeat
    assert memory.append("* eva  rows", long_term=True).is_repeat
    assert not memory.append("- Eva rows.", long_term=True, heading="Sport").is_repeat
    assert (
        long_term(memory) == FACTS.replace("Braga.\n", "Braga.\n- Eva rows.\n") + "\n## Sport\n- Eva rows.\n"
    )
    assert not memory.append("- The code is aB3.", long_term=True).is_repeat
    assert not memory.append("- The code is Ab3.", long_term=True).is_repeat


def test_a_write_tells_the_model_how_full_memory_is_and_what_it_may_outdate():
    call = tools_of(virtual({"MEMORY.md": FACTS}, layout=oc.Layout().update("MEMORY.md", max_chars=200)))
    result = call("append", text="- Ana lives in Faro.", longTerm=True)
    assert (result["similar"]["line"], result["MEMORY.md"]) == (4, "148 of 200 characters (74%)")
    assert call("append", text="- Ana lives in Faro.", longTerm=True)["alreadyThere"]
    result = call("append", text=f"- {'Long story. ' * 9}", longTerm=True)
    assert "not in the prompt" in result["MEMORY.md"]
    assert "similar" not in result
    assert call("archive")["moved"]
    assert "not in the prompt" not in call("replace", old="Long story. " * 9, new="Short.")["MEMORY.md"]
    assert call("undo")["restored"].startswith("- Long story.")
    assert call("list")["undated"] == ["memory/archive/long-term-2026.md", "MEMORY.md"]


def test_forget_erases_from_files_history_drafts_and_vectors(root, tmp_path, monkeypatch):
    monkeypatch.setattr("openclaw_core.search.vector_cache.user_cache_path", lambda *_, **__: tmp_path)
    files = {
        "MEMORY.md": FACTS + "- Planning the annual fair.\n",
        YESTERDAY: "- Called\n  ANA about honey.\n- Rain.\n```\nana=1\nrui=2\n```\n",
        "memory/.0123456789abcdef.tmp": FACTS,
        "memory/old/x.md": b"- caf\xe9\n- Ana's number.\n",
    }
    workspace = local(root, files)
    embedder = oc.CachedEmbedder(lambda texts: [[len(text), "Ana" in text] for text in texts], "toy")
    workspace.embed(embedder)
    memory = workspace.memory("main")
    memory.replace("Ana lives in Porto", "Ana lives in Faro")
    workspace.embed(embedder)
    planned = memory.forget("ana", dry_run=True)
    assert "Ana" in long_term(memory)

    assert oc.Workspace(root).memory("main").forget("ana") == planned
    assert [each.place for each in planned] == [
        "MEMORY.md:4-5",
        f"{YESTERDAY}:1-2",
        f"{YESTERDAY}:5",
        "memory/old/x.md:2",
        "undo history of MEMORY.md:4",
    ]
    assert not any(b"ana" in path.read_bytes().lower() for path in root.rglob("*") if path.is_file())
    assert (root / "memory/old/x.md").read_bytes() == b"- caf\xe9\n"
    assert "Planning the annual" in long_term(memory)
    asked = []
    again = oc.CachedEmbedder(lambda texts: asked.extend(texts) or [[1, 1]] * len(texts), "toy")
    again(["- Ana lives in Porto.", "- Ana lives in Faro.", "- Ana's number."])
    assert len(asked) == 3


def test_forget_takes_one_of_several_plain_lines_and_finds_chinese():
    memory = memory_of("likes tea\nlives in Porto\nhas a cat\n- 他住在上海。\n")
    memory.forget("porto")
    memory.forget("上海")
    assert long_term(memory) == "likes tea\nhas a cat\n"
    with pytest.raises(oc.UsageError, match="letter or a digit"):
        memory.forget(" - ")


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("## Bob\n- Tea.\n## Ana\n- Nuts.\n", "Ana", "## Bob\n- Tea.\n## ...\n- Nuts.\n"),
        ("Ana’s key:\n- abc\n- def\n\n- Other.\n", "Ana's", "\n- Other.\n"),
        ("| phone |\n|---|\n| 1 |\n", "phone", "| ... |\n|---|\n| 1 |\n"),
        ("- Don't call.\n- The pin is **1234**.\n", "pin is 1234", "- Don't call.\n"),
        ("- Don't call.\n- Don rang.\n", "Don", "- Don't call.\n"),
        (f"Ana will {'soon ' * 12}join\nAcme in March.\nOther.\n", "Ana", "Other.\n"),
        ("- 他住在上\n  海。\n- 好。\n", "上海", "- 好。\n"),
    ],
)
def test_forget_takes_whole_entries_and_leaves_the_rest_meaning_what_it_did(before, text, after):
    memory = memory_of(before)
    memory.forget(text)
    assert long_term(memory) == after


def test_forget_reaches_earlier_forms_of_a_passage(tmp_path):
    asked = []
    embedder = oc.CachedEmbedder(lambda texts: asked.extend(texts) or [[1, 1]] * len(texts), "toy", tmp_path)
    workspace = virtual({"MEMORY.md": "- Ana\n  - is ill\n- Ana lives\n  in Porto\n"})
    memory = workspace.memory("main")
    for change in (
        lambda: memory.append("Ana rang."),
        lambda: memory.append("Bought milk."),
        lambda: memory.replace("Porto", "Faro"),
        lambda: memory.replace("ill", "well"),
    ):
        change()
        workspace.embed(embedder)
    memory.forget("Ana")
    stored, asked[:] = sorted(asked), []
    embedder(stored)
    assert (sorted(asked), memory.history()) == (stored, [])


def test_a_change_never_lands_on_someone_elses_entry():
    memory = memory_of("## Ana\n- ok\n### Food\n## Bob\n- ill\n  - since 8080\n### Food\n")
    edit = memory.replace("ok", "ill")
    memory.replace("ill", "away", line=2)
    for attempt, refusal in (
        (lambda: memory.undo(edit), "changed or moved"),
        (lambda: memory.replace("- ill", ""), "the lines under"),
        (lambda: memory.replace("since 80", "x"), "does not hold"),
        (lambda: memory.append("- Tea.", long_term=True, heading="Food"), "'Ana > Food' or 'Bob > Food'"),
    ):
        with pytest.raises(oc.UsageError, match=refusal):
            attempt()
    for heading in ("Bob > Food", "Ana > Food"):
        assert not memory.append("- Tea.", long_term=True, heading=heading).is_repeat


def test_an_archive_goes_by_the_date_that_starts_an_entry_and_keeps_steps_together():
    log = "## Log\n- June 3, 2026: c\n- June 2, 2026: b\n- June 1, 2026: a\n"
    memory = memory_of(f"## Me\n- Born 1985-03-02\n## Steps\n1. Stop\n2. Copy\n{log}")
    assert [each.text[-1] for each in memory.archive(memory.fullness().chars - 25)] == ["b", "a"]
    memory.replace("- Born 1985-03-02", "- Born 1985-03-02 <!-- pin -->")
    assert [each.text for each in memory.archive(memory.fullness().chars - 3)] == ["1. Stop", "2. Copy"]


def test_forget_erases_nothing_if_a_file_cannot_be_searched():
    memory = memory_of(FACTS, **{"memory/huge.md": b"x" * 9_000_000})
    with pytest.raises(oc.HostError, match=r"nothing was erased.*huge.md"):
        memory.forget("Ana")
    assert long_term(memory) == FACTS


def test_a_chat_keeps_up_its_own_notes_and_nothing_of_the_owners():
    workspace = virtual({"MEMORY.md": FACTS}, layout=oc.Layout().share("MEMORY.md"))
    owner, guest = workspace.memory("main"), workspace.memory(GROUP)
    owner.replace("Porto", "Faro")
    note = guest.append("- Ana visits. password: hunter2hunter2")
    for attempt in (
        lambda: guest.replace("Faro", "Beja"),
        guest.archive,
        lambda: guest.undo(*owner.history()),
    ):
        with pytest.raises(oc.AccessDenied):
            attempt()
    assert "hunter2" not in str(guest.replace("visits", "left", note))
    assert "hunter2" not in str(guest.undo())
    assert [each.path for each in guest.forget("Ana")] == [note]
    assert ("Ana lives in Faro" in long_term(owner), len(owner.history())) == (True, 1)
    assert not any("forget" in tool.name for tool in workspace.tools("main"))


def test_a_review_gives_each_line_until_it_is_marked():
    notes = {f"memory/2026-03-{day:02}.md": f"- Day {day}.\n- Again {day}.\n" for day in (1, 20, 21, 23)}
    memory = memory_of(FACTS + "- The shed key is under a pot.\n", **notes)
    first = memory.review(160)
    assert ([each.text for each in first.notes], first.has_more) == (["- Day 20.\n- Again 20."], True)
    assert [each.start_line for each in first.duplicates[0]] == [9, 10]
    assert memory.review(160) == first
    memory.mark_reviewed(first.bookmark)
    second = memory.review()
    memory.append("- While the model was thinking.")
    memory.mark_reviewed(second.bookmark)
    assert [(each.path, each.start_line) for each in memory.review().notes] == [(TODAY, 3)]
    with pytest.raises(oc.UsageError, match="review them again"):
        memory.mark_reviewed(second.bookmark)


def test_an_archive_takes_the_oldest_with_their_headings_and_leaves_the_pinned():
    old = "## 2024-01-05\n- Oldest.\n  - Its detail.\n\n"
    text = f"# Memory\n\n## 2026-03-01\n- Newest.\n\n{old}## 2023-01-01\n- Allergic. <!-- pin -->\n"
    memory = memory_of(text)
    assert [each.text for each in memory.archive(len(text) - 9)] == ["- Oldest.\n  - Its detail."]
    assert long_term(memory) == text.replace(old, "")
    (hit,) = memory.search("detail", 20)
    assert (hit.path, hit.context) == ("memory/archive/long-term-2026.md", "## 2024-01-05")
    assert old.strip() in memory.get(hit.path).text


MARKDOWN = ["- a", "  - b", "", "## H", "### I", "Never:", "| f |", "|---|", "```", "text", "<!-- pin -->"]


@given(st.lists(st.sampled_from(MARKDOWN), max_size=14), st.integers(0, 60))
def test_an_archive_loses_nothing(kinds, keep_chars):
    lines = [f"{line}{n}" if line[-1:].isalpha() else line for n, line in enumerate(kinds)]
    memory = memory_of("\n".join(lines))
    memory.archive(keep_chars)
    kept = {line for note in memory.notes() for line in memory.get(note.path).text.split("\n")}
    assert set(lines) - {""} <= kept


def test_one_line_gives_jobs_and_subagents_the_owners_memory():
    layout = oc.Layout().update("MEMORY.md", "notes", sessions=["main", "heartbeat", "cron", "subagent"])
    workspace = virtual({"MEMORY.md": FACTS}, layout=layout)
    assert workspace.memory("cron").replace("Porto", "Faro").line == 4
    assert ("Faro" in workspace.prompt("subagent").text, "Faro" in workspace.prompt(GROUP).text) == (
        True,
        False,
    )


WRITER = """
import sys, openclaw_core as oc
memory, name = oc.Workspace(sys.argv[1]).memory("main"), sys.argv[2]
for n in range(10_000):
    memory.append(f"- {name}-{n} new.", long_term=True, heading=f"Part {n % 3}")
    print(f"{name}-{n} ", flush=True)
    memory.replace(f"{name}-{n} new.", f"{name}-{n} changed.")
    print(f"{name}-{n} changed.", flush=True)
"""


def test_eight_writers_that_are_killed_lose_nothing_acknowledged(root):
    command = [sys.executable, "-c", WRITER, root]
    writers = [subprocess.Popen([*command, name], stdout=subprocess.PIPE, text=True) for name in "abcdefgh"]
    acknowledged = [writer.stdout.readline() + writer.stdout.readline() for writer in writers]
    for writer in writers:
        time.sleep(0.1)
        writer.kill()
        acknowledged.append(writer.communicate()[0])
    text = (root / "MEMORY.md").read_text()
    lines = "".join(acknowledged).splitlines()
    assert len(lines) > 16
    assert all(text.count(f"- {line}") == 1 for line in lines)
    assert oc.Workspace(root).memory("main").undo().old.endswith("new.")


def test_a_year_of_notes_and_reviews_keeps_what_is_true_and_drops_what_is_not():
    """The model is scripted, and knows only what the tools tell it."""
    rng, now, truth, outdated = random.Random(1), [NOW], {}, []
    host = virtual_host({}, clock=lambda: now[0])
    workspace = oc.Workspace("/ws", host=host, layout=oc.Layout().update("MEMORY.md", max_chars=4_000))
    call, heartbeat = tools_of(workspace), tools_of(workspace, "heartbeat")

    def distil(fact):
        subject = fact.partition(" is ")[0]
        for hit in heartbeat("search", query=subject, maxResults=50)["results"]:
            for line in hit["snippet"].split("\n"):
                if line.startswith(f"{subject} is ") and not hit["path"].startswith("memory/20"):
                    assert "error" not in heartbeat("replace", old=line, new="", path=hit["path"])
        result = heartbeat("append", text=fact, longTerm=True, heading=f"Block {len(subject) % 3}")
        if "not in the prompt" in result["MEMORY.md"]:
            heartbeat("archive")

    for day in range(364):
        subject = f"- The crop in bed{rng.randrange(250)}x"
        outdated += [truth[subject]] if subject in truth else []
        truth[subject] = f"{subject} is variety{day}x."
        call("append", text=truth[subject])
        now[0] += timedelta(1)
        if day % 7 == 6:
            review = heartbeat("review")
            for note in review["notes"]:
                distil(note["text"])
            assert heartbeat("review", done=review["bookmark"])["notes"] == []

    now[0] += timedelta(2)
    prompt, memory = workspace.prompt("main"), workspace.memory("main")
    assert (section(prompt, "MEMORY.md").status, len(outdated) > 100) == ("whole", True)
    assert not any(fact in prompt.text for fact in outdated)
    archived = [fact for fact in truth.values() if fact not in prompt.text]
    assert len(archived) > 50
    assert all(fact in memory.search(fact.partition(" is ")[0])[0].text for fact in archived)
