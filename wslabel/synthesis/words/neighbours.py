"""The company that words keep in the corpus, which shows what they are in its field."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, distinct
from wslabel.corpus.normalize import fold

_COMMONEST = 300
_DOUBT = 2  # sightings; it shortens the row of a word that was seldom seen


def neighbour_profiles(words: Sequence[str], shards: Sequence[Shard]) -> Array:
    """A row per word, at most 1 long: how often the commonest words follow and precede it."""
    asked = [*map(fold, words)]
    read = (shard.columns.read("norm", 0, shard.token_count) for shard in shards)
    spellings, ids = distinct([*asked, *(word or "" for own in read for word in own)])
    rows, text = ids[: len(asked)], ids[len(asked) :]
    ones = np.ones(len(text[1:]), np.float32)
    pairs = csr_array((ones, (text[:-1], text[1:])), shape=(len(spellings), len(spellings)))
    commonest = np.argsort(-np.bincount(text), kind="stable")[:_COMMONEST]
    counts = np.hstack([side[rows][:, commonest].toarray() for side in (pairs, pairs.T.tocsr())])
    return np.sqrt(counts / (counts.sum(axis=1, keepdims=True) + _DOUBT))
