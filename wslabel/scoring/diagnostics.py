"""What a score does not show: the trade-off by confidence, the rules' share, and the mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wslabel.corpus.arrays import Array, containing
from wslabel.corpus.sentences import sentence_openers
from wslabel.corpus.tokenizer import tokenize
from wslabel.document import MODEL_SOURCE, Offsets, Span
from wslabel.scoring.comparison import Comparison
from wslabel.scoring.matching import SpanColumns, overlapping_pairs
from wslabel.scoring.report import Score, Scores

Kind = Literal["missed", "spurious", "boundary"]
_CURVE_POINTS = 40
_CONTEXT = 200  # characters on each side, at most


@dataclass(frozen=True)
class Mistake:
    """Offsets count through `excerpt`. A boundary mistake has both spans, and the others one."""

    kind: Kind
    id: str
    label: str
    excerpt: str
    gold: Offsets | None
    predicted: Offsets | None
    origin: Span | None  # the prediction as it was given


class Diagnostics:
    def __init__(self, comparison: Comparison, predicted: Sequence[Sequence[Span]]) -> None:
        self._comparison = comparison
        given = {}
        for document, shift, spans in zip(comparison.documents, comparison.text_starts, predicted):
            for span in spans:
                text = document.text[span.start : span.end]
                start = shift + span.end - len(text.lstrip())
                given[span.label, start, start + len(text.strip())] = span
        rows = zip(*(column.tolist() for column in comparison.predicted))
        self._spans = [given[comparison.labels[label], start, end] for label, start, end in rows]
        self.by_rules = np.array([bool({*s.sources} - {MODEL_SOURCE}) for s in self._spans], bool)

    def curve(self) -> list[Scores]:
        """The scores as ever less confident spans are let in. A rule's span is always in."""
        confidences = np.array([1.0 if s.confidence is None else s.confidence for s in self._spans])
        confidences[self.by_rules] = np.inf
        levels = np.unique(confidences)[::-1]
        levels = levels[
            np.unique(np.linspace(0, len(levels) - 1, _CURVE_POINTS * bool(len(levels)), dtype=int))
        ]
        gold = len(self._comparison.gold.starts)
        return [
            Scores(
                *(
                    Score(len(m), int(counted.sum()), gold)
                    for m in self._comparison.matched(counted)
                )
            )
            for counted in (confidences >= level for level in levels)
        ]

    def recall_split(self, hit: Array) -> list[Scores]:
        """For the gold spans at these indices, and for the others. Only recall has a meaning."""
        inside = np.zeros(len(self._comparison.gold.starts), bool)
        inside[hit] = True
        matched = self._comparison.matched()
        return [
            Scores(*(Score(int(part[m].sum()), 0, int(part.sum())) for m in matched))
            for part in (inside, ~inside)
        ]

    def mistakes(self, most: int) -> Iterator[tuple[Kind, int, list[Mistake]]]:
        """Each kind, how many there are, and the first `most` in the order of the texts."""
        gold, predicted = self._comparison.gold, self._comparison.predicted
        pairs, same = np.array(overlapping_pairs(gold, predicted)), self._comparison.same
        lone_gold = np.setdiff1d(np.arange(len(gold.starts)), pairs[0])
        lone_predicted = np.setdiff1d(np.arange(len(predicted.starts)), pairs[1])
        shifted = pairs[:, ~(np.isin(pairs[0], same[0]) & np.isin(pairs[1], same[1]))]
        groups: dict[Kind, tuple[Array, Array, Array]] = {
            "missed": (lone_gold, np.full_like(lone_gold, -1), gold.starts[lone_gold]),
            "spurious": (
                np.full_like(lone_predicted, -1),
                lone_predicted,
                predicted.starts[lone_predicted],
            ),
            "boundary": (shifted[0], shifted[1], gold.starts[shifted[0]]),
        }
        for kind, (golds, predictions, starts) in groups.items():
            first = starts.argsort(kind="stable")[:most]
            yield kind, len(starts), [self._mistake(kind, golds[i], predictions[i]) for i in first]

    def _mistake(self, kind: Kind, gold: int, predicted: int) -> Mistake:
        comparison = self._comparison
        rows = [_row(comparison.gold, gold), _row(comparison.predicted, predicted)]
        labels, starts, ends = zip(*filter(None, rows))
        number = containing(comparison.text_starts, starts[0])
        document, shift = comparison.documents[number], int(comparison.text_starts[number])
        low, high = _sentence_around(document.text, min(starts) - shift, max(ends) - shift)
        places = [row and (row[1] - shift - low, row[2] - shift - low) for row in rows]
        origin = self._spans[predicted] if predicted >= 0 else None
        label, excerpt = comparison.labels[labels[0]], document.text[low:high]
        return Mistake(kind, document.id, label, excerpt, places[0], places[1], origin)


def _row(spans: SpanColumns, index: int) -> tuple[int, int, int] | None:
    if index < 0:
        return None
    return int(spans.labels[index]), int(spans.starts[index]), int(spans.ends[index])


def _sentence_around(text: str, start: int, end: int) -> Offsets:
    low = max(0, start - _CONTEXT)
    words = tokenize(nearby := text[low : end + _CONTEXT])
    openers = (low + words.starts[sentence_openers(nearby, words)]).tolist()
    following = [opener for opener in openers if opener >= end]
    return max([low, *(at for at in openers if at <= start)]), min([low + len(nearby), *following])
