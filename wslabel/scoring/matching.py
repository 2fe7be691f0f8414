"""Relaxed match: a shared character, and min(2, gold length) shared tokens."""

from typing import NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.scoring.overlaps import overlaps_any, pair_off

_LABEL_STRIDE = 1 << 36  # past twice the characters that memory holds


class SpanColumns(NamedTuple):
    """Spans over texts laid end to end, without white space at their edges."""

    labels: Array
    starts: Array
    ends: Array

    def take(self, chosen: Array) -> "SpanColumns":
        return SpanColumns(*(column[chosen] for column in self))

    def ranges(self) -> Array:
        """Each label has its own stretch of one number line, so only its own spans overlap."""
        return self.labels * _LABEL_STRIDE + np.array([self.starts, self.ends], np.int64)


class RelaxedMatch:
    """Two spans share two tokens if both hold the end of one, and go on to the next.

    So a gold span of several tokens shrinks to those inner ends, its core. Then a match is an
    overlap with a core, except that a prediction of one token matches only gold of one.
    """

    def __init__(self, gold: SpanColumns, predicted: SpanColumns, tokens: Array) -> None:
        """`tokens` has starts above ends. Where it has none, any overlap is a match."""
        self._cores, self._is_short_gold = _places(gold, tokens, as_cores=True)
        self._predicted, self._is_short = _places(predicted, tokens, as_cores=False)

    def has_match(self) -> Array:
        """For each prediction, whether it matches any gold span."""
        short_cores = self._cores[:, self._is_short_gold]
        return np.where(
            self._is_short,
            overlaps_any(self._predicted, short_cores),
            overlaps_any(self._predicted, self._cores),
        )

    def matched_gold(self, counted: Array) -> Array:
        """The gold spans of a largest one-to-one pairing with the `counted` predictions."""
        short, long = (
            self._predicted[:, counted & are] for are in (self._is_short, ~self._is_short)
        )
        # Only short ones that can have a short gold span each go on. If one then takes a long gold
        # span, a long prediction has taken its short one, and the two could swap.
        short = short[:, pair_off(self._cores[:, self._is_short_gold], short)[1]]
        return np.sort(pair_off(self._cores, np.concatenate([short, long], axis=1))[0])


def _places(spans: SpanColumns, tokens: Array, as_cores: bool) -> tuple[Array, Array]:
    """Ranges, and whether each holds under two tokens. Offset n is 2n, and its character 2n + 1."""
    first, end = tokens[1].searchsorted(spans.starts, "right"), tokens[0].searchsorted(spans.ends)
    starts, ends = 2 * spans.starts + 1, 2 * spans.ends
    held, long = first < end, end - first > 1
    # Tokens that an input brings may leave some of its text out.
    starts[held] = np.maximum(starts[held], 2 * tokens[0, first[held]] + 1)
    ends[held] = np.minimum(ends[held], 2 * tokens[1, end[held] - 1])
    if as_cores:
        starts[long], ends[long] = 2 * tokens[1, first[long]], 2 * tokens[1, end[long] - 2] + 1
    return SpanColumns(spans.labels, starts, ends).ranges(), ~long
