"""Which gold spans a prediction finds, exactly or relaxed."""

from typing import NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array, spread


class SpanColumns(NamedTuple):
    """Spans over texts laid end to end, sorted by label, start and end, without repeats."""

    labels: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, labels: Array, starts: Array, ends: Array) -> "SpanColumns":
        rows = np.array([labels, starts, ends], np.int64)[:, np.lexsort((ends, starts, labels))]
        return cls(*rows[:, np.diff(rows, axis=1, prepend=-1).any(axis=0)])

    def take(self, chosen: Array) -> "SpanColumns":
        return SpanColumns(*(column[chosen] for column in self))


def overlapping_pairs(gold: SpanColumns, predicted: SpanColumns) -> tuple[Array, Array]:
    """The indices of each gold and predicted span that have one label and a common character."""
    stride = max(gold.ends.max(initial=0), predicted.ends.max(initial=0)) + 1

    def starting_inside(outer: SpanColumns, inner: SpanColumns, skip: int) -> tuple[Array, Array]:
        # Each label gets its own stretch of one number line.
        inner_starts, shift = inner.labels * stride + inner.starts, outer.labels * stride
        return spread(
            inner_starts.searchsorted(shift + outer.starts + skip),
            inner_starts.searchsorted(shift + outer.ends),
        )

    # Of two overlapping spans, one starts inside the other. Equal starts are counted once.
    gold_first, predicted_later = starting_inside(gold, predicted, skip=0)
    predicted_first, gold_later = starting_inside(predicted, gold, skip=1)
    return np.append(gold_first, gold_later), np.append(predicted_later, predicted_first)


def share_enough(
    gold: SpanColumns, predicted: SpanColumns, token_starts: Array, token_ends: Array
) -> Array:
    """For spans side by side: whether they share min(2, gold length) of the tokens they touch."""
    gold_first, first = (token_ends.searchsorted(s.starts, "right") for s in (gold, predicted))
    gold_end, end = (token_starts.searchsorted(s.ends) for s in (gold, predicted))
    shared = np.minimum(gold_end, end) - np.maximum(gold_first, first)
    return shared >= np.minimum(2, gold_end - gold_first)


def pair_off(gold_indices: Array, predicted_indices: Array) -> Array:
    """The gold spans of a largest set of these pairs that uses no span twice."""
    gold_uses, predicted_uses = np.bincount(gold_indices), np.bincount(predicted_indices)
    # Most pairs have no rival, or rivals for only the gold span, and need no search.
    if predicted_uses.max(initial=0) <= 1:
        return np.flatnonzero(gold_uses)

    from scipy.sparse import csr_array  # slow to import
    from scipy.sparse.csgraph import maximum_bipartite_matching

    places = gold_indices.astype(np.int32), predicted_indices.astype(np.int32)
    graph = csr_array((np.ones(len(gold_indices), bool), places))
    return np.flatnonzero(maximum_bipartite_matching(graph, perm_type="column") >= 0)
