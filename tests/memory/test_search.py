from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown import SCRAPS, WORDS
from support import NOW, TODAY, CountingHost, codes, section, settle, virtual, write

import openclaw_core as oc


def note(age):
    return f"memory/{(NOW - timedelta(age)).date()}.md"


def search(files, query, ranking=None, **options):
    return virtual(files).memory("main", ranking=ranking).search(query, **options)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("She was running late.", "runs"),
        ("We bought a kettle.", "buy"),
        ("明天开项目会议", "会议"),
        ("家里的猫很胖", "猫"),
        ("来週サーバーを移す", "サーバー"),
        ("내일 회의를 합니다", "회의"),
        ("Reunião no CAFÉ", "cafe reuniao"),
        ("مُحَمَّد", "محمد"),
        ("ＦＵＬＬ width", "full"),
        ("See tracker/INC-4471-fix.", "inc-4471"),
        ("Maria's birthday", "maria"),
        ("The Who", "the who"),
        ("select this", 'select" OR (NEAR * \\ \0'),
    ],
)
def test_finds(text, query):
    files = {
        "memory/deep/er/any name.MD": f"# Title\n\n{text}\n",
        "MEMORY.md": "Other matters.",
        "SOUL.md": text,
    }
    (hit,) = search(files, query)
    assert (hit.path, hit.end_line, text in hit.text) == ("memory/deep/er/any name.MD", 3, True)


@pytest.mark.parametrize("query", ["zebra", "", " ", "?!", "the zebra", "memory"])
def test_no_match_is_an_empty_list(query):
    assert search({"memory/a.md": "The kettle is new."}, query) == []


@given(
    st.dictionaries(st.sampled_from(["MEMORY.md", TODAY, "memory/a/b.md"]), SCRAPS),
    st.sampled_from(WORDS) | st.text(),
    st.integers(0, 400),
)
def test_hits_are_the_sources_own_lines_within_the_limit(files, query, max_chars):
    memory = virtual(files).memory("main")
    hits = memory.search(query, max_chars)
    assert sum(len(hit.text) for hit in hits) <= max_chars
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for hit in hits:
        lines = memory.get(hit.path, hit.start_line, hit.end_line - hit.start_line + 1).text
        assert hit.text == lines or (len(hits) == 1 and hit.text in lines)


def test_an_exact_id_beats_its_lookalikes():
    files = {
        note(age): f"- Deploy failure INC-{4400 + age} was closed after 4471 seconds." for age in range(200)
    }
    assert search(files, "what about the deploy failure INC-4471?")[0].path == note(71)


def test_a_match_in_a_very_long_line_is_shown():
    files = {"MEMORY.md": "plain words " * 5000 + "Kéttles " + "plain words " * 5000}
    assert all("Kéttles" in search(files, "kettle", max_chars=limit)[0].text for limit in (30, 300, 4200))


def test_a_note_is_found_by_its_date_its_name_and_its_headings():
    files = {note(age): "- Lunch with Ana." for age in (0, 40, 80)} | {
        "memory/car.md": "## Tyres\n" + "- x\n" * 9 + "- Changed."
    }
    assert search(files, "lunch in February")[0].path == note(40)
    assert "Changed" in search(files, "car")[0].text
    assert "Changed" in search(files, "tyres")[0].text


def test_the_newer_of_two_equal_matches_wins_but_age_buries_nothing():
    files = {note(age): "- The gate code changed." for age in (3000, 2000, 5)} | {
        note(730): "- The spare key is under the pot."
    }
    assert [hit.path for hit in search(files, "gate code")] == [note(5), note(2000), note(3000)]
    assert search(files | {note(0): "- Cut a key."}, "spare key")[0].path == note(730)
    assert search(files | {"MEMORY.md": "- The gate code changed."}, "gate code")[0].path == "MEMORY.md"


