"""Choose matches among candidates that overlap."""

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.patterns.found import CHOICES, END, OWNER, SENTENCE, START, Found
from wslabel.patterns.jit import allocating_kernel


def select(candidates: Found) -> Found:
    return candidates.take(winners(candidates.rows))


def winners(rows: Array) -> Array:
    """Per owner, the leftmost rows that do not overlap, and of each start the preferred one.

    Mentions and expansions of different lengths can tie. Then both stay, the shorter first.
    """
    kept = np.flatnonzero(_leftmost(rows))
    starts = rows[kept, START]
    if (starts[1:] == starts[:-1]).any():
        return kept[np.lexsort([rows[kept, END], starts, rows[kept, SENTENCE], rows[kept, OWNER]])]
    return kept


@allocating_kernel
def _leftmost(rows: Array) -> Array:
    kept = np.zeros(len(rows), np.bool_)
    winner = free = -1
    for row in range(len(rows)):
        if (
            winner < 0
            or rows[row, OWNER] != rows[winner, OWNER]
            or rows[row, SENTENCE] != rows[winner, SENTENCE]
        ):
            winner, free = row, 0
        elif rows[row, START] == rows[winner, START]:
            if rows[row, CHOICES] != rows[winner, CHOICES]:
                continue
        elif rows[row, START] >= free:
            winner = row
        else:
            continue
        kept[row], free = True, max(free, rows[row, END])
    return kept
