"""Generated Markdown in several scripts, whose lines are all different and whose structure is known."""

from itertools import count

from hypothesis import strategies as st

WORDS = [
    "never",
    "must",
    "water",
    "the",
    "garden",
    "nunca",
    "ação",
    "禁止",
    "会议记录",
    "日本語",
    "привет",
    "👩‍👩‍👧",
    "e\u0301",
]
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join)


@st.composite
def documents(draw):
    """The text, and for each line the line that gives it its meaning."""
    lines, needs, numbers = [], {}, count()
    heading = None

    def add(template, parent):
        line = template.format(f"N{next(numbers)} {draw(SENTENCES)}")
        lines.append(line)
        needs[line] = parent
        return line

    for kind in draw(
        st.lists(st.sampled_from(["heading", "text", "list", "table", "code"]), min_size=1, max_size=12)
    ):
        size = range(draw(st.integers(1, 4)))
        if kind == "heading":
            heading = add("#" * draw(st.integers(1, 3)) + " {}", None)
        elif kind == "text":
            add("{}.", heading)
        elif kind == "list":
            lead_in = add("{}" + draw(st.sampled_from([":", "：", "."])), heading)
            for _ in size:
                item = add(draw(st.sampled_from(["- {}", "1. {}"])), lead_in)
                if draw(st.booleans()):
                    add("   - {}", item)
        elif kind == "table":
            header = add("| {} | b |", heading)
            lines.append("|---|---|")
            for _ in size:
                add("| {} | d |", header)
        else:
            lead_in = add("{}:", heading)
            lines.append("```sh")
            for _ in size:
                add("# {}", lead_in)
            lines.append("```")
        lines.append("")
    return "\n".join(lines), needs


# Anything at all, built from the characters that mean something to the cutter.
SCRAPS = st.lists(
    st.sampled_from(
        [
            *WORDS,
            "\n",
            "\n",
            "\n\n",
            " ",
            "  ",
            ". ",
            "。",
            ":",
            "# ",
            "- ",
            "> ",
            "|",
            "---",
            "```",
            "~~~",
            "<!--",
            "-->",
            "**",
            "\r",
            "\t",
            "x" * 40,
        ]
    ),
    max_size=80,
).map("".join)
