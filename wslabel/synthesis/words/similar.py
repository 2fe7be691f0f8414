"""Which English words are alike, by the pretrained word vectors in the scorer's weights."""

from collections.abc import Collection
from functools import cache

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.synthesis.contextual.weights import piece_vectors
from wslabel.synthesis.words.vectors import unit_rows

_LEAST_LIKENESS, _LEAST_LIKENESS_OF_A_HINT = 0.45, 0.3  # cosines
_MOST_HINTS, _MOST_NEARER = 20, 120


def similar_words(word: str, count: int, hinted: Collection[str] = ()) -> list[str]:
    """In lower case, the most alike first. Words that the vectors lack have none.

    The `hinted` words that resemble it show in what respect the others should be alike: beside
    `Cairo` and `Lima`, the likes of `Lisbon` are capitals, and not other things Portuguese.

    >>> similar_words("Violin", 2)
    ['cello', 'piano']
    """
    rows, vectors = _vectors()
    if (own := rows.get(word.lower())) is None:
        return []
    seeds = vectors[sorted({own, *(rows[hint] for hint in hinted if hint in rows)})]
    nearest = _highest(seeds @ vectors[own], _LEAST_LIKENESS_OF_A_HINT, 1 + _MOST_HINTS)
    centre = seeds[nearest].sum(axis=0)
    likeness = vectors @ (centre / np.linalg.norm(centre))
    likeness[own] = -1
    close = _highest(likeness, _LEAST_LIKENESS, 2 * count)
    # `France` is near `Lyon`, but so many words are nearer to it that it is another kind of thing.
    nearer = (vectors[close] @ vectors.T > likeness[close, None]).sum(axis=1)
    words = [*rows]
    return [words[row] for row in close[nearer <= _MOST_NEARER][:count].tolist()]


def _highest(values: Array, least: float, count: int) -> Array:
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")][:count]


@cache
def _vectors() -> tuple[dict[str, int], Array]:
    pieces, vectors = piece_vectors()
    whole = {piece: row for row, piece in enumerate(pieces) if piece.isalpha()}
    return {word: row for row, word in enumerate(whole)}, unit_rows(vectors[[*whole.values()]])
