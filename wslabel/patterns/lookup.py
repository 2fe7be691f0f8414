"""Settle each test once per vocabulary entry: a test becomes ranges of ids."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from wslabel.corpus.arrays import Array, Strings, bounds
from wslabel.corpus.columns import Columns
from wslabel.patterns import syntax as s

_MOST_EDITS = 2
_MOST_REMEMBERED = 4096  # tests per shard


class Lookup:
    """The tests of one program."""

    def __init__(self, tests: Sequence[s.Test]) -> None:
        self._tests = list(tests)
        self._layers = sorted({test.layer for test in tests})
        self._layer_of_test = np.array([self._layers.index(test.layer) for test in tests], np.intp)
        literals = [test.values if test.kind == "equal" else () for test in tests]
        self._values = Strings.of(value for values in literals for value in values)
        self._value_starts = bounds([*map(len, literals)])
        self._computed = [number for number, test in enumerate(tests) if test.kind != "equal"]

    def bind(self, columns: Columns) -> tuple[Array, Array]:
        """Each test's layer and ranges, as `kernel.Tokens` holds them."""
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
        computed = self._computed
        if any(layer in columns.with_sets for layer in self._layers):
            computed = [
                number
                for number, test in enumerate(self._tests)
                if test.kind != "equal" or test.layer in columns.with_sets
            ]
        if not computed:
            return tests, ranges
        parts, count = [ranges], len(ranges)
        for number in computed:
            parts.append(passing_ranges(self._tests[number], columns))
            tests[number, 1] = count
            tests[number, 2] = count = count + len(parts[-1])
        return tests, np.concatenate(parts)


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


def passing(test: s.Test, values: Strings) -> Array:
    """The indices of the values that pass a test."""
    if not len(values):
        return np.empty(0, np.intp)
    if test.kind != "fuzzy":
        import pyarrow.compute as arrow

        if test.kind == "equal":
            verdicts = arrow.is_in(values.to_arrow(), Strings.of(test.values).to_arrow())
        else:
            verdicts = arrow.match_substring_regex(values.to_arrow(), test.values[0])
        bits = np.frombuffer(verdicts.buffers()[1], np.uint8)
        return np.flatnonzero(np.unpackbits(bits, count=len(values), bitorder="little"))
    [wanted] = test.values
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(
        wanted, [*values], scorer=OSA.distance, score_cutoff=_MOST_EDITS, limit=None
    )
    return np.array(
        [index for value, edits, index in near if edits < max(1, min(len(value), len(wanted)))],
        np.intp,
    )


@njit(cache=True)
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
