"""An encoder that gives each word one IO tag."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from wslabel.model import encoder
from wslabel.model.batching import length_sorted_batches
from wslabel.model.decoding import Prediction, decode
from wslabel.model.hardware import best_device, fast_precision, seeded
from wslabel.model.progress import Progress
from wslabel.model.windows import Window, Windower
from wslabel.output import PathLike
from wslabel.spans import OUTSIDE

_CPU_BATCH_SUBWORDS = 2048
_GPU_BATCH_SUBWORDS = 16384
_TAG_PREFIX = "I-"


class Tagger:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.device = best_device()
        self.network = network.to(self.device).eval()
        self.tokenizer = tokenizer
        tags = network.config.id2label
        self.labels = [tags[tag].removeprefix(_TAG_PREFIX) for tag in range(1, len(tags))]
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(network.config, "max_position_embeddings", 512) - 2
        self.windower = Windower(tokenizer, positions)

    @classmethod
    def pretrained(cls, model: PathLike, labels: Sequence[str], seed: int = 0) -> "Tagger":
        """An encoder from the hub or a folder, under a new head for `labels`."""
        tags = [OUTSIDE, *(_TAG_PREFIX + label for label in labels)]
        with seeded(seed, best_device()):
            return cls(*encoder.load_pretrained(model, tags))

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        return cls(*encoder.load_saved(folder))

    def save(self, folder: Path) -> None:
        encoder.save(self.network, self.tokenizer, folder)

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[Prediction]]:
        """The spans of each sentence, however long it is."""
        windows = self.windower.cut(sentences)
        size = _CPU_BATCH_SUBWORDS if self.device.type == "cpu" else _GPU_BATCH_SUBWORDS
        batches = length_sorted_batches(windows, size)
        probabilities: dict[Window, NDArray[np.float32]] = {}
        with torch.inference_mode(), Progress("Tagging", len(batches)) as progress:
            for batch in batches:
                rows = self.log_probabilities(batch).exp().cpu().numpy()
                cuts = np.cumsum([len(window.words) for window in batch])
                probabilities.update(zip(batch, np.split(rows, cuts)))
                progress.advance()

        predictions: list[list[Prediction]] = [[] for _ in sentences]
        for sentence, group in groupby(windows, key=lambda window: window.sentence):
            parts = list(group)
            predictions[sentence] = decode(
                np.concatenate([probabilities[window] for window in parts]),
                np.concatenate([window.words for window in parts]).tolist(),
                self.labels,
            )
        return predictions

    def log_probabilities(self, batch: Sequence[Window]) -> torch.Tensor:
        """(words, tags) for the words that the windows decide, each at its first subword."""
        lengths = np.array([len(window.subwords) for window in batch])
        is_text = np.arange(lengths.max()) < lengths[:, None]
        subwords = np.full(is_text.shape, self.tokenizer.pad_token_id or 0, dtype=np.int64)
        subwords[is_text] = np.concatenate([window.subwords for window in batch])
        rows = np.repeat(np.arange(len(batch)), [len(window.words) for window in batch])
        columns = np.concatenate([window.starts for window in batch])
        with fast_precision(self.device):
            logits = self.network(
                input_ids=torch.as_tensor(subwords, device=self.device),
                attention_mask=torch.as_tensor(is_text, device=self.device).long(),
            ).logits
        return logits[rows, columns].float().log_softmax(dim=-1)
