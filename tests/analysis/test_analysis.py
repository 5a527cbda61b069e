import json
from datetime import date
from html.parser import HTMLParser

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CL100K, GROUP, SAMPLE, TODAY, skill, virtual

import openclaw_core as oc
from openclaw_core.cli import main

BLOATED = SAMPLE.parent / "bloated"
RULE = "Never water the ferns at noon, and always write down how much they got."
VIEWS = ("savings", "tokens", "repeats", "similar_skills", "budgets", "bill")


def test_every_view_is_plain_rows():
    analysis = oc.Workspace(BLOATED).analyze(budget=oc.Budget(tokenizer=CL100K))
    for view in VIEWS:
        rows = getattr(analysis, view)()
        assert pandas.DataFrame(rows).shape[0] == len(json.loads(json.dumps(rows))) > 0
    tokens = pandas.DataFrame(analysis.tokens())
    assert tokens.tokens.sum() == analysis.prompt.tokens
    assert tokens.sort_values("tokens").heading.iloc[-1] == "Closing the glasshouses for winter"


@given(
    st.lists(
        st.sampled_from(["# A", "## B", "### C", "```", "", RULE, "- 先读规则，再回答。" * 3]), max_size=30
    ),
    st.integers(0, 600),
)
def test_any_prompt_can_be_drawn_and_a_repeat_is_of_what_is_sent(lines, chars):
    text = "\n".join(lines)
    analysis = virtual({"AGENTS.md": text, "SOUL.md": text}).analyze(budget=oc.Budget(total_chars=chars))
    assert "tokens, by file and heading" in analysis.html()
    assert sum(row["chars"] for row in analysis.repeats()) <= chars + len(lines)


def test_a_repeat_is_found_however_it_is_wrapped_and_in_chinese():
    chinese = "在删除任何文件之前，必须先询问主人的意见。"
    files = {
        "AGENTS.md": f"# A\n{RULE}\nOther.\n{chinese}",
        "SOUL.md": "Calm.\n\n> **" + RULE.upper().replace(", ", "**\n> "),
        "USER.md": chinese,
    }
    found = {
        (row["file"], row["lines"], row["same_as"], row["its_lines"])
        for row in virtual(files).analyze().repeats()
    }
    assert found == {("SOUL.md", "3-4", "AGENTS.md", "2"), ("USER.md", "1", "AGENTS.md", "4")}


def test_near_copies_are_told_from_one_template_filled_in_twice():
    body = " ".join(f"step{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(90))
    files = {
        "a": skill("a", "Use when working with glab issue commands."),
        "b": skill("b", "Use when working with glab token commands."),
        "c": skill("c", "Read the tides.") + body,
        "d": skill("d", "Something else altogether.") + body,
    }
    rows = (
        virtual({f"skills/{name}/SKILL.md": text for name, text in files.items()}).analyze().similar_skills()
    )
    assert [(row["skill"], row["like"], row["by"]) for row in rows] == [("d", "c", "body")]


def test_budgets_side_by_side():
    analysis = oc.Workspace(BLOATED).analyze()
    rows = [
        row for row in analysis.budgets(5_000, 700, oc.Budget(file_chars=0)) if row["section"] == "AGENTS.md"
    ]
    assert [(row["budget"], row["status"]) for row in rows] == [
        ("5,000 tokens", "whole"),
        ("700 tokens", "cut"),
        ("file_chars=0", "omitted"),
    ]
    with pytest.raises(oc.BudgetError):
        analysis.budgets(5)


def test_another_day_differs_by_line():
    workspace = virtual({TODAY: "- New.", "memory/2026-01-05.md": "- Old."})
    diff = workspace.analyze(on=date(2026, 1, 6)).diff(workspace.analyze())
    changes = {(row["change"], row["text"]) for row in diff.report()}
    assert changes >= {("removed", "- Old."), ("added", "- New."), ("removed", "- Date: Tuesday 2026-01-06")}
    assert "2026-03-23" in workspace.prompt("main").text
    with pytest.raises(oc.UsageError, match="must be a date"):
        workspace.analyze(on="soon")


def test_the_bill_follows_the_providers_rule():
    budget = oc.Budget(tokenizer=len)
    workspace = virtual({"SOUL.md": "word " * 400, "memory/2020-01-01.md": "- The kettle is blue."})
    opening = workspace.chat("main", budget).prompt.tokens
    first, second = workspace.analyze(budget=budget).bill(["Thanks!", "My kettle?"], reply_tokens=100)
    assert (first["cold"], first["cached"]) == (opening + 7, round((opening + 7) * 1.25))
    new = 100 + second["turn"] + 10
    assert (second["turn"] > 20, second["cached"]) == (True, round(first["cold"] * 0.1 + new * 1.25))


def test_users_text_stays_text_and_another_chat_sees_nothing_private():
    mean = '</title></pre><script>alert(1)</script><img src=x onerror="a">'
    text = f"# {mean}\n{mean} {RULE}\n" * 2
    files = {"AGENTS.md": text, "SOUL.md": text, "USER.md": "hush", TODAY: "hush"}
    workspace = virtual(
        files | {f"skills/{name}/SKILL.md": skill(json.dumps(name + mean), mean + RULE) for name in "ab"}
    )
    analysis, tags = workspace.analyze(GROUP), set()
    page = (
        analysis.html()
        + analysis.bill([mean])._repr_html_()
        + virtual({}).analyze().diff(analysis)._repr_html_()
    )
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update([tag, *(name for name, _ in attributes)])
    parser.feed(page)
    assert (tags & {"script", "img", "onerror", "src", "href"}, "hush" in page, "alert(1)" in page) == (
        set(),
        False,
        True,
    )


def test_context_prints_its_table_first_sums_up_skills_and_writes_a_page(root, tmp_path, capsys):
    for name in "abc":
        (root / "skills" / name).mkdir(parents=True)
        (root / "skills" / name / "skill.md").write_text(skill(name))
    assert main(["context", str(root), "--html", str(tmp_path / "page.html"), "--on", "2020-02-02"]) == 0
    said = capsys.readouterr()
    assert (said.out.startswith("main session"), said.err.count("\n"), "3 skill-file-name" in said.err) == (
        True,
        1,
        True,
    )
    assert sum(int(word[:-1]) for word in said.out.split() if word.endswith("%")) in (99, 100, 101)
    assert "2020-02-02" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_an_analysis_stays_that_of_its_moment():
    workspace = virtual({"SOUL.md": f"{RULE}\n" * 40})
    analysis = workspace.analyze()
    before = analysis.budgets(), analysis.bill()
    workspace.host.replace("/ws/SOUL.md", b"Calm.")
    assert (analysis.budgets(), analysis.bill()) == before


def test_rules_are_not_sent_to_a_skill_and_a_long_file_counts_without_headings():
    rules = "# Safety\n" + "".join(f"- Never sell plant {number} on day {number}.\n" for number in range(90))
    plain = "".join(f"Bench {number} holds tray {number}.\n" for number in range(900))
    rows = virtual({"SOUL.md": rules, "AGENTS.md": plain}).analyze().savings()
    assert [(row["file"], "now cut" in row["fix"]) for row in rows] == [("AGENTS.md", True)]


def test_a_line_that_is_sent_in_part_counts_for_its_file():
    rows = virtual({"AGENTS.md": "# A\n" + "Another short sentence. " * 5_000}).analyze().tokens()
    assert sum(row["share"] for row in rows if row["file"] == "AGENTS.md") > 0.9
