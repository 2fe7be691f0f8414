"""The tagger in torch, which is the one that learns."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from wslabel.model import encoder
from wslabel.model.batching import padded
from wslabel.model.hardware import best_device, fast_precision, seeded
from wslabel.model.tagging import TAG_PREFIX, Tagging
from wslabel.model.windows import Window, Windower
from wslabel.output import PathLike
from wslabel.spans import OUTSIDE

_GPU_BATCH_SUBWORDS = 16384


class Tagger(Tagging):
    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network.config.id2label, Windower.of(tokenizer, network.config))
        self.device = best_device()
        self.network = network.to(self.device).eval()
        self.tokenizer = tokenizer
        self.probe: Sequence[Sequence[str]] = ()  # sentences to check a quantized copy on
        if self.device.type != "cpu":
            self.batch_subwords = _GPU_BATCH_SUBWORDS

    @classmethod
    def pretrained(cls, model: PathLike, labels: Sequence[str], seed: int = 0) -> "Tagger":
        """An encoder from the hub or a folder, under a new head for `labels`."""
        tags = [OUTSIDE, *(TAG_PREFIX + label for label in labels)]
        with seeded(seed, best_device()):
            return cls(*encoder.load_pretrained(model, tags))

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        return cls(*encoder.load_saved(folder))

    def save(self, folder: Path) -> None:
        encoder.save(self.network, self.tokenizer, folder)

    def probabilities(self, batch: Sequence[Window]) -> NDArray[np.float32]:
        with torch.inference_mode():
            return self.log_probabilities(batch).exp().cpu().numpy()

    def log_probabilities(self, batch: Sequence[Window]) -> torch.Tensor:
        inputs, firsts = padded(batch, self.windower.padding)
        with fast_precision(self.device):
            on_device = {name: torch.as_tensor(a, device=self.device) for name, a in inputs.items()}
            return self.network(**on_device).logits[firsts].float().log_softmax(dim=-1)
