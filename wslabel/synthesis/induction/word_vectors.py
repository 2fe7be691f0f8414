"""What words mean, as vectors: the knowledge that carries a list beyond the examples' words."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.errors import logger

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH, _MOST_PIECES = 256, 12


def word_vectors(words: Sequence[str]) -> Array:
    """A unit vector per word, or no columns at all if the model cannot be had."""
    if not words or (encode := _encoder()) is None:
        return np.empty((len(words), 0), np.float32)
    return unit_rows(encode(words))


def unit_rows(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


@cache
def _encoder() -> Callable[[Sequence[str]], Array] | None:
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    for offline in (True, False):  # a copy that is here already costs no request
        with suppress(OSError):
            tokenizer = AutoTokenizer.from_pretrained(MODEL, local_files_only=offline)
            model = AutoModel.from_pretrained(MODEL, local_files_only=offline)
            return partial(_encode, tokenizer, model)
    logger.warning(
        f"{MODEL} could not be downloaded, so words count as similar by their spelling alone "
        f"and the rules will find less. Fetch it once with `hf download {MODEL}`."
    )
    return None


def _encode(tokenizer: Any, model: Any, words: Sequence[str]) -> Array:
    import torch

    pieces = tokenizer(list(words), truncation=True, max_length=_MOST_PIECES)["input_ids"]
    lengths = np.array([*map(len, pieces)])
    vectors = np.empty((len(words), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):  # batches of one length need no padding
            same = np.flatnonzero(lengths == length)
            for batch in np.split(same, range(_BATCH, len(same), _BATCH)):
                states = model(torch.tensor([pieces[word] for word in batch])).last_hidden_state
                vectors[batch] = states.mean(dim=1).numpy()
    return vectors