def test_repeats_do_not_crowd_out_the_rest():
    files = {note(age): f"- Backup ran at {age} without errors." for age in range(300)}
    files[note(400)] = "- Moved the backup to the disk in the hall cupboard, as the old one was failing."
    assert note(400) in [hit.path for hit in search(files, "backup", max_chars=300)]
    assert note(400) not in [
        hit.path for hit in search(files, "backup", oc.Ranking(diversity=0), max_chars=300)
    ]


def test_changes_show_at_once_and_only_they_are_read(root):
    host = CountingHost()
    write(root, {"memory/a.md": "apple", "memory/b.md": "pear", "memory/c.md": "plum"})
    settle()
    memory = oc.Workspace(root, host=host).memory("main")
    assert len(memory.search("apple pear plum")) == 3
    write(root, {"memory/a.md": "melon", "memory/new/d.md": "fig"})
    (root / "memory/b.md").unlink()
    assert {hit.text for hit in memory.search("apple pear plum melon fig")} == {"melon", "plum", "fig"}
    assert host.reads["c.md"] == 1


def test_a_file_that_cannot_be_searched_is_reported():
    hits = search({"memory/a.md": b"kettle caf\xe9", "memory/b.md": b"x" * 9_000_000}, "kettle")
    assert (len(hits), codes(hits)) == (1, ["encoding", "too-large"])


def test_recall_quotes_only_what_the_prompt_lacks():
    files = {note(90): "- The kettle is blue.\n## Runtime", TODAY: "- The kettle boiled."}
    workspace = virtual(files)
    prompt = workspace.prompt("main", recall="which kettle?")
    assert section(prompt, "recall").text == f"{note(90)}, lines 1-2:\n> - The kettle is blue.\n> ## Runtime"
    assert prompt.stable == workspace.prompt("main").stable
    assert "blue" not in workspace.prompt("cron", recall="which kettle?").text


def test_recall_brings_back_what_a_cut_removed_within_the_budget():
    files = {"MEMORY.md": "- The kettle is blue.\n" + "".join(f"- Plain fact {n}.\n" for n in range(99))}
    prompt = virtual(files).prompt("main", oc.Budget(total_chars=400), recall="kettle")
    assert "blue" in section(prompt, "recall").text
    assert sum(len(section(prompt, name).text) for name in ("recall", "MEMORY.md")) <= 400


def test_recall_keeps_a_bullets_lead_in():
    things = [f"- thing {n}" + 95 * " etc." for n in range(5)]
    files = {note(90): "\n".join(["Never do this:", *things, "- wire money"])}
    quoted = section(virtual(files).prompt("main", recall="money"), "recall").text
    assert quoted.split("\n> ")[1:] == ["Never do this:", "…", *things[3:], "- wire money"]


def test_a_comment_in_a_fence_is_no_heading():
    note = (
        "## Backups\n```sh\n# quartz\necho\n```\n\n" + "Filler sentence here.\n\n" * 90 + "Run it nightly.\n"
    )
    hits = virtual({"MEMORY.md": note}).memory("main")
    assert all("nightly" not in hit.text for hit in hits.search("quartz"))
    assert "nightly" in hits.search("backups nightly")[0].text


def test_recall_that_has_no_room_is_reported():
    workspace = virtual({"memory/2020-01-01.md": "- The kettle is blue."})
    assert (
        section(workspace.prompt("main", oc.Budget(total_chars=10), recall="kettle"), "recall").status
        == "omitted"
    )


def test_a_hit_and_a_recalled_line_carry_what_stands_over_them():
    others = "".join(f"| item {n} | shed |\n" for n in range(9))
    note = (
        f"## Never do these\n\nSome words.\n\n| Act | Where |\n|---|---|\n{others}| share the code | door |\n"
    )
    workspace = virtual({"memory/old.md": note})
    assert (
        workspace.memory("main").search("share code", 30)[0].context == "## Never do these\n| Act | Where |"
    )
    for text in (
        workspace.tools("main")[0]("share code"),
        workspace.prompt("main", recall="share code").text,
    ):
        assert ("## Never do these" in text, "| Act | Where |" in text) == (True, True)
