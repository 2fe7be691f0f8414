"""Read annotated documents as sentences, and say where their spans had to change."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from wslabel.aggregate import WeakLabels
from wslabel.corpus import Reading, Shard, Source, as_corpus
from wslabel.corpus.arrays import containing
from wslabel.document import Document, Span
from wslabel.errors import WslabelError, logger
from wslabel.extractor.sentences import Sentence, sentences_of
from wslabel.spans import union_spans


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
) -> list[Sentence]:
    """The sentences of the annotated documents. `role` names a source that is not a path."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else role
    changes = _Changes()
    sentences = []
    for shard in as_corpus(source, reading).shards:
        documents = list(shard.documents())
        _refuse_results(documents, name)
        changes.unannotated += [document.id for document in documents if document.spans is None]
        is_annotated = np.array([document.spans is not None for document in documents], bool)
        owners = containing(shard.document_starts, shard.sentence_starts[:-1])
        numbers = np.flatnonzero(is_annotated[owners]).tolist()
        sentences += sentences_of(weak_labels(shard), numbers, _align(shard, documents, changes))
    if not any(sentence.gold for sentence in sentences):
        raise WslabelError(
            f'{name}: no document has any "spans", so it cannot serve as {role}. '
            "Give annotated documents."
        )
    changes.warn(name)
    return sentences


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
