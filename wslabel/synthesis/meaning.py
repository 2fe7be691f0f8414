"""Which English words are alike, by the pretrained word vectors in the scorer's weights."""

from collections.abc import Collection
from functools import cache

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.synthesis.contextual.weights import WEIGHTS, read_weights

_LEAST_LIKENESS, _WORTH_OF_A_HINT = 0.45, 0.2  # cosines
_MOST_NEARER = 120


def similar_words(word: str, count: int, hinted: Collection[str] = ()) -> list[str]:
    """In lower case, the most alike first. Words that the vectors lack have none.

    `hinted` words count as nearer, since something else speaks for them.

    >>> similar_words("Violin", 2)
    ['cello', 'piano']
    """
    rows, vectors = _vectors()
    if (own := rows.get(word.lower())) is None:
        return []
    likeness = vectors @ vectors[own]
    likeness[[rows[hint] for hint in hinted if hint in rows]] += _WORTH_OF_A_HINT
    likeness[own] = -1
    close = np.flatnonzero(likeness >= _LEAST_LIKENESS)
    close = close[np.argsort(-likeness[close], kind="stable")][: 2 * count]
    # `France` is near `Lyon`, but so many words are nearer to it that it is another kind of thing.
    nearer = (vectors[close] @ vectors.T > likeness[close, None]).sum(axis=1)
    words = [*rows]
    return [words[row] for row in close[nearer <= _MOST_NEARER][:count].tolist()]


@cache
def _vectors() -> tuple[dict[str, int], Array]:
    tensors, about = read_weights(WEIGHTS)
    whole = {piece: row for row, piece in enumerate(about["vocabulary"]) if piece.isalpha()}
    vectors = tensors["encoder.embeddings.word_embeddings.weight"].astype(np.float32)
    vectors = (vectors - vectors.mean(axis=0))[[*whole.values()]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return {word: row for row, word in enumerate(whole)}, vectors
