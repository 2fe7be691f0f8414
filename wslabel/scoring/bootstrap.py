"""How far F1 would move on another sample of documents like these."""

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.scoring.report import Interval

_RESAMPLES = 1000


def f1_intervals(counts: Array, documents: int, seed: int) -> list[Interval | None]:
    """95% percentile intervals of F1, from resampling whole documents.

    `counts` is (documents with spans, 1 + kinds of match): each document's gold and predicted
    spans together, then its correct ones for each kind. The result has an interval per kind.
    """
    if documents < 2 or not len(counts):
        return [None] * (counts.shape[1] - 1)
    # Documents with equal counts are interchangeable, so one multinomial draw over the distinct
    # rows is a whole resample. It also makes the interval independent of the documents' order.
    rows = counts[np.lexsort(counts.T)]
    firsts = np.flatnonzero(np.diff(rows, axis=0, prepend=-1).any(axis=1))
    frequencies = np.diff(firsts, append=len(rows))
    shares = np.append(frequencies, documents - len(rows)) / documents
    draws = np.random.default_rng(seed).multinomial(documents, shares, _RESAMPLES)
    totals = draws[:, :-1] @ rows[firsts]
    totals = totals[totals[:, 0] > 0]  # a resample without spans has no F1
    bounds = np.quantile(2 * totals[:, 1:] / totals[:, :1], [0.025, 0.975], axis=0)
    return [(low, high) for low, high in bounds.T.tolist()]
