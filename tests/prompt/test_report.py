"""The report, the diff and the notebook views."""

import json
import re
from html.parser import HTMLParser

import nbclient
import nbformat
import pandas
import pytest
from support import CL100K, SAMPLE, TODAY, skill, virtual

import openclaw_core as oc

FILES = {"AGENTS.md": "".join(f"- Line {n} of the list.\n" for n in range(50)), "MEMORY.md": "kettle"}


def test_the_report_is_plain_rows():
    prompt = virtual(FILES).prompt("main", oc.Budget(200, 1000))
    table = pandas.DataFrame(prompt.report()).set_index("section")
    agents = table.loc["AGENTS.md"]
    assert (agents.status, agents.source_chars, agents.omitted_lines) == (
        "cut",
        len(FILES["AGENTS.md"]),
        "9-50",
    )
    assert (agents.share, agents.tokens_are) == (agents.sent_chars / 1000, "estimate")
    assert (agents.part, table.loc["MEMORY.md"].part) == ("stable", "volatile")
    assert json.loads(json.dumps(prompt.to_dict()))["sections"] == prompt.report()


def test_with_a_tokenizer_the_counts_are_exact():
    prompt = virtual(FILES).prompt("main", oc.Budget(tokens=400, tokenizer=CL100K))
    assert {(row["tokens_are"], row["share_of"]) for row in prompt.report()} == {("exact", "tokens")}
    assert sum(row["tokens"] for row in prompt.report()) == pytest.approx(prompt.tokens, abs=3)


def test_a_diff_names_sections_and_says_whether_the_cache_survived():
    before = virtual(FILES).prompt("main")
    after = virtual({**FILES, TODAY: "new", "MEMORY.md": "pot"}).prompt("main")
    assert str(before.diff(after)) == f"added: {TODAY}; changed: MEMORY.md; the stable prefix survived"
    assert (
        str(before.diff(virtual({"MEMORY.md": "kettle"}).prompt("main")))
        == "removed: AGENTS.md; the stable prefix changed"
    )


def test_views_keep_users_text_as_text_and_reprs_are_short():
    hostile = '<script>kettle</script><img src=x onerror="y">'
    files = {
        "SOUL.md": f"{hostile}\n" * 20,
        "memory/<img src=x>.md": hostile.encode() + b"\xe9",
        "skills/<img>/skill.md": skill("'<img>'", hostile, requires={"bins": [hostile]}, install=[hostile]),
    }
    workspace = virtual(files)
    views = [
        workspace.prompt("main", oc.Budget(200)),
        workspace.skills(),
        workspace.memory("main").search("kettle"),
        workspace.doctor(),
    ]
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    for view in views:
        parser.feed(view._repr_html_())
        assert "&lt;img" in view._repr_html_()
        assert len(repr(view)) < 200
    assert {"script", "img", "link", "src", "href", "onerror"}.isdisjoint(tags)
    assert {"del", "details", "table"} <= set(tags)


def test_the_tour_runs_in_a_real_kernel():
    notebook = nbformat.read(SAMPLE.parent / "tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": SAMPLE.parent}}).execute()
    shown = [
        output.data["text/html"]
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "text/html" in output.get("data", ())
    ]
    expected = [
        "Closing the glasshouses",
        "SOUL.md:7-12",
        "frost-alert",
        "as it is",
        "cache boundary",
        "a long section",
    ]
    expected += [
        "dead-reference",
        "changed: AGENTS.md",
        "close-for-winter",
        "Thanks!",
        "lavender",
        "4 ready",
        "seal",
    ]
    assert [text in html for html, text in zip(shown, expected, strict=True)] == [True] * len(expected)
    before, after = (int(re.search(r"([\d,]+) tokens, by", shown[at])[1].replace(",", "")) for at in (0, 8))
    assert after < before / 2
