"""From the probabilities of IO tags to spans."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wslabel.model.examples import OUTSIDE_TAG


class Prediction(NamedTuple):
    """Words [start, end) of a sentence."""

    start: int
    end: int
    label: str
    confidence: float


def decode(
    probabilities: NDArray[np.float32], words: Sequence[int], labels: Sequence[str]
) -> list[Prediction]:
    """Runs of one tag. `probabilities` is (words, tags), and `words` gives each row's word.

    A span's confidence is the mean probability of its label over its words.

    >>> decode(np.array([[0.75, 0.25], [0.1, 0.9], [0.0, 1.0]]), [0, 1, 2], ["TREE"])
    [Prediction(start=1, end=3, label='TREE', confidence=0.95)]
    """
    tags = probabilities.argmax(axis=1)
    cuts = np.flatnonzero(np.diff(tags, prepend=-1, append=-1)).tolist()
    predictions = []
    for first, end in pairwise(cuts):
        if (tag := tags[first]) == OUTSIDE_TAG:
            continue
        confidence = round(float(probabilities[first:end, tag].mean()), 4)
        predictions.append(
            Prediction(words[first], words[end - 1] + 1, labels[tag - 1], confidence)
        )
    return predictions
