"""Choose the weakly labelled sentences to train on, so that a big corpus takes no longer."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus.arrays import Array, bounds, containing, spread
from wslabel.extractor.sentences import Sentence, sentences_of

SAMPLE_WORDS = 60_000
_MIN_UNLABELLED_WORDS = 10_000
_UNLABELLED_PER_LABELLED = 3  # more than this drowns a rare label
_MARKED_SHARE = 0.1


def sample_sentences(
    parts: Sequence[WeakLabels], random: np.random.Generator, words: int = SAMPLE_WORDS
) -> list[Sentence]:
    """About `words` words at most, in random order.

    Sentences with a weak label keep their share of the corpus, or get a quarter of the sample
    if that is more. Rare labels are served first, and before them the documents' own votes if
    they are few, as a user's marks are.
    """
    lengths = np.concatenate([np.diff(part.votes.shard.sentence_starts) for part in parts])
    by_label = sentences_by_label(parts)
    is_labelled = np.zeros(len(lengths), bool)
    is_labelled[np.concatenate(by_label)] = True

    def draw(numbers: Array, budget: float) -> Array:
        shuffled = random.permutation(numbers)
        return shuffled[bounds(lengths[shuffled])[:-1] < budget]

    share = max(lengths[is_labelled].sum() / lengths.sum(), 1 / (1 + _UNLABELLED_PER_LABELLED))
    chosen = np.zeros(len(lengths), bool)
    if lengths[marked := _sentences_with_votes(parts)].sum() <= _MARKED_SHARE * words:
        chosen[marked] = True
    for numbers in by_label:
        chosen[draw(numbers, share * words / (4 * len(by_label)))] = True
    room = share * words - lengths[chosen].sum()
    chosen[draw(np.flatnonzero(is_labelled & ~chosen), room)] = True
    balanced = max(_UNLABELLED_PER_LABELLED * lengths[chosen].sum(), _MIN_UNLABELLED_WORDS)
    chosen[draw(np.flatnonzero(~is_labelled), min(balanced, (1 - share) * words))] = True
    return chosen_sentences(parts, chosen, random)


def chosen_sentences(
    parts: Sequence[WeakLabels], chosen: Array, random: np.random.Generator
) -> list[Sentence]:
    """In random order. `chosen` says of each sentence of the corpus whether it is wanted."""
    sentences = [
        sentence
        for part, (first, end) in zip(parts, pairwise(_first_sentences(parts)))
        if chosen[first:end].any()
        for sentence in sentences_of(part, np.flatnonzero(chosen[first:end]).tolist())
    ]
    return [sentences[index] for index in random.permutation(len(sentences))]


def sentences_by_label(parts: Sequence[WeakLabels]) -> list[Array]:
    """For each label, the sentences that have it, counted through the corpus."""
    found: dict[str, list[Array]] = {}
    for part, first in zip(parts, _first_sentences(parts)):
        starts = part.votes.shard.sentence_starts
        spans, numbers = spread(
            containing(starts, part.start), containing(starts, part.end - 1) + 1
        )
        for label in np.unique(part.label):
            own = np.unique(numbers[part.label[spans] == label]) + first
            found.setdefault(part.votes.labels[label], []).append(own)
    return [np.concatenate(found[label]) for label in sorted(found)]


def _sentences_with_votes(parts: Sequence[WeakLabels]) -> Array:
    shards = (part.votes.shard for part in parts)
    numbers = (containing(shard.sentence_starts, shard.votes[:, 1]) for shard in shards)
    return np.unique(np.concatenate([*map(np.add, numbers, _first_sentences(parts))]))


def _first_sentences(parts: Sequence[WeakLabels]) -> Array:
    return bounds([len(part.votes.shard.sentence_starts) - 1 for part in parts])
