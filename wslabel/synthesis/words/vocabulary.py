"""The words of a corpus, and a guess at how each behaves from those that the examples show."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import Array, bounds, distinct
from wslabel.synthesis.words.neighbours import neighbour_profiles
from wslabel.synthesis.words.vectors import unit_rows, word_vectors

_MOST_TOKENS = 2_000_000  # of the corpus that are looked at
_MOST_WORDS = 15_000  # each is compared with every teacher
_MOST_TEACHERS = 6000  # the work grows with the cube of this
_SPELLING, _COMPANY = 0.3, 0.5  # their weights beside the meaning
_ROWS_AT_ONCE = 256  # the whole table is up to 360 MB, so it is never copied
_SHARPNESS = 1.5  # how fast likeness falls with the angle between two vectors


def sample_of(corpus: ShardedCorpus, tokens: int = _MOST_TOKENS) -> list[Shard]:
    """The first shards, if there are very many."""
    firsts = bounds([shard.token_count for shard in corpus.shards])
    return [shard for shard, first in zip(corpus.shards, firsts) if first < tokens]


def word_counts(shards: Iterable[Shard], layer: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for shard in shards:
        counts.update(filter(None, shard.columns.read(layer, 0, shard.token_count)))
    return counts


class Vocabulary:
    """The `teachers`, whose behaviour is known, and after them the corpus's commonest words.

    Words are alike by their meaning, their spelling, and their neighbours in the `shards`.
    """

    def __init__(
        self, teachers: Iterable[str], counts: Counter[str], shards: Sequence[Shard] = ()
    ) -> None:
        taught = [*dict.fromkeys(teachers)][:_MOST_TEACHERS]
        others = (word for word, _ in counts.most_common() if any(map(str.isalpha, word)))
        self.words = [*dict.fromkeys([*taught, *others])][:_MOST_WORDS]
        self.numbers = {word: number for number, word in enumerate(self.words)}
        self.teacher_count = len(taught)
        vectors = word_vectors(self.words)
        vectors = unit_rows(vectors - vectors.mean(axis=0))
        spellings, company = _spellings(self.words), neighbour_profiles(self.words, shards)
        known = slice(len(taught))
        self._likeness = np.empty((len(self.words), len(taught)), np.float32)
        for first in range(0, len(self.words), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            self._likeness[rows] = (
                np.exp(_SHARPNESS * (vectors[rows] @ vectors[known].T - 1))
                + _SPELLING * (spellings[rows] @ spellings[known].T).toarray()
                + _COMPANY * company[rows] @ company[known].T
            )

    def generalize(self, hits: Array, chances: Array, noise: float) -> Array:
        """Per word, how likely an occurrence is to be a hit: kernel ridge regression.

        `hits` has a row per teacher and a column per question, and `chances` counts how often
        each teacher was seen. One that was not seen teaches nothing.
        """
        seen = np.flatnonzero(chances)
        kernel = self._likeness[seen].take(seen, axis=1)
        kernel[np.diag_indices(len(seen))] += noise / chances[seen]
        weights = np.zeros(hits.shape, np.float32)
        base_rates = hits.sum(axis=0) / max(chances.sum(), 1)
        if len(seen):
            # It is symmetric, and its transpose is in the order that LAPACK works on in place.
            factors = cho_factor(kernel.T, lower=True, overwrite_a=True, check_finite=False)
            excess = (hits[seen] / chances[seen, None] - base_rates).astype(np.float32)
            weights[seen] = cho_solve(factors, excess, check_finite=False)
        return base_rates + self._likeness @ weights


def _spellings(words: Sequence[str]) -> csr_array:
    """A row per word, with its endings, its beginning and its use of capitals and digits."""
    traits = [
        [
            *(f"{size}-{word[-size:].lower()}" for size in (2, 3, 4)),
            f"{word[:4].lower()}-",
            f"capitals {word[0].isupper()} {word.isupper()}",
            f"kind {word[0].isupper()} {word.isalpha()} {word.isdigit()}",
        ]
        for word in words
    ]
    _, columns = distinct([trait for own in traits for trait in own])
    values = np.full(len(columns), len(traits[0]) ** -0.5, np.float32)
    return csr_array((values, columns, bounds([*map(len, traits)])))
