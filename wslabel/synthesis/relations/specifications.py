"""Cluster a relation's examples by what stands between their arguments, as the paper does."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from wslabel.corpus.arrays import Array, bounds
from wslabel.corpus.tokenizer import distinct
from wslabel.synthesis.induction.word_vectors import unit_rows, word_vectors
from wslabel.synthesis.relations.pairs import Judged, Pair

WIDEST = 0.1  # the mean cosine distance within a cluster
_MOST_CLUSTERED = 5000  # at once, since every two are compared


def specifications(judged: Judged) -> list[Array]:
    """Each one's rows, which are of one kind and have their roles in one order."""
    rows, kinds = np.nonzero(judged.truth)
    vectors = _between([judged.pairs[row // 2] for row in rows])
    groups = 2 * kinds + rows % 2
    found = []
    for group in np.unique(groups).tolist():
        members = np.flatnonzero(groups == group)
        for part in np.split(members, range(_MOST_CLUSTERED, len(members), _MOST_CLUSTERED)):
            clusters = _clusters(vectors[part])
            found += [rows[part[clusters == one]] for one in np.unique(clusters)]
    return found


def _between(pairs: Sequence[Pair]) -> Array:
    """The mean vector of the words between each pair's arguments."""
    between = [pair.sentence.layers["norm"][pair.left.end : pair.right.start] for pair in pairs]
    words, numbers = distinct([word or "" for own in between for word in own])
    uses = csr_array(
        (np.ones(len(numbers), np.float32), numbers, bounds([*map(len, between)])),
        shape=(len(pairs), len(words)),
    )
    vectors = word_vectors(words)
    return unit_rows(uses @ vectors if vectors.size else uses.toarray())


def _clusters(vectors: Array) -> Array:
    if len(vectors) < 2 or not vectors.size:
        return np.zeros(len(vectors), np.int64)
    squares = (vectors**2).sum(axis=1)  # 0 where no word stands between, and else 1
    distances = ((squares[:, None] + squares) / 2 - vectors @ vectors.T).clip(0)
    tree = linkage(distances[np.triu_indices(len(vectors), 1)], "average")
    return fcluster(tree, WIDEST, "distance")
