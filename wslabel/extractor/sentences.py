"""A shard's sentences, each with what the rules and the gold say of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, containing
from wslabel.document import Span
from wslabel.extractor.union import place
from wslabel.model.examples import Example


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


def word_count(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def sentence_words(shard: Shard) -> list[list[str]]:
    words = shard.words()
    return [words[first:end] for first, end in pairwise(shard.sentence_starts.tolist())]


def by_document(shard: Shard, spans: Sequence[Span]) -> list[list[Span]]:
    """Spans of the shard's tokens, as spans of characters in each document."""
    starts, ends = np.array([(span.start, span.end) for span in spans], np.int64).reshape(-1, 2).T
    places = (column.tolist() for column in shard.character_spans(starts, ends))
    documents: list[list[Span]] = [[] for _ in range(len(shard))]
    for span, number, start, end in zip(spans, *places):
        documents[number].append(Span(start, end, span.label, span.sources, span.confidence))
    return documents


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
