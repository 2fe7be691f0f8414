"""From the probabilities of IO tags to spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wslabel.corpus.arrays import Array, containing
from wslabel.model.examples import OUTSIDE_TAG


class Prediction(NamedTuple):
    """Words [start, end) of a sentence."""

    start: int
    end: int
    label: str
    confidence: float


def bridged(probabilities: NDArray[np.float32], sentence_starts: Array) -> NDArray[np.float32]:
    """Fill the empty rows of words that yield no subword: they have a label only inside a span."""
    is_silent = ~probabilities.any(axis=1)
    silent, heard = np.flatnonzero(is_silent), np.flatnonzero(~is_silent)
    later = heard.searchsorted(silent)
    is_inner = (later > 0) & (later < len(heard))
    inner, before, after = silent[is_inner], heard[later[is_inner] - 1], heard[later[is_inner]]
    in_one_sentence = containing(sentence_starts, before) == containing(sentence_starts, after)
    lesser = np.minimum(probabilities[before], probabilities[after])
    probabilities[inner] = lesser * in_one_sentence[:, None]
    probabilities[silent, OUTSIDE_TAG] += 1 - probabilities[silent].sum(axis=1)
    return probabilities


def runs(tags: Array, sentence_starts: Array) -> tuple[Array, Array, Array]:
    """The start, end and label number of each run of one label. None leaves its sentence.

    >>> [part.tolist() for part in runs(np.array([0, 2, 2, 2]), np.array([0, 3, 4]))]
    [[1, 3], [3, 4], [1, 1]]
    """
    cuts = np.union1d(np.flatnonzero(np.diff(tags)) + 1, sentence_starts)
    is_span = tags[cuts[:-1]] != OUTSIDE_TAG
    return cuts[:-1][is_span], cuts[1:][is_span], tags[cuts[:-1][is_span]] - 1


def decode(
    probabilities: NDArray[np.float32], labels: Sequence[str], sentence_starts: Array | None = None
) -> list[Prediction]:
    """Runs of the likeliest tag. `probabilities` is (words, tags), by default of one sentence.

    A span's confidence is the mean probability of its label over its words.

    >>> decode(np.array([[0.75, 0.25], [0.1, 0.9], [0.0, 1.0]]), ["TREE"])
    [Prediction(start=1, end=3, label='TREE', confidence=0.95)]
    """
    if sentence_starts is None:
        sentence_starts = np.array([0, len(probabilities)])
    found = zip(*(part.tolist() for part in runs(probabilities.argmax(axis=1), sentence_starts)))
    return [
        Prediction(start, end, labels[n], round(float(probabilities[start:end, n + 1].mean()), 4))
        for start, end, n in found
    ]
