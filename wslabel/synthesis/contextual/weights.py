"""The network's file: its tensors, with the vocabulary and the encoder's settings beside them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from wslabel.corpus.arrays import Array
from wslabel.output import replace_file

WEIGHTS = Path(__file__).with_name("scorer.safetensors")


def write_weights(path: Path, tensors: dict[str, Array], about: dict[str, Any]) -> None:
    with replace_file(path) as file:
        file.write(save(tensors, {"about": json.dumps(about, separators=(",", ":"))}))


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
