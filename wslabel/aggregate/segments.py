"""Cut the text only where some vote starts or ends, so that long votes cost little."""

import numpy as np

from wslabel.corpus.arrays import Array


def segments(starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """The token of each cut, and for each span the segments `[first, end)` between the cuts.

    >>> [part.tolist() for part in segments(np.array([2, 5]), np.array([9, 7]))]
    [[2, 5, 7, 9], [0, 1], [3, 2]]
    """
    is_cut = np.zeros(ends.max() + 1, bool)
    is_cut[starts] = is_cut[ends] = True
    cuts = np.flatnonzero(is_cut)
    ranks = np.empty(len(is_cut), np.int64)
    ranks[cuts] = np.arange(len(cuts))
    return cuts, ranks[starts], ranks[ends]
