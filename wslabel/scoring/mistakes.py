"""The spans of one document that an exact match counts as wrong, each with its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wslabel.document import Span
from wslabel.scoring.matching import SpanColumns
from wslabel.scoring.overlaps import pair_off
from wslabel.spans import trimmed

Kind = Literal["missed", "spurious", "edges", "label"]
_Key = tuple[int, int, str]  # start, end and label, without white space at the edges


@dataclass(frozen=True)
class Mistake:
    kind: Kind
    gold: Span | None
    predicted: Span | None

    @property
    def spans(self) -> list[Span]:
        return [span for span in (self.gold, self.predicted) if span]


def mistakes(text: str, gold: Sequence[Span], predicted: Sequence[Span]) -> list[Mistake]:
    """In the order of the text. A wrong span is paired with a wrong gold span that it overlaps.

    >>> gold = [Span(3, 10, "TREE"), Span(14, 17, "TREE")]
    >>> [found.kind for found in mistakes("an old oak or ash", gold, [Span(7, 10, "TREE")])]
    ['edges', 'missed']
    """
    missed, spurious = _by_key(text, gold), _by_key(text, predicted)
    for key in missed.keys() & spurious.keys():
        del missed[key], spurious[key]
    found = []
    kinds: list[Kind] = ["edges", "label"]
    for kind in kinds:
        pairs = _pairs([*missed], [*spurious], by_label=kind == "edges")
        found += [Mistake(kind, missed.pop(one), spurious.pop(other)) for one, other in pairs]
    found += [Mistake("spurious", None, span) for span in spurious.values()]
    found += [Mistake("missed", span, None) for span in missed.values()]
    return sorted(found, key=lambda mistake: mistake.spans[-1].start)


def _by_key(text: str, spans: Sequence[Span]) -> dict[_Key, Span]:
    keyed = {(*trimmed(text, span.start, span.end), span.label): span for span in spans}
    return {key: span for key, span in keyed.items() if key[0] < key[1]}


def _pairs(gold: list[_Key], predicted: list[_Key], by_label: bool) -> Iterator[tuple[_Key, _Key]]:
    if gold and predicted:
        starts, ends, labels = zip(*gold, *predicted)
        numbers = {label: number * by_label for number, label in enumerate(dict.fromkeys(labels))}
        ranges = SpanColumns(*np.array([[*map(numbers.get, labels)], starts, ends])).ranges()
        for one, other in pair_off(ranges[:, : len(gold)], ranges[:, len(gold) :]).T.tolist():
            yield gold[one], predicted[other]
