"""Estimate precision on examples that a rule was not built from, by learning again without them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TypeVar

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing

Learned = TypeVar("Learned", bound=Hashable)
Tally = tuple[int, int]  # matches that are right, and all matches

FOLDS = 5
_ENOUGH_DOCUMENTS = 4 * FOLDS
_PRIOR_MATCHES = 2


def sentence_folds(shard: Shard) -> Array:
    """Each sentence's fold. A document repeats its own words, so it stays whole if it can."""
    starts = shard.sentence_starts[:-1]
    if len(shard) >= _ENOUGH_DOCUMENTS:
        return containing(shard.document_starts, starts) % FOLDS
    return np.arange(len(starts)) % FOLDS


def smoothed(tally: Tally, prior: float = 0.5) -> float:
    """A precision that a match or two cannot make 0 or 1.

    >>> smoothed((2, 2))
    0.75
    """
    return (tally[0] + _PRIOR_MATCHES * prior) / (tally[1] + _PRIOR_MATCHES)


def held_out_precisions(
    rules: Collection[Learned],
    learn_without: Callable[[int], Iterable[Learned]],
    tally_in: Callable[[Learned, int], Tally],
) -> dict[Learned, float]:
    """A rule is judged on each fold that it can be learned without.

    Where that says little or nothing, it is taken to be as good as the other rules that come
    and go with the examples.
    """
    tallies: dict[Learned, list[Tally]] = defaultdict(list)
    for fold in range(FOLDS):
        for rule in learn_without(fold):
            tallies[rule].append(tally_in(rule, fold))
    prior = smoothed(_total(t for own in tallies.values() if len(own) < FOLDS for t in own))
    return {rule: smoothed(_total(tallies[rule]), prior) for rule in rules}


def _total(tallies: Iterable[Tally]) -> Tally:
    right, matched = np.array([*tallies], np.int64).reshape(-1, 2).sum(axis=0).tolist()
    return right, matched
