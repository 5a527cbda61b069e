"""Prints the headline figures for labelled data, which is not part of this project.

DATA is a folder with any of these files, as `.json` or `.json.gz`:

turns         [{files: {name: text}, turns: [{message, kind, lines | any_of, today?}]}]
              `kind` is instruction (it needs all `lines`), memory (any line of `any_of`) or skill
              (any of the SKILL.md files in `any_of`)
instructions  [{text, essential: [line numbers]}]
locomo        LoCoMo's conversations, as its authors publish them
questions     [{files: {name: text}, questions: [{query, kind, evidence: [lines]}]}]
"""

import argparse
import gzip
import html
import json
import logging
import re
import tempfile
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import mean

import billing
import peer
import samples
import tiktoken

import openclaw_core as oc

ENCODING = "cl100k_base_offline"
LEAN = oc.Budget(tokens=2_800, turn_tokens=1_200, tokenizer=ENCODING)
SEARCH_CHARS = 4_200


def flat(text):
    return " ".join(text.split())


def needs(cases, scratch, openclaw):
    """Each message opens a new chat. The three kinds of need weigh the same."""
    met, sizes = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for number, case in enumerate(cases):
        root, day = samples.write(scratch / f"turns-{number}", case["files"]), [None]
        theirs = {"OpenClaw": openclaw("time", root, "prompt")} if openclaw else {}
        workspace = oc.Workspace(root, host=oc.LocalHost(clock=lambda day=day: day[0] or datetime.now(UTC)))
        skills = {
            each.path.removeprefix(f"{workspace.path}/"): each for each in workspace.skills() if each.offered
        }
        for turn in case["turns"]:
            if turn["kind"] == "skill" and skills.keys().isdisjoint(turn["any_of"]):
                continue  # It is gated on this machine.
            day[0] = datetime.fromisoformat(f"{turn['today']}T12:00Z") if "today" in turn else None
            chats = {"default budgets": workspace.chat("main"), "4,000 tokens": workspace.chat("main", LEAN)}
            ours = {name: chat.prompt.text + chat.turn(turn["message"]).text for name, chat in chats.items()}
            for name, text in (ours | theirs).items():
                met[name][turn["kind"]].append(_share_met(turn, flat(html.unescape(text)), skills))
                sizes[name].append(len(tiktoken.get_encoding(ENCODING).encode_ordinary(text)))
    for name, kinds in met.items():
        yield (
            f"needs met, {name}",
            f"{mean(map(mean, kinds.values())):.3f} at {mean(sizes[name]):,.0f} tokens",
        )
    largest = max(cases, key=lambda case: len(case["files"].get("AGENTS.md", "")))
    root = samples.write(scratch / "bill", {"MEMORY.md": "", "SOUL.md": "", **largest["files"]})
    for name, ratio in billing.over_the_floor(root, [turn["message"] for turn in largest["turns"]]).items():
        yield f"the bill over its floor, {name}", f"{ratio:.3f}"


def _share_met(turn, text, skills):
    if turn["kind"] == "instruction":
        return mean(flat(line) in text for line in turn["lines"])
    if turn["kind"] == "memory":
        return any(flat(line)[:200] in text for line in turn["any_of"])
    wanted = (skills[path] for path in turn["any_of"] if path in skills)
    return any(each.name in text and flat(each.description)[:20] in text for each in wanted)


