import asyncio
import inspect
import json

import pytest
from support import GROUP, TODAY, skill, virtual

import openclaw_core as oc

FILES = {
    "AGENTS.md": "".join(f"- Line {n:04} of the instructions.\n" for n in range(1, 1001)),
    "MEMORY.md": "The kettle is blue.",
    "skills/tides/SKILL.md": skill("tides", "Says when the causeway floods."),
    "skills/tides/MEMORY.md": "hush",
    "skills/tides/table.csv": "high,low",
    "skills/labels/SKILL.md": skill("labels", "Prints labels for floods.", requires={"bins": ["absent"]}),
}


def call(tool_name, session="main", files=FILES, /, **arguments):
    tools = {tool.name: tool for tool in virtual(files).tools(session)}
    return json.loads(tools[tool_name].run(json.dumps(arguments)))


def test_a_session_is_offered_only_what_it_may_use_and_the_prompt_names_only_that():
    workspace = virtual(FILES)
    offered = {
        session: [tool.name for tool in workspace.tools(session)] for session in ("main", GROUP, "cron")
    }
    for_any_chat = [f"memory_{name}" for name in ("search", "get", "append", "replace", "undo", "list")]
    assert offered[GROUP] == [*for_any_chat, *offered["cron"]]
    assert offered["main"] == [*for_any_chat, "memory_review", "memory_archive", *offered["cron"]]
    assert offered["cron"] == ["context_read", "skill_search", "skill_read"]
    text = workspace.prompt("main", tools=workspace.tools("main", write=False)).text
    assert ("memory_search" in text, "memory_append" in text, "memory_" in workspace.prompt("main").text) == (
        True,
        False,
        False,
    )
    assert [tool.name for tool in virtual(FILES, layout=oc.Layout().remove("skills")).tools("cron")] == [
        "context_read"
    ]


def test_tools_are_typed_functions_with_openclaws_names_in_the_schema():
    search, get, *_ = virtual(FILES).tools("main")
    assert (list(search.schema["properties"]), list(get.schema["properties"])) == (
        ["query", "maxResults", "minScore", "since", "until"],
        ["path", "from", "lines", "skip"],
    )
    assert (get.__name__, list(inspect.signature(get).parameters)) == (
        "memory_get",
        ["path", "start", "lines", "skip"],
    )
    assert "path" in get.__annotations__
    assert get("MEMORY.md", start=1) == get.run({"path": "MEMORY.md", "from": 1})


def test_memory_tools():
    assert call("memory_search", query="kettle")["results"] == [
        {"path": "MEMORY.md", "startLine": 1, "endLine": 1, "score": 1, "snippet": "The kettle is blue."}
    ]
    assert call("memory_append", text="x") == {"path": TODAY, "MEMORY.md": "19 of 20,000 characters (0%)"}
    assert call("memory_search", GROUP, query="kettle") == {"results": []}


def test_context_read_pages_through_a_whole_file():
    pages = [call("context_read", path="AGENTS.md", lines=9999)]
    while "nextFrom" in pages[-1]:
        pages.append(call("context_read", path="AGENTS.md", lines=9999, **{"from": pages[-1]["nextFrom"]}))
    assert (len(pages), "\n".join(page["text"] for page in pages) + "\n") == (3, FILES["AGENTS.md"])
    long_line = {"SOUL.md": "x" * 12_000 + "end"}
    skip = call("context_read", "main", long_line, path="SOUL.md")["lineCutAfterChars"]
    assert call("context_read", "main", long_line, path="SOUL.md", skip=skip)["text"] == "end"


