"""Which ranges of two sets overlap, in n log n time however many pairs do.

Ranges are an array of shape (2, n): starts above ends, half-open and never empty.
"""

from heapq import heappop, heappush

import numpy as np

from wslabel.corpus.arrays import Array


def overlaps_any(ranges: Array, others: Array) -> Array:
    """
    >>> overlaps_any(np.array([[0, 3], [3, 7]]), np.array([[2], [3]])).tolist()
    [True, False]
    """
    begun = np.sort(others[0]).searchsorted(ranges[1])
    return begun > np.sort(others[1]).searchsorted(ranges[0], "right")


def equals_any(ranges: Array, others: Array) -> Array:
    # A complex number holds a pair, and sorts as one.
    wanted, known = ranges[0] + 1j * ranges[1], np.sort(others[0] + 1j * others[1])
    return known.searchsorted(wanted) < known.searchsorted(wanted, "right")


def pair_off(first: Array, second: Array) -> Array:
    """As many overlapping pairs as use no range twice: indices of `first` above `second`'s.

    >>> pair_off(np.array([[0, 4], [3, 7]]), np.array([[0, 0], [7, 3]])).tolist()
    [[0, 1], [1, 0]]
    """
    count, both = first.shape[1], np.concatenate([first, second], axis=1)
    order = both[0].argsort(kind="stable")
    starts, ends = both[:, order]
    # Overlaps chain ranges into clusters. Most have one range or two, and need no sweep.
    clusters = np.zeros(len(order), np.int64)
    clusters[1:] = np.cumsum(starts[1:] >= np.maximum.accumulate(ends)[:-1])
    sizes = np.bincount(clusters)[clusters]
    pairs = np.sort(order[sizes == 2].reshape(-1, 2))
    pairs = pairs[(pairs[:, 0] < count) & (count <= pairs[:, 1])]
    if len(crowded := order[sizes > 2]):
        pairs = np.concatenate([pairs, _sweep(both, crowded, count)])
    return (pairs - [0, count]).T


def _sweep(both: Array, chosen: Array, count: int) -> Array:
    """A range that ends unpaired takes the open one of the other side that ends soonest.

    Whatever else overlaps that one overlaps the other open ones too, so no pair is lost.
    """
    chosen = chosen[both[1, chosen].argsort(kind="stable")]  # so a heap of ranks orders by end
    events = both[::-1, chosen].ravel().argsort(kind="stable") - len(chosen)  # ends are negative
    is_second = (chosen >= count).tolist()
    unpaired: tuple[list[int], list[int]] = [], []
    ranks: list[int] = []
    for event in events.tolist():
        own, other = unpaired[is_second[event]], unpaired[not is_second[event]]
        if event >= 0:
            heappush(own, event)
        elif own and own[0] == event + len(chosen):
            rank = heappop(own)
            if other:
                ranks += rank, heappop(other)
    return np.sort(chosen[ranks].reshape(-1, 2))