def cuts(cases, scratch, openclaw):
    cases = [case for case in cases if case.get("essential")]
    for part, divisor in (("a half", 2), ("a quarter", 4)):
        sized = [(case["text"], len(case["text"]) // divisor) for case in cases]
        kept = {
            "ours": [oc.truncate(*each).text for each in sized],
            "text[:n]": [text[:n] for text, n in sized],
        }
        if openclaw:
            names = ["SOUL.md" if case.get("name", "").endswith("SOUL.md") else "AGENTS.md" for case in cases]
            (scratch / "cuts.json").write_text(json.dumps(list(zip(names, sized, strict=True))))
            kept["OpenClaw"] = openclaw("fit", scratch / "cuts.json")
        for name, texts in kept.items():
            shown = (
                flat(case["text"].split("\n")[line - 1]) in text
                for case, text in zip(cases, map(flat, texts), strict=True)
                for line in case["essential"]
            )
            yield f"essential lines kept at {part}, {name}", f"{mean(shown):.3f}"


def search(cases, scratch, openclaw, embedder):
    """The share of each question's evidence that is within the results."""
    found = defaultdict(list)
    for number, case in enumerate(cases):
        case = _as_notes(case) if "conversation" in case else case
        workspace = oc.Workspace(samples.write(scratch / f"notes-{number}", case["files"]))
        memories = {"ours": workspace.memory("main")}
        if embedder:
            memories["hybrid"] = workspace.memory("main", embedder)
        engines = {name: partial(_texts_found, memory) for name, memory in memories.items()}
        for name, engine in (engines | _bm25s(case["files"])).items():
            for question in case["questions"]:
                results = engine(question["query"])
                share = mean(any(each in result for result in results) for each in question["evidence"])
                found[question["kind"], name].append(share)
    for (kind, name), shares in sorted(found.items()):
        yield f"evidence found, {kind}, {name}", f"{mean(shares):.3f} of {len(shares)} questions"


def _texts_found(memory, query):
    return [hit.text for hit in memory.search(query, SEARCH_CHARS)]


def _as_notes(sample):
    talk, notes, said = sample["conversation"], {}, {}
    for key in filter(re.compile(r"session_\d+").fullmatch, talk):
        day = datetime.strptime(f"{talk[f'{key}_date_time']} Z", "%I:%M %p on %d %B, %Y %z").date()
        lines = notes.setdefault(f"memory/{day}.md", [f"# {day}", ""])
        for turn in talk[key]:
            said[turn["dia_id"]] = flat(turn["text"])
            photo = f" (shared {turn['blip_caption']})" if "blip_caption" in turn else ""
            lines.append(f"- {turn['speaker']}: {flat(turn['text'])}{photo}")
    questions = [
        {"query": each["question"], "kind": "LoCoMo", "evidence": evidence}
        for each in sample["qa"]
        if each["category"] != 5 and (evidence := [said[id_] for id_ in each["evidence"] if id_ in said])
    ]
    return {"files": {name: "\n".join(lines) + "\n" for name, lines in notes.items()}, "questions": questions}


def _bm25s(notes):
    """Stemmed, with a line for a document. Nothing if it is not installed."""
    try:
        import bm25s
        import Stemmer
    except ImportError:
        return {}
    lines = [line for name in sorted(notes) for line in notes[name].split("\n") if line.strip()]
    index, quiet, stemmer = bm25s.BM25(), {"show_progress": False}, Stemmer.Stemmer("english")
    index.index(bm25s.tokenize(lines, stemmer=stemmer, **quiet), **quiet)

    def engine(query):
        best = index.retrieve(bm25s.tokenize(query, stemmer=stemmer, **quiet), k=min(80, len(lines)), **quiet)
        return ["\n".join(lines[at] for at in best[0][0])[:SEARCH_CHARS]]

    return {"bm25s": engine}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--embedder", metavar="MODEL", type=oc.LocalEmbedder, help="also search with this")
    peer.add_options(parser)
    arguments = parser.parse_args()
    logging.disable()
    searching = partial(search, embedder=arguments.embedder)
    measures = {"turns": needs, "instructions": cuts, "locomo": searching, "questions": searching}
    for name, measure in measures.items():
        for path in arguments.data.glob(f"{name}.json*"):
            data = json.loads(
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            )
            with tempfile.TemporaryDirectory() as scratch:
                for figure in measure(data, Path(scratch), peer.find(arguments.openclaw, arguments.node)):
                    print(*figure, sep=": ", flush=True)
