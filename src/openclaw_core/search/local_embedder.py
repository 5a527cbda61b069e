"""Runs an ONNX sentence model on this machine. It suits models that use mean pooling and no prefix."""

import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..errors import StrPath, UsageError, needs_extra
from .embedder import Progress
from .vector_cache import CachedEmbedder
from .vectors import Matrix

with needs_extra("embeddings"):
    import onnxruntime
    from huggingface_hub import _CACHED_NO_EXIST, hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError
    from tokenizers import Padding, Tokenizer, Truncation

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SETTINGS = "sentence_bert_config.json"
_USUAL_TOKENS = 256


class LocalEmbedder(CachedEmbedder):
    """A `CachedEmbedder` that runs an ONNX sentence model here. It needs the extra `embeddings`.

    `model` is a Hugging Face name or a folder, with `tokenizer.json` and `[onnx/]model.onnx`. If they
    are not found, it raises UsageError. It reads `max_tokens` of each text: as many as the model's
    `sentence_bert_config.json` declares, else 256.
    """

    def __init__(
        self,
        model: StrPath = DEFAULT_MODEL,
        cache_dir: StrPath | None = None,
        progress: Progress | None = None,
    ) -> None:
        vocabulary, weights = _find(model, "tokenizer.json"), _find(model, "onnx/model.onnx", "model.onnx")
        if not (vocabulary and weights):
            raise UsageError(
                f"found no tokenizer.json and model.onnx for {os.fspath(model)!r}; check the name and the "
                "connection to Hugging Face, or name a folder that holds them"
            )
        tokenizer = Tokenizer.from_file(vocabulary)
        settings = _find(model, _SETTINGS)
        declared = json.loads(settings.read_bytes()).get("max_seq_length") if settings else None
        self.max_tokens: int = declared or _USUAL_TOKENS
        tokenizer.truncation = Truncation(self.max_tokens)
        tokenizer.padding = Padding(pad_id=tokenizer.padding.pad_id if tokenizer.padding else 0)
        self._tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
        info = weights.stat()
        name = f"{weights.resolve()} {info.st_size} {info.st_mtime_ns} {self.max_tokens}"
        super().__init__(self._embed, name, cache_dir, progress)

    def _embed(self, texts: list[str]) -> Matrix:
        encoded = self._tokenizer.encode_batch([text.encode(errors="replace").decode() for text in texts])
        ids = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(
            None, {each.name: offered[each.name] for each in self._session.get_inputs()}
        )[0]
        # The sum points the same way as the mean, and only direction counts.
        return np.asarray(states if states.ndim == 2 else (states * mask[:, :, None]).sum(axis=1), np.float32)


def _find(model: StrPath, *names: str) -> Path | None:
    if Path(model).is_dir():
        return next((path for name in names if (path := Path(model, name)).is_file()), None)
    # What is already downloaded, or known to be absent, needs no word from the hub.
    for offline in (True, False):
        for name in names:
            with suppress(OSError, ValueError, EntryNotFoundError):
                if name == _SETTINGS and try_to_load_from_cache(os.fspath(model), name) is _CACHED_NO_EXIST:
                    continue
                return Path(hf_hub_download(os.fspath(model), name, local_files_only=offline))
    return None