def test_skill_search_reads_the_body_and_the_fields_that_say_when_to_use_it():
    files = {
        "skills/a/SKILL.md": "---\ndescription: Does a thing.\nwhen_to_use: For frost.\n---\nCover the beds.",
        "skills/b/SKILL.md": "---\ndescription: Another.\ntriggers: [hail, sleet]\n---\ntoken: ab12cd34ef56",
    }

    def found(query, session="main"):
        return [each["name"] for each in call("skill_search", session, files, query=query)["skills"]]

    assert list(map(found, ("frost", "beds", "sleet", "ab12cd34ef56"))) == [["a"], ["a"], ["b"], ["b"]]
    assert found("ab12cd34ef56", GROUP) == []


def test_skill_search_uses_the_embedder(sentence_model):
    files = FILES | {"skills/cook/SKILL.md": skill("cook", "Suggests recipes.")}
    search = next(
        each for each in virtual(files).tools("main", embedder=sentence_model) if each.name == "skill_search"
    )
    assert json.loads(search("I am hungry"))["skills"][0]["name"] == "cook"


def test_only_the_owner_is_told_why_a_skill_is_not_ready():
    assert "absent" in call("skill_read", name="labels")["error"]
    assert "absent" not in call("skill_read", GROUP, name="labels")["error"]


def test_skill_tools_reach_ready_skills_only():
    assert [each["name"] for each in call("skill_search", query="flooding")["skills"]] == ["tides"]
    assert (
        call("skill_read", name="tides")["text"],
        call("skill_read", name="tides", file="table.csv")["text"],
    ) == ("Body of tides.", "high,low")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("memory_search", {}, "query: Field required"),
        ("memory_search", {"query": "x", "session": "main"}, "takes: query, maxResults"),
        ("memory_get", {"path": "MEMORY.md"}, "not a Markdown file of this session's memory"),
        ("memory_get", {"path": "a.md", "from": 0}, "greater than or equal to 1"),
        ("memory_append", {"text": "x", "longTerm": True}, "not a Markdown file"),
        ("context_read", {"path": "MEMORY.md"}, "which are: AGENTS.md"),
        ("skill_read", {"name": "tides", "file": "MEMORY.md"}, "not one of the files"),
        ("skill_read", {"name": "labels"}, "no ready skill"),
        ("skill_read", {"name": "tides", "file": "../../MEMORY.md"}, "not one of the files"),
        ("skill_read", {"name": "tides", "file": "none"}, "has no file"),
    ],
)
def test_a_bad_call_gets_a_message(tool, arguments, message):
    assert message in call(tool, GROUP, **arguments)["error"]


@pytest.mark.parametrize("name", ["memory/caf\udce9.md", "memory/会議\u3000メモ.md", "memory/Re: x/a.md"])
def test_any_path_that_search_gives_can_be_sent_and_read(name):
    search, get, *_ = virtual({name: "kettle"}).tools("main")
    (result,) = json.loads(search("kettle").encode())["results"]
    assert json.loads(get(result["path"]))["text"] == "kettle"


def test_a_tool_may_be_an_async_function():
    @oc.Tool
    async def double(number: int):
        await asyncio.sleep(0)
        return 2 * number

    assert (asyncio.run(double.arun({"number": 2})), double.run({"number": 3})) == ("4", "6")
    assert "error" in asyncio.run(double.arun("{}"))


@pytest.mark.parametrize("opening", ["prompt", "chat", "snapshot", "analyze"])
@pytest.mark.parametrize(
    ("made_for", "given_to"), [("main", GROUP), (GROUP, "main"), (GROUP, oc.Session("group", "other"))]
)
def test_tools_of_someone_elses_session_are_refused(opening, made_for, given_to):
    workspace = virtual(FILES)
    with pytest.raises(oc.UsageError, match="another session"):
        getattr(workspace, opening)(given_to, tools=workspace.tools(made_for))


@pytest.mark.parametrize(("made_for", "given_to"), [("main", "cron"), ("main", oc.Session("main"))])
def test_the_owners_sessions_may_share_tools(made_for, given_to):
    workspace = virtual(FILES)
    assert "memory_search" in workspace.prompt(given_to, tools=workspace.tools(made_for)).text
