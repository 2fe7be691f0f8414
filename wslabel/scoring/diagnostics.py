"""What a score does not show: the trade-off by confidence, and the rules' share of the recall."""

from itertools import chain

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.document import MODEL_SOURCE
from wslabel.scoring.comparison import Comparison, SpanLists
from wslabel.scoring.report import Score, Scores

_CURVE_POINTS = 40


class Diagnostics:
    def __init__(self, comparison: Comparison, predicted: SpanLists) -> None:
        self._comparison = comparison
        given = [*chain.from_iterable(predicted)]
        spans = [given[number] for number in comparison.origins.tolist()]
        self.by_rules = np.array([bool({*span.sources} - {MODEL_SOURCE}) for span in spans], bool)
        confidences = [1.0 if span.confidence is None else span.confidence for span in spans]
        self._confidences = np.where(self.by_rules, np.inf, confidences)

    def curve(self) -> list[Scores]:
        """The scores as ever less confident spans are let in. A rule's span is always in."""
        levels = np.unique(self._confidences)[::-1]
        shown = np.linspace(0, len(levels) - 1, min(len(levels), _CURVE_POINTS), dtype=int)
        return [self._scores(self._confidences >= level) for level in levels[shown]]

    def recall_split(self, hit: Array) -> list[Scores]:
        """For the gold spans at these indices, and for the others. Only recall has a meaning."""
        inside = np.zeros(len(self._comparison.gold.starts), bool)
        inside[hit] = True
        matched = self._comparison.matched()
        return [
            Scores(*(Score(int(part[found].sum()), 0, int(part.sum())) for found in matched))
            for part in (inside, ~inside)
        ]

    def _scores(self, counted: Array) -> Scores:
        sizes = int(counted.sum()), len(self._comparison.gold.starts)
        return Scores(*(Score(len(found), *sizes) for found in self._comparison.matched(counted)))
