"""Joins what the loaders found into a Snapshot."""

from datetime import date
from typing import NamedTuple

from ..prompt.frame import runtime_text, tools_text
from ..prompt.layout import Layout
from ..prompt.snapshot import Document, Recall, Snapshot
from ..session import Session
from .documents import Documents
from .setup import Setup
from .skills import Offer


class Inputs(NamedTuple):
    """All that varies between the snapshots of one Workspace. It is cheap to hash, and serves as a key."""

    setup: Setup
    session: Session
    today: date
    zone: str
    documents: Documents
    offer: Offer
    tools: tuple[str, ...]
    sandbox: str | None
    recall: Recall | None


def make_snapshot(inputs: Inputs, layout: Layout) -> Snapshot:
    setup, loaded = inputs.setup, inputs.documents
    generated = {
        "tools": tools_text(inputs.tools),
        "runtime": runtime_text(
            inputs.today, inputs.zone, setup.root, inputs.session.kind, loaded.note, inputs.sandbox
        ),
    }
    documents: list[Document] = []
    for document in loaded.documents:
        if document.role == "frame" and document.status == "whole" and document.slot.text is None:
            if text := generated.get(document.name):
                documents.append(document._replace(text=text))
        elif document.role != "recall" or inputs.recall is not None:
            documents.append(document)
    recall = inputs.recall or Recall((), ())
    roles = {document.role for document in documents}
    return Snapshot(
        inputs.session,
        tuple(documents),
        inputs.offer.listings if "skills" in roles else (),
        recall.passages if "recall" in roles else (),
        setup.limits,
        layout.emphasis,
        (
            *setup.diagnostics,
            *dict.fromkeys(loaded.diagnostics + recall.diagnostics),
            *inputs.offer.diagnostics,
        ),
        loaded.note,
    )
