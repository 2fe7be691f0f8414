"""Join the model's words into spans.

A model that decides word by word breaks a span into pieces wherever it wavers. So each edge has a
cost, which is higher for a label with long spans, and lower at the words where they often have one.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from math import log, log2

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, distinct
from wslabel.model.examples import OUTSIDE_TAG, Example
from wslabel.patterns.jit import allocating_kernel

_SHORT_WORDS = 3
_LEAST_STRENGTH = 0.3
_AMPLE_SPANS = 1000
_EDGE_COST = 4.0  # in log odds, for each unit of strength
_LEANING = 1.0  # in log odds, for each word of a span: or the costs would take spans away
_LEAST_LIFT = 0.1
_SENTENCE_EDGE = ""


@dataclass(frozen=True)
class Joining:
    """Of one label. Each table has the log of how much likelier an edge is beside a word."""

    strength: float
    before_start: Mapping[str, float]
    after_start: Mapping[str, float]
    before_end: Mapping[str, float]
    after_end: Mapping[str, float]

    def __post_init__(self) -> None:
        tables = self.before_start, self.after_start, self.before_end, self.after_end
        numbers = [self.strength, *(lift for table in tables for lift in table.values())]
        if not all(isinstance(n, int | float) for n in numbers) or self.strength < 0:
            raise ValueError("a joining holds only numbers, and its strength is not negative")

    @property
    def is_long(self) -> bool:
        return self.strength > _LEAST_STRENGTH


def learn_joinings(examples: Sequence[Example], stop_words: Container[str]) -> dict[str, Joining]:
    """By label. It keeps no word that could tell what a text is about.

    Short spans get one only from a little gold. Weak labels teach little of their edges, and ample
    gold has taught them to the model.
    """
    seen = Counter(word.lower() for example in examples for word in example.words)
    seen[_SENTENCE_EDGE] = len(examples)
    lengths: dict[str, list[int]] = {}
    beside: dict[str, list[list[str]]] = {}
    for example in examples:
        words = [_SENTENCE_EDGE, *(word.lower() for word in example.words), _SENTENCE_EDGE]
        for start, end, label in example.spans:
            lengths.setdefault(label, []).append(end - start)
            beside.setdefault(label, []).append(words[start : start + 2] + words[end : end + 2])
    telling = sorted(word for word in seen if word in stop_words or _is_mark(word))

    def lifts(words: Sequence[str]) -> dict[str, float]:
        counts, usual = Counter(words), len(words) / seen.total()
        own = ((word, log((counts[word] + 1) / (seen[word] * usual + 1))) for word in telling)
        return {word: round(lift, 2) for word, lift in own if abs(lift) >= _LEAST_LIFT}

    is_little_gold = examples[0].is_gold and sum(map(len, lengths.values())) < _AMPLE_SPANS
    least = _LEAST_STRENGTH if is_little_gold else 0.0
    return {
        label: Joining(round(strength, 2), *map(lifts, zip(*beside[label])))
        for label in sorted(lengths)
        if (strength := max(_strength(lengths[label]), least))
    }


def _strength(lengths: Sequence[int]) -> float:
    """It grows with the usual length, as far as the shortest tenth can still pay for two edges."""
    short, usual = np.quantile(lengths, [0.1, 0.5]).tolist()
    return min(log2(usual / _SHORT_WORDS), short / 2)


def _is_mark(word: str) -> bool:
    return len(word) <= 1 and not word.isalnum()


def joined(
    probabilities: Array, labels: Sequence[str], joinings: Mapping[str, Joining], shard: Shard
) -> Array:
    """(tokens, tags) again, each by the best tagging of its sentence that gives it that tag."""
    if not joinings or not shard.token_count:
        return probabilities
    sentence_starts = shard.sentence_starts.astype(np.int64)
    scores = np.log(np.maximum(probabilities, 1e-6), dtype=np.float64)
    opening, closing = np.zeros_like(scores), np.zeros_like(scores)
    vocabulary, own = distinct([_SENTENCE_EDGE, *(word.lower() for word in shard.words())])
    own, before, after = own[1:], np.roll(own[1:], 1), np.roll(own[1:], -1)
    before[sentence_starts[:-1]] = after[sentence_starts[1:] - 1] = 0

    def lifts(table: Mapping[str, float]) -> Array:
        return np.array([table.get(word, 0.0) for word in vocabulary])

    for tag, label in enumerate(labels, OUTSIDE_TAG + 1):
        if joining := joinings.get(label):
            starts = lifts(joining.before_start)[before] + lifts(joining.after_start)[own]
            ends = lifts(joining.before_end)[own] + lifts(joining.after_end)[after]
            opening[:, tag] = joining.strength * np.maximum(_EDGE_COST - starts, 0)
            closing[:, tag] = joining.strength * np.maximum(_EDGE_COST - ends, 0)
            scores[:, tag] += _LEANING
    forward = _best_so_far(scores, opening, closing, sentence_starts)
    mirrored = (np.ascontiguousarray(array[::-1]) for array in (scores, closing, opening))
    backward = _best_so_far(*mirrored, len(scores) - sentence_starts[::-1])[::-1]
    best = forward + backward - scores
    best = np.exp(best - best.max(axis=1, keepdims=True))
    return (best / best.sum(axis=1, keepdims=True)).astype(np.float32)


@allocating_kernel
def _best_so_far(scores: Array, opening: Array, closing: Array, sentence_starts: Array) -> Array:
    """Viterbi's table: the best score of a sentence up to each word, if that has each tag."""
    best = np.empty_like(scores)
    for sentence in range(len(sentence_starts) - 1):
        first, closed = sentence_starts[sentence], 0.0
        for word in range(first, sentence_starts[sentence + 1]):
            start, closed = closed, -np.inf
            for tag in range(scores.shape[1]):
                so_far = start - opening[word, tag]
                if word > first:
                    so_far = max(so_far, best[word - 1, tag])
                best[word, tag] = so_far + scores[word, tag]
                closed = max(closed, best[word, tag] - closing[word, tag])
    return best
