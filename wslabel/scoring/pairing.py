"""Pair gold and predicted documents by id, and notice what would make their score wrong."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from wslabel.corpus import Reading, Source
from wslabel.document import Document, Span, is_trained_on
from wslabel.errors import WslabelError
from wslabel.formats.records import NoText
from wslabel.scoring.alignment import spans_on
from wslabel.scoring.comparison import Comparison, SpanLists
from wslabel.scoring.document_set import DocumentSet, some_ids
from wslabel.scoring.report import trained_on_note


@dataclass
class Pairs:
    """The scored gold documents, and both sides' spans as offsets into their texts."""

    documents: list[Document]
    gold: SpanLists
    predicted: SpanLists
    pipeline: str
    trained_on: int
    warnings: list[str]

    def compare(self, predicted: SpanLists | None = None) -> Comparison:
        return Comparison(self.documents, self.gold, predicted or self.predicted, self.pipeline)


def pair_documents(
    gold_source: Source, predicted_source: Source, reading: Reading, labels: Collection[str] | None
) -> Pairs:
    gold = DocumentSet.read(gold_source, "the gold", reading)
    try:
        predicted = DocumentSet.read(predicted_source, "the predictions", Reading())
    except NoText:  # another program's results may keep the gold's column
        if not (reading.text_column and isinstance(predicted_source, str | os.PathLike | list)):
            raise
        as_gold = Reading(text_column=reading.text_column)
        predicted = DocumentSet.read(predicted_source, "the predictions", as_gold)
    documents = gold.annotated()
    partners = _partners(documents, gold, predicted)
    trained_on = [document.id for document in partners if is_trained_on(document)]
    doubts = {
        f"{trained_on_note(len(trained_on), len(documents))} Score it on others": trained_on,
        'Gold documents without "spans" are not scored; write "spans": [] if they have none': [
            id for id, document in gold.documents.items() if document.spans is None
        ],
        "Predicted documents that the gold lacks are not scored": [
            id for id in predicted.documents if id not in gold.documents
        ],
        'Predicted documents without "spans" count as predicting nothing': [
            document.id for document in partners if document.spans is None
        ],
        'The gold may be a result passed by mistake: its spans have "sources"': [
            document.id for document in documents for span in document.spans or () if span.sources
        ],
    }
    names = f"{gold.name} and {predicted.name}"
    expected: SpanLists = [document.spans or () for document in documents]
    found: SpanLists = [spans_on(d.text, partner, names) for d, partner in zip(documents, partners)]
    if labels is not None:
        expected, found = _only(labels, expected, found)
    warnings = [f"{doubt} ({some_ids(ids)})." for doubt, ids in doubts.items() if ids]
    return Pairs(documents, expected, found, gold.pipeline, len(trained_on), warnings)


def _partners(
    documents: list[Document], gold: DocumentSet, predicted: DocumentSet
) -> list[Document]:
    if gold.documents and not documents:
        raise WslabelError(
            f'No document in {gold.name} has "spans", so there is nothing to score against. '
            "Give the annotated documents first and the predictions second."
        )
    if missing := [document.id for document in documents if document.id not in predicted.documents]:
        raise WslabelError(
            f"Documents of {gold.name} are missing from {predicted.name}: {some_ids(missing)}. "
            "Documents are paired by id, or by position if they have none, so predict on the gold "
            "documents themselves."
        )
    partners = [predicted.documents[document.id] for document in documents]
    if partners and all(document.spans is None for document in partners):
        raise WslabelError(
            f'No document in {predicted.name} has "spans". Give the output of label or predict.'
        )
    return partners


def _only(labels: Collection[str], *sides: SpanLists) -> list[SpanLists]:
    def label_of(span: Span) -> str:
        return normalize("NFC", span.label)

    def kept(spans: Sequence[Span]) -> list[Span]:
        return [span for span in spans if label_of(span) in wanted]

    wanted = {
        normalize("NFC", label) for label in ([labels] if isinstance(labels, str) else labels)
    }
    known = {label_of(span) for side in sides for spans in side for span in spans}
    if not wanted or wanted - known:
        raise WslabelError(
            f"No span has the label {min(wanted - known, default='')!r}. "
            f"Choose from {', '.join(sorted(known))}."
        )
    return [[*map(kept, side)] for side in sides]
