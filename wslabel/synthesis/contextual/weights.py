"""The network's file: its tensors, with the vocabulary and the encoder's settings beside them."""

import json
from pathlib import Path
from typing import Any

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
