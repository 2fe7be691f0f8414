"""Rules vote on whole spans first, so that a name is not cut up among its rivals' labels."""

import numpy as np

from wslabel.aggregate.majority import count_tokens, source_ids
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import Array, bounds, spread
from wslabel.rules import ShardVotes

# Rules of one label that differ on a span's ends are mostly both right, and the longer is whole.
_MARGIN_WITHIN_A_LABEL = 2
_TIE_TO_THE_LONGER = 2**-20


def consensus_vote(votes: ShardVotes) -> WeakLabels:
    """Strike the spans that are outvoted, and take the majority of the rest.

    A span weighs its length times the rules that voted for exactly it. It is outvoted by an
    overlapping span of another label that weighs more, or of its own that weighs over twice as
    much. So a vote that overlaps no other always stays.
    """
    standing = np.flatnonzero(votes.standing)
    if not len(standing):
        return count_tokens(votes, standing)
    starts, ends = votes.start[standing], votes.end[standing]
    labels, sources = (ids[votes.voter[standing]] for ids in (votes.label_ids, source_ids(votes)))
    places = _numbered(starts.astype(np.int64) << 32 | ends)
    spans = _numbered(places << 32 | labels)
    support = np.bincount(np.unique(spans << 32 | sources) >> 32)
    weights = (support[spans] + _TIE_TO_THE_LONGER) * (ends - starts)

    owners, tokens = spread(starts, ends)
    own = weights[owners]
    heaviest = _most(own, tokens)
    heaviest_alike = _most(own, _numbered(tokens.astype(np.int64) << 32 | labels[owners]))
    is_beaten = (heaviest > heaviest_alike) | (heaviest_alike > _MARGIN_WITHIN_A_LABEL * own)
    is_struck = np.logical_or.reduceat(is_beaten, bounds(ends - starts)[:-1])
    return count_tokens(votes, standing[~is_struck])


def _numbered(keys: Array) -> Array:
    return np.unique(keys, return_inverse=True)[1]


def _most(values: Array, groups: Array) -> Array:
    """For each value, the greatest of its group."""
    greatest = np.zeros(groups.max() + 1, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest[groups]
