"""Majority vote over tokens. Silence is no vote, and the order of the rules never matters."""

import numpy as np

from wslabel.aggregate.segments import segments
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import Array, paired
from wslabel.patterns.jit import kernel
from wslabel.rules import ShardVotes
from wslabel.rules.vote_arrays import changes

# A label's tally on one segment. JOINED says that a vote reaches in from the segment before.
_LABEL, _SUPPORT, _LONGEST, _JOINED, _LAST_SOURCE = range(5)
_NONE = -1


def majority_vote(votes: ShardVotes) -> WeakLabels:
    """Each token takes the label that most rules give it.

    A tie goes to the label with the longer vote, and then to the first in the alphabet. Tokens
    of one label make one span wherever a vote joins them, so spans that only touch stay apart.
    """
    return count_tokens(votes, votes.standing)


def count_tokens(votes: ShardVotes, counted: Array) -> WeakLabels:
    """The majority of the votes that `counted` selects."""
    voters, starts, ends = (a[counted] for a in (votes.voter, votes.start, votes.end))
    labels, sources = votes.label_ids[voters], votes.source_ids[voters]
    if not len(voters):
        return WeakLabels(votes, starts, ends, labels)
    cuts, firsts, lasts = segments(starts, ends)
    current, best = np.full((2, len(cuts), 5), _NONE)  # the last segment stays empty
    order = paired(labels, sources).argsort()
    _tally(order, labels, sources, firsts, lasts, cuts, current, best)

    edges = np.flatnonzero(changes(best[:, _LABEL]) | (best[:, _JOINED] == 0))
    is_span = best[edges[:-1], _LABEL] != _NONE
    opens, closes = edges[:-1][is_span], edges[1:][is_span]
    return WeakLabels(votes, cuts[opens], cuts[closes], best[opens, _LABEL])


@kernel
def _tally(
    order: Array,
    labels: Array,
    sources: Array,
    firsts: Array,
    lasts: Array,
    cuts: Array,
    current: Array,
    best: Array,
) -> None:
    """Votes come by label and source, so a segment needs only the current tally and the best."""
    for vote in order:
        label, length = labels[vote], cuts[lasts[vote]] - cuts[firsts[vote]]
        for at in range(firsts[vote], lasts[vote]):
            if current[at, _LABEL] != label:
                current[at, _LABEL], current[at, _LAST_SOURCE] = label, _NONE
                current[at, _SUPPORT] = current[at, _LONGEST] = current[at, _JOINED] = 0
            current[at, _SUPPORT] += current[at, _LAST_SOURCE] != sources[vote]
            current[at, _LAST_SOURCE] = sources[vote]
            current[at, _LONGEST] = max(current[at, _LONGEST], length)
            current[at, _JOINED] |= at > firsts[vote]
            lead = current[at, _SUPPORT] - best[at, _SUPPORT]
            if lead == 0:
                lead = current[at, _LONGEST] - best[at, _LONGEST]
            if lead > 0 or best[at, _LABEL] == label:
                for column in range(_LAST_SOURCE):
                    best[at, column] = current[at, column]
