"""Settle each test once per vocabulary entry: a test becomes ranges of ids."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numba import njit

from wslabel.corpus.arrays import Array, Strings, bounds, paired, unpaired
from wslabel.corpus.columns import Columns
from wslabel.patterns import syntax as s
from wslabel.patterns.jit import allocating_kernel
from wslabel.patterns.verdicts import Verdicts, passing

_MOST_REMEMBERED = 4096  # tests per shard
_VALUES_PER_TEST = 100  # starting one test on a whole vocabulary costs as much as so many values


class Lookup:
    """The tests of one program."""

    def __init__(self, tests: Sequence[s.Test]) -> None:
        self._layers = sorted({test.layer for test in tests})
        self._layer_of_test = np.array([self._layers.index(test.layer) for test in tests], np.intp)
        literals = [test.values if test.kind == "equal" else () for test in tests]
        self._values = Strings.of(value for values in literals for value in values)
        self._value_starts = bounds([*map(len, literals)])
        # Literals are found by binary search, unless their layer holds sets of values.
        self._groups: dict[tuple[str, bool], _Group] = {}
        for number, test in enumerate(tests):
            key = test.layer, test.kind == "equal"
            self._groups.setdefault(key, _Group()).tests[number] = test

    def bind(self, columns: Columns) -> tuple[Array, Array]:
        """Each test's layer and ranges, as `buffers.Tokens` holds them."""
        rows = np.array([columns.rows.get(layer, -1) for layer in self._layers], np.int64)
        tests, ranges = _find_values(
            rows[self._layer_of_test],
            self._value_starts,
            self._values.data,
            self._values.offsets,
            columns.vocabulary.data,
            columns.vocabulary.offsets,
            columns.layer_starts,
        )
        for (layer, is_literal), group in self._groups.items():
            if layer in columns.rows and (not is_literal or layer in columns.with_sets):
                more, cuts = group.ranges(layer, columns)
                cuts += len(ranges)
                tests[group.numbers, 1], tests[group.numbers, 2] = cuts[:-1], cuts[1:]
                ranges = np.concatenate([ranges, more])
        return tests, ranges


class _Group:
    """Tests of one layer, by their numbers."""

    def __init__(self) -> None:
        self.tests: dict[int, s.Test] = {}

    @cached_property
    def numbers(self) -> Array:
        return np.array([*self.tests])

    @cached_property
    def _verdicts(self) -> Verdicts:
        return Verdicts([*self.tests.values()])

    def ranges(self, layer: str, columns: Columns) -> tuple[Array, Array]:
        """The ranges of one test after another, and their bounds."""
        values, ids = columns.members(layer)
        if len(values) > _VALUES_PER_TEST * len(self.tests):
            parts = [passing_ranges(test, columns) for test in self.tests.values()]
            return np.concatenate(parts), bounds([*map(len, parts)])
        passed = [*map(self._verdicts.passed_by, values)]
        indices = np.fromiter(chain.from_iterable(passed), np.int64)
        indices, ids = unpaired(np.sort(paired(indices, ids.repeat([*map(len, passed)]))))
        counts = np.bincount(indices, minlength=len(self.tests))
        return ids[:, None] + np.array([0, 1]), bounds(counts)


def passing_ranges(test: s.Test, columns: Columns) -> Array:
    """The half-open ranges of ids that pass a test."""
    if (known := columns.lookups.get(test)) is not None:
        return known
    ranges = np.empty((0, 2), np.int64)
    if test.layer in columns.rows:
        values, owners = columns.members(test.layer)
        ids = owners[passing(test, values)]  # ascending
        if len(ids):
            gaps = np.flatnonzero(ids[1:] - ids[:-1] > 1)
            ranges = np.empty((len(gaps) + 1, 2), np.int64)
            ranges[0, 0], ranges[1:, 0] = ids[0], ids[gaps + 1]
            ranges[-1, 1], ranges[:-1, 1] = ids[-1] + 1, ids[gaps] + 1
    if len(columns.lookups) >= _MOST_REMEMBERED:
        columns.lookups.clear()
    columns.lookups[test] = ranges
    return ranges


@allocating_kernel
def _find_values(
    rows: Array,
    value_starts: Array,
    wanted: Array,
    wanted_offsets: Array,
    data: Array,
    offsets: Array,
    layer_starts: Array,
) -> tuple[Array, Array]:
    """A value that is absent gets an empty range where it would stand, so ranges stay sorted."""
    tests = np.zeros((len(rows), 3), np.int64)
    ranges = np.zeros((value_starts[-1], 2), np.int64)
    for test, row in enumerate(rows):
        if row < 0:
            continue
        tests[test, 0], tests[test, 1], tests[test, 2] = (
            row,
            value_starts[test],
            value_starts[test + 1],
        )
        for value in range(value_starts[test], value_starts[test + 1]):
            first, end = wanted_offsets[value], wanted_offsets[value + 1]
            low, high = narrow(
                data, offsets, layer_starts[row], layer_starts[row + 1], 0, wanted, first, end
            )
            present = low < high and offsets[low + 1] - offsets[low] == end - first
            ranges[value, 0], ranges[value, 1] = low, low + present
    return tests, ranges


@njit(inline="always")
def narrow(
    data: Array, offsets: Array, low: int, high: int, depth: int, more: Array, first: int, end: int
) -> tuple[int, int]:
    """Of the sorted strings `[low, high)`, those that have `more[first:end]` at `depth`."""
    for upper in range(2):
        left, right = low, high
        while left < right:
            middle = (left + right) >> 1
            at, order = offsets[middle] + depth, np.int64(0)
            for index in range(first, end):
                order = (
                    np.int64(data[at]) - np.int64(more[index])
                    if at < offsets[middle + 1]
                    else np.int64(-1)
                )
                if order:
                    break
                at += 1
            if order < upper:
                left = middle + 1
            else:
                right = middle
        if upper:
            high = left
        else:
            low = left
    return low, high
