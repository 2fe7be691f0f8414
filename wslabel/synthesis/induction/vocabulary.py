"""The words of a corpus, and a guess at how each behaves from those that the examples show."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import Array, bounds
from wslabel.corpus.normalize import fold
from wslabel.corpus.tokenizer import distinct
from wslabel.synthesis.induction.word_vectors import unit_rows, word_vectors

_MOST_TOKENS = 2_000_000  # of the corpus that are looked at
_MOST_WORDS = 12000  # a word takes the model a millisecond
_MOST_TEACHERS = 6000  # the work grows with the cube of this
SPELLING = 0.3
SHARP = 1.5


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
    """The `teachers`, whose behaviour is known, and after them the corpus's commonest words."""

    def __init__(self, teachers: Iterable[str], counts: Counter[str]) -> None:
        taught = [*dict.fromkeys(teachers)][:_MOST_TEACHERS]
        others = (word for word, _ in counts.most_common() if any(map(str.isalpha, word)))
        self.words = [*dict.fromkeys([*taught, *others])][:_MOST_WORDS]
        self.numbers = {word: number for number, word in enumerate(self.words)}
        self.teacher_count = len(taught)
        meanings, meaning_of_word = distinct([*map(fold, self.words)])
        vectors = word_vectors(meanings)
        self.vectors = unit_rows(vectors - vectors.mean(axis=0))[meaning_of_word]
        spellings = _spellings(self.words)
        alike = self.vectors @ self.vectors[: len(taught)].T
        self._likeness = np.exp(SHARP * (alike - 1)) * bool(vectors.shape[1])
        self._likeness += SPELLING * (spellings @ spellings[: len(taught)].T).toarray()

    def generalize(self, hits: Array, chances: Array, noise: float) -> Array:
        """Per word, how likely an occurrence is to be a hit: kernel ridge regression.

        `hits` has a row per teacher and a column per question, and `chances` counts how often
        each teacher was seen. One that was not seen teaches nothing.
        """
        seen = np.flatnonzero(chances)
        kernel = self._likeness[np.ix_(seen, seen)] + np.diag(noise / chances[seen])
        weights = np.zeros(hits.shape, np.float32)
        base_rates = hits.sum(axis=0) / max(chances.sum(), 1)
        if len(seen):
            weights[seen] = solve(
                kernel.astype(np.float32),
                (hits[seen] / chances[seen, None] - base_rates).astype(np.float32),
                assume_a="pos",
            )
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
