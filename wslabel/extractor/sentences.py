"""A shard's sentences, each with what the rules and the gold say of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.document import MODEL_SOURCE, Span
from wslabel.extractor.union import place
from wslabel.model.decoding import Prediction
from wslabel.model.examples import Example

if TYPE_CHECKING:
    from wslabel.model.tagging import Tagging


@dataclass(frozen=True, slots=True)
class Sentence:
    """Its spans count its own words. One that crosses its edge is cut there."""

    words: list[str]
    weak: list[Span]
    vetoes: list[Span]
    gold: list[Span]

    def weak_example(self) -> Example:
        return Example(self.words, [*map(place, self.weak)], [*map(place, self.vetoes)])

    def gold_example(self) -> Example:
        return Example(self.words, [*map(place, self.gold)], is_gold=True)

    def model_spans(self, predictions: Iterable[Prediction]) -> list[Span]:
        """The predictions that no veto forbids."""
        return [
            Span(start, end, label, (MODEL_SOURCE,), confidence)
            for start, end, label, confidence in predictions
            if not any(v.label == label and v.start < end and start < v.end for v in self.vetoes)
        ]


def sentences_of(
    weak: WeakLabels, numbers: Iterable[int] | None = None, gold: Sequence[Span] = ()
) -> list[Sentence]:
    """The shard's sentences, or those with these numbers. `gold` counts the shard's tokens."""
    votes, shard = weak.votes, weak.votes.shard
    labels = [votes.labels[label] for label in weak.label.tolist()]
    labelled = map(Span, weak.start.tolist(), weak.end.tolist(), labels, weak.sources)
    vetoing = (column[votes.is_veto].tolist() for column in (votes.start, votes.end, votes.voter))
    vetoes = [Span(start, end, votes.voters[voter].label) for start, end, voter in zip(*vetoing)]
    layers = [_by_sentence(shard.sentence_starts, spans) for spans in ([*labelled], vetoes, gold)]
    words, bounds = shard.words(), list(pairwise(shard.sentence_starts.tolist()))
    return [
        Sentence(words[slice(*bounds[number])], *(layer.get(number, []) for layer in layers))
        for number in (range(len(bounds)) if numbers is None else numbers)
    ]


def tag(tagger: "Tagging", sentences: Sequence[Sentence]) -> list[list[Span]]:
    """The model's spans in each sentence."""
    predictions = tagger.predict([sentence.words for sentence in sentences])
    return [*map(Sentence.model_spans, sentences, predictions)]


def to_documents(shard: Shard, spans_by_sentence: Sequence[Sequence[Span]]) -> list[list[Span]]:
    """The spans of each of the shard's sentences, as spans of characters in each document."""
    spans = [span for own in spans_by_sentence for span in own]
    shifts = shard.sentence_starts[:-1].repeat([len(own) for own in spans_by_sentence])
    starts, ends = np.array([(s.start, s.end) for s in spans], np.int64).reshape(-1, 2).T + shifts
    places = (column.tolist() for column in shard.character_spans(starts, ends))
    by_document: list[list[Span]] = [[] for _ in range(len(shard))]
    for span, number, start, end in zip(spans, *places):
        by_document[number].append(Span(start, end, span.label, span.sources, span.confidence))
    return by_document


def _by_sentence(sentence_starts: Array, spans: Sequence[Span]) -> dict[int, list[Span]]:
    firsts = containing(sentence_starts, [span.start for span in spans]).tolist()
    lasts = containing(sentence_starts, [span.end - 1 for span in spans]).tolist()
    bounds = sentence_starts.tolist()
    pieces: dict[int, list[Span]] = {}
    for span, first, last in zip(spans, firsts, lasts):
        for number in range(first, last + 1):
            low, high = bounds[number : number + 2]
            start, end = max(span.start, low) - low, min(span.end, high) - low
            pieces.setdefault(number, []).append(Span(start, end, span.label, span.sources))
    return pieces
