"""Pair gold and predicted documents by id, and notice what would make their score wrong."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import eq

import numpy as np

from wslabel.corpus import Reading, Source
from wslabel.document import Document, Span
from wslabel.errors import WslabelError
from wslabel.formats.checks import check_spans


@dataclass
class Pairs:
    """`predicted[i]` holds the predicted spans of `gold[i]`, as offsets into the gold's text."""

    gold: list[Document]
    predicted: list[Sequence[Span]]
    warnings: list[str]


def pair_documents(gold: Source, predicted: Source, reading: Reading) -> Pairs:
    gold_name, predicted_name = (
        source_name(gold, "the gold"),
        source_name(predicted, "the predictions"),
    )
    gold_by_id, predicted_by_id = (
        documents_by_id(gold, reading),
        documents_by_id(predicted, Reading()),
    )
    annotated = [document for document in gold_by_id.values() if document.spans is not None]
    if gold_by_id and not annotated:
        raise WslabelError(
            f'No document in {gold_name} has "spans", so there is nothing to score against. '
            "Give the annotated documents first and the predictions second."
        )
    if missing := [document.id for document in annotated if document.id not in predicted_by_id]:
        raise WslabelError(
            f"Documents of {gold_name} are missing from {predicted_name}: {_some(missing)}. "
            "Documents are paired by id, so predict on the gold documents themselves."
        )
    partners = [predicted_by_id[document.id] for document in annotated]
    unlabelled = [document.id for document in partners if document.spans is None]
    if partners and len(unlabelled) == len(partners):
        raise WslabelError(
            f'No document in {predicted_name} has "spans". Give the output of label or predict.'
        )

    doubts = {
        'Gold documents without "spans" are not scored; write "spans": [] if they have none': [
            id for id, document in gold_by_id.items() if document.spans is None
        ],
        "Predicted documents that the gold lacks are not scored": [
            id for id in predicted_by_id if id not in gold_by_id
        ],
        'Predicted documents without "spans" count as predicting nothing': unlabelled,
        'The gold may be a result passed by mistake: its spans have "sources"': [
            document.id for document in annotated for span in document.spans or () if span.sources
        ],
    }
    return Pairs(
        annotated,
        [
            spans_on(document.text, partner, f"{gold_name} and {predicted_name}")
            for document, partner in zip(annotated, partners)
        ],
        [f"{doubt} ({_some(ids)})." for doubt, ids in doubts.items() if ids],
    )


def documents_by_id(source: Source, reading: Reading) -> dict[str, Document]:
    # Reading documents that are already in memory would cost more than scoring them.
    if isinstance(source, list) and all(isinstance(item, Document) for item in source):
        by_id = {document.id: document for document in source}
        if len(by_id) == len(source) and all(id and isinstance(id, str) for id in by_id):
            for position, document in enumerate(source):
                if document.spans:
                    check_spans(document, f"Item {position}")
            return by_id
    return {document.id: document for document in reading.documents(source)}


def spans_on(gold_text: str, predicted: Document, names: str) -> list[Span]:
    """Carry spans over to a text that differs only in white space, as one from CoNLL does."""
    if predicted.text == gold_text:
        return predicted.spans or []
    old, new = ("".join(text.split()) for text in (predicted.text, gold_text))
    old_places, new_places = (
        np.flatnonzero([not character.isspace() for character in text])
        for text in (predicted.text, gold_text)
    )
    if old != new:
        same = sum(takewhile(bool, map(eq, old, new)))
        raise WslabelError(
            f"Document {predicted.id!r} has different texts in {names}, from character "
            f"{np.append(new_places, len(gold_text))[same]} of the gold. Predict on the gold "
            "documents themselves, and check that the ids name the same documents."
        )
    moved = []
    for span in predicted.spans or ():
        first, end = old_places.searchsorted([span.start, span.end])
        start, end = (new_places[first], new_places[end - 1] + 1) if first < end else (0, 0)
        moved.append(replace(span, start=int(start), end=int(end)))
    return moved


def source_name(source: Source, otherwise: str) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else otherwise


def _some(ids: list[str]) -> str:
    ids = list(dict.fromkeys(ids))
    more = f" and {len(ids) - 3} more" if len(ids) > 3 else ""
    return f"id{'s' * (len(ids) > 1)} {', '.join(map(repr, ids[:3]))}{more}"
