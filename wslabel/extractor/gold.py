"""Read annotated documents, and say where their spans had to change."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus import Reading, Shard, Source, as_corpus
from wslabel.corpus.arrays import Array, containing
from wslabel.document import Document, Span
from wslabel.errors import WslabelError, logger
from wslabel.extractor.sentences import Sentence, sentences_of
from wslabel.extractor.union import place
from wslabel.spans import TokenSpan, union_spans

if TYPE_CHECKING:
    from wslabel.model.tagging import Tagging


@dataclass
class Annotated:
    """A shard with its rules' labels and its gold. Only `sentences`, by number, are annotated."""

    weak: WeakLabels
    gold: list[Span]  # over the shard's tokens
    sentences: dict[int, Sentence]

    @cached_property
    def places(self) -> set[TokenSpan]:
        is_covered = self.covers(np.array([span.start for span in self.gold], np.int64))
        return {*map(place, compress(self.gold, is_covered))}

    @cached_property
    def labels(self) -> set[str]:
        return {label for *_, label in self.places}

    def covers(self, tokens: Array) -> Array:
        starts = self.weak.votes.shard.sentence_starts
        return np.isin(containing(starts, tokens), [*self.sentences])

    def untagged(self, labels: Sequence[str]) -> Array:
        """The (tokens, tags) of a model that finds nothing."""
        return np.eye(1, len(labels) + 1).repeat(self.weak.votes.shard.token_count, axis=0)

    def tagged(self, tagger: "Tagging") -> Array:
        """The model's (tokens, tags), with outside wherever nothing is annotated."""
        probabilities = self.untagged(tagger.labels)
        words = [sentence.words for sentence in self.sentences.values()]
        probabilities[self.covers(np.arange(len(probabilities)))] = tagger.word_probabilities(words)
        return probabilities


def sentences_in(parts: Iterable[Annotated]) -> list[Sentence]:
    return [sentence for part in parts for sentence in part.sentences.values()]


@dataclass
class _Changes:
    """Each list has a document's id for every time that the change was made."""

    unannotated: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    misaligned: list[str] = field(default_factory=list)
    overlapped: list[str] = field(default_factory=list)

    def warn(self, name: str) -> None:
        for ids, change in [
            (self.unannotated, 'documents without "spans" are left out; "spans": [] means none'),
            (self.blank, "spans of only white space are left out"),
            (self.misaligned, "spans that start or end inside a token now cover all of it"),
            (self.overlapped, "spans that overlap a longer one are left out"),
        ]:
            if ids:
                logger.warning(f"{name}: {change} ({len(ids):,}, first in document {ids[0]!r}).")


def read_gold(
    source: Source, role: str, reading: Reading, weak_labels: Callable[[Shard], WeakLabels]
) -> list[Annotated]:
    """`role` names a source that is not a path."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else role
    changes = _Changes()
    parts = []
    for shard in as_corpus(source, reading).shards:
        documents = list(shard.documents())
        _refuse_results(documents, name)
        changes.unannotated += [document.id for document in documents if document.spans is None]
        is_annotated = np.array([document.spans is not None for document in documents], bool)
        owners = containing(shard.document_starts, shard.sentence_starts[:-1])
        numbers = np.flatnonzero(is_annotated[owners]).tolist()
        weak, gold = weak_labels(shard), _align(shard, documents, changes)
        parts.append(Annotated(weak, gold, dict(zip(numbers, sentences_of(weak, numbers, gold)))))
    if not any(part.gold for part in parts):
        raise WslabelError(
            f'{name}: no document has any "spans", so it cannot serve as {role}. '
            "Give annotated documents."
        )
    changes.warn(name)
    return parts


def _refuse_results(documents: list[Document], name: str) -> None:
    for document in documents:
        if any(span.sources for span in document.spans or ()):
            raise WslabelError(
                f'{name}: the spans of document {document.id!r} have "sources", so they are '
                "results of label or predict, and not gold. To train on weak labels, give the "
                'rules. If you have corrected the spans, remove their "sources".'
            )


def _align(shard: Shard, documents: list[Document], changes: _Changes) -> list[Span]:
    """The gold over the shard's tokens, without overlaps."""
    owned = [(n, span) for n, document in enumerate(documents) for span in document.spans or ()]
    starts, ends = shard.token_spans(
        [n for n, _ in owned], [span.start for _, span in owned], [span.end for _, span in owned]
    )
    aligned: dict[tuple[int, int, str], str] = {}
    for (number, span), start, end in zip(owned, starts.tolist(), ends.tolist()):
        document, shift = documents[number], shard.text_starts[number]
        if start >= end:
            changes.blank.append(document.id)
            continue
        if shard.starts[start] - shift < span.start or span.end < shard.ends[end - 1] - shift:
            changes.misaligned.append(document.id)
        aligned[start, end, span.label] = document.id
    kept = union_spans(aligned)
    changes.overlapped += [aligned[span] for span in sorted(aligned.keys() - kept)]
    return [Span(*span) for span in kept]
