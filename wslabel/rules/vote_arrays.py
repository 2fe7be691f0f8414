"""Small questions about many votes at once."""

import numpy as np

from wslabel.corpus.arrays import Array


def changes(*columns: Array) -> Array:
    """Whether each row differs from the one before it."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs


def overlap_any(starts: Array, ends: Array, other_starts: Array, other_ends: Array) -> Array:
    """Whether each span overlaps one of the others."""
    opened = np.sort(other_starts).searchsorted(ends)
    return opened > np.sort(other_ends).searchsorted(starts, "right")
