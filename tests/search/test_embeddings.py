import shutil

import pytest
from support import posix_only, virtual

import openclaw_core as oc

NOTES = {
    "memory/a.md": "- The car needs new tyres before winter.",
    "memory/b.md": "- Ana is allergic to peanuts.",
    "memory/c.md": "- Invoice INC-4471 was paid.",
}


class Letters:
    """A real, if poor, embedder that keeps count of its work."""

    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        return [[text.count(letter) for letter in "aeinorst"] for text in texts]


def test_a_real_model_finds_by_meaning_and_keeps_exact_ids(sentence_model):
    workspace = virtual(NOTES)
    memory = workspace.memory("main", sentence_model)
    assert workspace.memory("main").search("groundnut reaction") == []
    assert [memory.search(query)[0].path for query in ("groundnut reaction", "vehicle", "INC-4471")] == [
        "memory/b.md",
        "memory/a.md",
        "memory/c.md",
    ]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(oc.UsageError, match="no tokenizer"):
        oc.LocalEmbedder(tmp_path)


def test_only_new_passages_are_embedded():
    embedder, workspace = Letters(), virtual(NOTES)
    workspace.memory("main", embedder).search("tyres")
    workspace.memory("main").append("- New entry.")
    embedder.seen.clear()
    workspace.memory("main", embedder).search("tyres")
    assert embedder.seen == ["- New entry.", "tyres"]


def test_an_embedder_that_returns_nonsense_is_refused():
    with pytest.raises(oc.UsageError, match="one vector"):
        virtual(NOTES).memory("main", lambda texts: [[1.0]]).search("tyres")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 999,
        lambda data: data[:5000],
        lambda data: data.replace(b"\x00\x00\x00\x00\x00\x00", b"\x01" * 6),
    ],
)
def test_vectors_are_cached_by_name_and_content_and_damage_is_mended(tmp_path, damage):
    inner, texts, progress = Letters(), [f"secret {n} " + "a" * n for n in range(100)], []
    expected = oc.CachedEmbedder(inner, "one", tmp_path, lambda *state: progress.append(state))(
        texts
    ).tolist()
    assert oc.CachedEmbedder(inner, "one", tmp_path)(texts).tolist() == expected
    assert (len(inner.seen), progress) == (100, [(64, 100), (100, 100)])
    (file,) = tmp_path.iterdir()
    assert b"secret" not in file.read_bytes()
    file.write_bytes(damage(file.read_bytes()))
    for _ in range(2):  # SQLite may notice only in the last batch, and the earlier ones then go too.
        assert oc.CachedEmbedder(inner, "one", tmp_path)(texts).tolist() == expected
    inner.seen.clear()
    oc.CachedEmbedder(inner, "one", tmp_path)(texts)
    oc.CachedEmbedder(inner, "two", tmp_path)(texts[:1])
    assert inner.seen == texts[:1]


@posix_only
def test_the_cache_is_the_owners_alone(tmp_path):
    oc.CachedEmbedder(Letters(), "one", tmp_path / "vectors")(["a"])
    assert [path.stat().st_mode & 0o777 for path in sorted(tmp_path.rglob("*"))] == [0o700, 0o600]


def test_embedding_ahead_of_time_reports_progress_and_leaves_a_search_nothing_to_do():
    embedder, steps = Letters(), []
    workspace = virtual({"MEMORY.md": "".join(f"- Entry {n}.\n" for n in range(100))})
    assert workspace.embed(embedder, progress=lambda *step: steps.append(step)) == 100
    assert steps == [(64, 100), (100, 100)]
    embedder.seen.clear()
    workspace.memory("main", embedder).search("entry")
    assert embedder.seen == ["entry"]


def test_a_model_reads_as_many_tokens_as_it_declares(sentence_model, tmp_path):
    from huggingface_hub import hf_hub_download

    for name in ("tokenizer.json", "onnx/model.onnx"):
        shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), tmp_path)
    (tmp_path / "sentence_bert_config.json").write_text('{"max_seq_length": 4}')
    texts = ["a red car", "a red apple"]
    short, full = oc.LocalEmbedder(tmp_path, tmp_path)(texts), sentence_model(texts)
    assert (short[0] @ short[1] > 0.999, full[0] @ full[1] > 0.9) == (True, False)
