"""The network's file: its tensors, with the vocabulary and the encoder's settings beside them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from wslabel.corpus.arrays import Array

WEIGHTS = Path(__file__).with_name("scorer.safetensors")


def read_weights(path: Path) -> tuple[dict[str, Array], dict[str, Any]]:
    """It needs no torch."""
    with safe_open(path, "numpy") as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["about"])


def piece_vectors() -> tuple[list[str], Array]:
    """BERT's subwords, and their pretrained input vectors, centred."""
    tensors, about = read_weights(WEIGHTS)
    vectors = tensors["encoder.embeddings.word_embeddings.weight"].astype(np.float32)
    return about["vocabulary"], vectors - vectors.mean(axis=0)
