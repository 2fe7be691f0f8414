"""Cluster a relation's examples by what stands between their arguments, as the paper does."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from wslabel.corpus.arrays import Array
from wslabel.synthesis.counting import count_matrix
from wslabel.synthesis.relations.pairs import Judged, Pair
from wslabel.synthesis.words.vectors import unit_rows, word_vectors

WIDEST = 0.35  # the mean cosine distance within a cluster
_MOST_CLUSTERED = 5000  # at once, since every two are compared


def clusters(judged: Judged, widest: float = WIDEST) -> list[Array]:
    """Each one's rows, which are of one kind and have their roles in one order."""
    rows, kinds = np.nonzero(judged.truth)
    vectors = _between([judged.pairs[row // 2] for row in rows])
    groups = 2 * kinds + rows % 2
    found = []
    for group in np.unique(groups).tolist():
        members = np.flatnonzero(groups == group)
        for part in np.split(members, range(_MOST_CLUSTERED, len(members), _MOST_CLUSTERED)):
            numbers = _cluster_numbers(vectors[part], widest)
            found += [rows[part[numbers == one]] for one in np.unique(numbers)]
    return found


def _between(pairs: Sequence[Pair]) -> Array:
    """The mean vector of the words between each pair's arguments."""
    between = [pair.sentence.layers["norm"][pair.left.end : pair.right.start] for pair in pairs]
    numbers = {word: n for n, word in enumerate(dict.fromkeys(chain.from_iterable(between)))}
    uses = count_matrix([[numbers[word] for word in own] for own in between], len(numbers))
    return unit_rows(uses @ word_vectors([word or "" for word in numbers]))


def _cluster_numbers(vectors: Array, widest: float) -> Array:
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.int64)
    squares = (vectors**2).sum(axis=1)  # 0 where no word stands between, and else 1
    distances = ((squares[:, None] + squares) / 2 - vectors @ vectors.T).clip(0)
    tree = linkage(distances[np.triu_indices(len(vectors), 1)], "average")
    return fcluster(tree, widest, "distance")
