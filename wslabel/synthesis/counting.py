"""Lists of numbers as a sparse matrix."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from wslabel.corpus.arrays import bounds


def count_matrix(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """How often each row lists each column."""
    columns = np.fromiter(chain.from_iterable(rows), np.int64)
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, bounds([*map(len, rows)])), shape=(len(rows), width))
