"""Tell at once which of many patterns can match in a shard, from its vocabulary alone."""

from collections.abc import Sequence

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, bounds
from wslabel.patterns import syntax as s
from wslabel.patterns.anchors import anchors, argument_anchors, hop_anchors
from wslabel.patterns.lookup import Lookup


class Screen:
    """A pattern needs each of its anchors, and an anchor any of its tests."""

    def __init__(self, trees: Sequence[s.Traversal | s.Event]) -> None:
        numbers: dict[s.Test, int] = {}
        needs = [_needs(tree, numbers) for tree in trees]
        self._lookup = Lookup([*numbers])
        self._tests = np.array([n for own in needs for tests in own for n in tests], np.intp)
        self._test_starts = bounds([len(tests) for own in needs for tests in own])
        self._anchor_starts = bounds([*map(len, needs)])

    def possible(self, shard: Shard) -> Array:
        """Whether each pattern can match."""
        tests, ranges = self._lookup.bind(shard.columns)
        id_counts = bounds(ranges[:, 1] - ranges[:, 0])
        holds = id_counts[tests[:, 1]] < id_counts[tests[:, 2]]
        is_missing = _sums(holds[self._tests], self._test_starts) == 0
        return _sums(is_missing, self._anchor_starts) == 0


def _needs(tree: s.Traversal | s.Event, numbers: dict[s.Test, int]) -> list[list[int]]:
    if isinstance(tree, s.Event):
        found = anchors(tree.trigger) + argument_anchors(tree)
    else:
        found = anchors(tree.source) + hop_anchors(tree.source, tree.hops)
    return [
        [numbers.setdefault(test, len(numbers)) for test in tests]
        for anchor in found
        if (tests := [mark for mark in anchor.landmarks if isinstance(mark, s.Test)])
        and len(tests) == len(anchor.landmarks)
    ]


def _sums(values: Array, starts: Array) -> Array:
    totals = bounds(values)[starts]
    return totals[1:] - totals[:-1]
