import pytest
from support import GROUP, TODAY, codes, local, posix_only, section, sent, virtual

import openclaw_core as oc


@pytest.mark.parametrize("line", ["@rules/tone.md", "- @./Rules/Tone.MD \r", "@rules\\tone.md"])
def test_an_import_follows_its_importer_and_may_import_in_turn(line):
    files = {
        "AGENTS.md": f"Rules.\n{line}\n",
        "rules/tone.md": "Calm.\n@more.md\n@../AGENTS.md",
        "rules/more.md": "Brief.",
    }
    prompt = virtual(files | {"SOUL.md": "x"}).prompt(GROUP)
    assert (sent(prompt)[1:5], prompt.diagnostics) == (
        ["AGENTS.md", "rules/tone.md", "rules/more.md", "SOUL.md"],
        (),
    )


@posix_only
def test_an_import_opens_nothing_that_the_session_could_not_see(root):
    private = [
        "USER.md",
        "MEMORY.md",
        "memory/a.md",
        "private/a.md",
        "private/b/c.md",
        ".hidden/a.md",
        "../out.md",
        "own.md",
    ]
    (root / "link.md").symlink_to("private/a.md")
    (root / "shown.md").symlink_to(".hidden/a.md")
    imports = "".join(f"@{name}\n" for name in (*private[:-1], "link.md", "shown.md", root.parent / "out.md"))
    files = dict.fromkeys(private, "hush") | {"AGENTS.md": imports, "USER.md": "hush\n@own.md"}
    workspace = local(root, files, layout=oc.Layout().add("private/**/*.md", sessions=["main"]))
    assert "hush" not in workspace.prompt(GROUP).text
    assert not workspace.files(GROUP).may_read("own.md")
    assert section(workspace.prompt("main"), "own.md").text == "hush"


def test_notes_code_and_comments_import_nothing_and_the_number_is_bounded():
    files = {"AGENTS.md": "```\n@a.md\n```\n<!--\n@a.md\n-->\nAsk @a.md", TODAY: "@../a.md", "a.md": "hush"}
    assert "hush" not in virtual(files).prompt("main").text
    many = {f"{number}.md": f"@{number + 1}.md" for number in range(200)}
    assert codes(virtual(many | {"AGENTS.md": "@0.md"}).prompt("main")) == ["too-large"]
