"""How far F1 would move on another sample of documents like these."""

from collections import Counter

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.scoring.report import Interval

_RESAMPLES = 1000


def f1_intervals(spans: Array, correct: Array, documents: int, seed: int) -> list[Interval | None]:
    """95% percentile intervals of F1, one per kind of match, from resampling whole documents.

    For each document that has any, `spans` counts the gold and predicted ones together, and
    `correct` those of each kind of match: (documents with spans, kinds).
    """
    if documents < 2 or not len(spans):
        return [None] * correct.shape[1]
    # Documents with equal counts are interchangeable, so one multinomial draw over the distinct
    # rows is a whole resample. It also makes the interval independent of the documents' order.
    frequencies = Counter(zip(*correct.T[::-1].tolist(), spans.tolist()))
    rows = sorted(frequencies)
    shares = np.array([*map(frequencies.get, rows), documents - len(spans)]) / documents
    draws = np.random.default_rng(seed).multinomial(documents, shares, _RESAMPLES)
    totals = draws[:, :-1] @ np.array(rows, float)[:, ::-1]
    totals = totals[totals[:, 0] > 0]  # a resample without spans has no F1
    last = len(totals) - 1
    # np.quantile gives the same, and costs more than the resampling of a small set.
    bounds = (
        np.interp([0.025 * last, 0.975 * last], np.arange(last + 1), np.sort(f1s))
        for f1s in 2 * totals.T[1:] / totals.T[0]
    )
    return [(float(low), float(high)) for low, high in bounds]
