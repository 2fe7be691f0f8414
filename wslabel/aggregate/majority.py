"""Majority vote over tokens. Silence is no vote, and the order of the rules never matters."""

import numpy as np

from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import Array, spread
from wslabel.rules import ShardVotes


def majority_vote(votes: ShardVotes) -> WeakLabels:
    """Each token takes the label that most rules give it.

    A tie goes to the label with the longer vote, and then to the first in the alphabet. Tokens
    of one label make one span wherever a vote joins them, so spans that only touch stay apart.
    """
    return count_tokens(votes, votes.standing)


def count_tokens(votes: ShardVotes, counted: Array) -> WeakLabels:
    """The majority of the votes that `counted` selects."""
    voters, starts, ends = (a[counted] for a in (votes.voter, votes.start, votes.end))
    owners, tokens = spread(starts, ends)
    labels, sources = votes.label_ids[voters][owners], source_ids(votes)[voters][owners]
    order = np.lexsort([sources, labels, tokens])
    owners, tokens, labels, sources = (a[order] for a in (owners, tokens, labels, sources))

    options = np.flatnonzero(_changes(tokens, labels))  # one per token and label
    if not len(options):
        return WeakLabels(votes, starts, ends, labels)
    support = np.add.reduceat(_changes(tokens, labels, sources).astype(np.int64), options)
    longest = np.maximum.reduceat((ends - starts)[owners], options)
    joined = np.logical_or.reduceat(starts[owners] < tokens, options)
    tokens, labels = tokens[options], labels[options]
    ranked = np.lexsort([labels, -longest, -support, tokens])
    won = ranked[_changes(tokens[ranked])]

    tokens, labels = tokens[won], labels[won]
    opens = _changes(labels) | ~joined[won]
    closes = np.append(opens[1:], True)
    return WeakLabels(votes, tokens[opens], tokens[closes] + 1, labels[opens])


def source_ids(votes: ShardVotes) -> Array:
    """By voter. A rule that gives several labels is one source."""
    return np.unique([voter.source for voter in votes.voters], return_inverse=True)[1]


def _changes(*columns: Array) -> Array:
    """Whether each row differs from the one before it."""
    return np.logical_or.reduce([np.diff(column, prepend=-1) != 0 for column in columns])
