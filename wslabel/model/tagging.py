"""From sentences to spans, whatever computes the probabilities of their tags."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from wslabel.model.batching import length_sorted_batches
from wslabel.model.decoding import Prediction, decode
from wslabel.model.progress import Progress
from wslabel.model.windows import Window, Windower

TAG_PREFIX = "I-"
CPU_BATCH_SUBWORDS = 2048


class Tagging(ABC):
    """Gives each word one IO tag. `tags` names them by number, as a model's config does."""

    batch_subwords = CPU_BATCH_SUBWORDS

    def __init__(self, tags: Mapping[int, str], windower: Windower) -> None:
        self.labels = [tags[tag].removeprefix(TAG_PREFIX) for tag in range(1, len(tags))]
        self.windower = windower

    @abstractmethod
    def probabilities(self, batch: Sequence[Window]) -> NDArray[np.float32]:
        """(words, tags) for the words that the windows decide, each at its first subword."""

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[Prediction]]:
        """The spans of each sentence, however long it is."""
        windows = self.windower.cut(sentences)
        batches = length_sorted_batches(windows, self.batch_subwords)
        probabilities: dict[Window, NDArray[np.float32]] = {}
        with Progress("Tagging", len(batches)) as progress:
            for batch in batches:
                cuts = np.cumsum([len(window.words) for window in batch])
                probabilities.update(zip(batch, np.split(self.probabilities(batch), cuts)))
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
