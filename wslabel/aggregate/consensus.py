"""Rules vote on whole spans first, so that a name is not cut up among its rivals' labels."""

import numpy as np

from wslabel.aggregate.majority import count_tokens
from wslabel.aggregate.segments import segments
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import Array, paired
from wslabel.patterns.jit import kernel
from wslabel.rules import ShardVotes
from wslabel.rules.vote_arrays import changes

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
    if len(standing) < 2:
        return count_tokens(votes, standing)
    voters, places = votes.voter[standing], paired(votes.start[standing], votes.end[standing])
    keys = [votes.source_ids[voters], places, votes.label_ids[voters]]
    order = np.lexsort(keys)
    standing, sources, places, labels = (column[order] for column in (standing, *keys))

    opens = changes(labels, places)
    spans, examples = opens.cumsum() - 1, standing[opens]
    starts, ends = votes.start[examples], votes.end[examples]
    support = np.bincount(spans[opens | changes(sources)])
    weights = (support + _TIE_TO_THE_LONGER) * (ends - starts)
    cuts, firsts, lasts = segments(starts, ends)
    is_struck = np.zeros(len(weights), bool)
    _strike(labels[opens], firsts, lasts, weights, np.zeros((2, len(cuts))), is_struck)
    return count_tokens(votes, standing[~is_struck[spans]])


@kernel
def _strike(
    labels: Array, firsts: Array, lasts: Array, weights: Array, scratch: Array, is_struck: Array
) -> None:
    """Spans come by label. `heaviest_alike` is by segment, for one label at a time."""
    heaviest, heaviest_alike = scratch[0], scratch[1]
    _weigh(firsts, lasts, weights, heaviest)
    low = 0
    for high in range(1, len(labels) + 1):
        if high < len(labels) and labels[high] == labels[low]:
            continue
        _weigh(firsts[low:high], lasts[low:high], weights[low:high], heaviest_alike)
        for span in range(low, high):
            for at in range(firsts[span], lasts[span]):
                is_struck[span] |= heaviest[at] > heaviest_alike[at]
                is_struck[span] |= heaviest_alike[at] > _MARGIN_WITHIN_A_LABEL * weights[span]
        for span in range(low, high):
            for at in range(firsts[span], lasts[span]):
                heaviest_alike[at] = 0
        low = high


@kernel
def _weigh(firsts: Array, lasts: Array, weights: Array, heaviest: Array) -> None:
    for span in range(len(weights)):
        for at in range(firsts[span], lasts[span]):
            heaviest[at] = max(heaviest[at], weights[span])
