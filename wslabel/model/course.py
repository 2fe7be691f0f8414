"""What one stage of training teaches: windows, and a target for each word that they decide."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch

from wslabel.corpus.arrays import Array, bounds
from wslabel.errors import WslabelError
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.model.loss import partial_label_loss
from wslabel.model.tagging import Tagging
from wslabel.model.windows import Window, word_numbers


class Course:
    """Its lists and tensors have a row per word, in the windows' order.

    `partial_label_loss` says what `allowed`, `pulls` and `label_weight` mean. `guesses` is what
    teachers think of a word's tags, and zeros for a word that they were not asked about.
    `numbers` counts words through the examples.
    """

    def __init__(self, tagger: Tagging, examples: Sequence[Example]) -> None:
        self.windows = tagger.windower.cut([example.words for example in examples])
        if not self.windows:
            raise WslabelError(
                "The model's tokenizer finds no subword in the training texts. "
                "Choose a model for their language."
            )
        starts = bounds([len(example.words) for example in examples])
        self.numbers = numbers = word_numbers(self.windows, starts)
        words = [*chain.from_iterable(example.words for example in examples)]
        self.words = [words[number] for number in numbers]
        self.opens_sentence = np.isin(numbers, starts)
        allowed = np.concatenate([example.allowed_tags(tagger.labels) for example in examples])
        self.allowed = torch.as_tensor(allowed[numbers])
        self.pulls, self.label_weight = torch.zeros(len(numbers)), 1.0
        self.guesses: torch.Tensor | None = None
        self.tags = self.allowed.byte().argmax(dim=1)  # outside, wherever that is allowed
        self.is_labelled = self.tags != OUTSIDE_TAG
        self.labelled_share = self.is_labelled.float().mean().item()
        self._firsts = dict(zip(self.windows, bounds([len(w.words) for w in self.windows])))

    def rows(self, windows: Sequence[Window]) -> Array:
        return np.concatenate([self._firsts[w] + np.arange(len(w.words)) for w in windows])

    def loss(self, windows: Sequence[Window], log_probabilities: torch.Tensor) -> torch.Tensor:
        rows, device = self.rows(windows), log_probabilities.device
        allowed, pulls = self.allowed[rows].to(device), self.pulls[rows].to(device)
        loss = partial_label_loss(log_probabilities, allowed, pulls, self.label_weight)
        if self.guesses is None:
            return loss
        return loss - (self.guesses[rows].to(device) * log_probabilities).sum(dim=1).mean()
