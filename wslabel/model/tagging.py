"""From sentences to spans, whatever computes the probabilities of their tags."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wslabel.corpus.arrays import bounds
from wslabel.model.batching import length_sorted_batches
from wslabel.model.decoding import Prediction, bridged, decode
from wslabel.model.progress import Progress
from wslabel.model.windows import Window, Windower, word_numbers

TAG_PREFIX = "I-"
CPU_BATCH_SUBWORDS = 1024


class Tagging(ABC):
    """Gives each word one IO tag. `tags` names them by number, as a model's config does."""

    batch_subwords = CPU_BATCH_SUBWORDS

    def __init__(self, tags: Mapping[int, str], windower: Windower) -> None:
        self.labels = [tags[tag].removeprefix(TAG_PREFIX) for tag in range(1, len(tags))]
        self.windower = windower

    @abstractmethod
    def probabilities(self, batch: Sequence[Window]) -> NDArray[np.float32]:
        """(words, tags) for the words that the windows decide, each at its first subword."""

    def word_probabilities(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """(words, tags) for all the words of the sentences, however long they are."""
        windows = self.windower.cut(sentences)
        starts = bounds([len(words) for words in sentences])
        probabilities = np.zeros((starts[-1], len(self.labels) + 1), np.float32)
        batches = length_sorted_batches(windows, self.batch_subwords)
        with Progress("Tagging", len(batches)) as progress:
            for batch in batches:
                probabilities[word_numbers(batch, starts)] = self.probabilities(batch)
                progress.advance()
        return bridged(probabilities, starts)

    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[Prediction]]:
        """The spans of each sentence."""
        probabilities = self.word_probabilities(sentences)
        starts = bounds([len(words) for words in sentences])
        return [decode(probabilities[first:end], self.labels) for first, end in pairwise(starts)]
