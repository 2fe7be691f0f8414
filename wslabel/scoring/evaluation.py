"""Score predicted documents against gold ones."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from wslabel.corpus import Reading, Source
from wslabel.corpus.arrays import Array, bounds, containing
from wslabel.corpus.tokenizer import tokenize
from wslabel.document import Document, Span
from wslabel.errors import logger
from wslabel.scoring.bootstrap import f1_intervals
from wslabel.scoring.matching import SpanColumns, overlapping_pairs, pair_off, share_enough
from wslabel.scoring.pairing import pair_documents
from wslabel.scoring.report import Report, Score, Scores

_TOKENIZED_AT_ONCE = 1_000_000  # characters


def evaluate(
    gold: Source, predicted: Source, *, seed: int = 0, text_column: str | None = None
) -> Report:
    """Precision, recall and F1 of `predicted`, whose documents are paired with `gold`'s by id.

    Each is a path, a corpus, or documents; `text_column` names the gold's. An exact match has
    the gold span's label and characters, white space at the edges aside. A relaxed match has
    its label and at least min(2, gold length) of its tokens, and no span is matched twice.

    >>> gold = [{"text": "an old oak tree", "spans": [[3, 15, "TREE"]]}]
    >>> report = evaluate(gold, [{"text": "an old oak tree", "spans": [[7, 15, "TREE"]]}])
    >>> report.relaxed.f1, report.exact.f1
    (1.0, 0.0)
    """
    pairs = pair_documents(gold, predicted, Reading(text_column=text_column))
    documents, warnings = pairs.gold, pairs.warnings
    texts = [document.text for document in documents]
    text_starts = bounds([len(text) + 1 for text in texts])
    gold_spans: list[Sequence[Span]] = [document.spans or () for document in documents]
    sides = [gold_spans, pairs.predicted]
    gold_labels, predicted_labels = ({s.label for spans in side for s in spans} for side in sides)
    labels = sorted(gold_labels | predicted_labels)
    expected, found = (_columns(side, texts, text_starts, labels) for side in sides)
    relaxed, exact = _matched(expected, found, documents, text_starts)

    for name, side, columns in zip(["Gold", "Predicted"], sides, [expected, found]):
        if dropped := sum(map(len, side)) - len(columns.starts):
            warnings.append(f"{name} spans that are repeats or blank are left out ({dropped}).")
    if not gold_labels:
        warnings.append("The gold has no spans, so every score is 0.")
    elif unknown := sorted(predicted_labels - gold_labels):
        warnings.append(f"Predicted labels that the gold never uses: {', '.join(unknown)}.")
    for warning in warnings:
        logger.warning("%s", warning)

    groups = [expected, found, expected.take(relaxed), expected.take(exact)]
    numbers = [containing(text_starts, group.starts) for group in groups]
    cuts = [group.labels.searchsorted(range(len(labels) + 1)) for group in groups]
    overall = _scores(numbers, len(documents), seed)
    by_label = {
        label: _scores([n[cut[i] : cut[i + 1]] for n, cut in zip(numbers, cuts)], len(texts), seed)
        for i, label in enumerate(labels)
    }
    return Report(overall.relaxed, overall.exact, by_label, len(documents), tuple(warnings))


def _columns(
    side: Sequence[Sequence[Span]], texts: list[str], text_starts: Array, labels: list[str]
) -> SpanColumns:
    label_ids = {label: number for number, label in enumerate(labels)}
    rows: list[int] = []
    for spans, text, shift in zip(side, texts, text_starts.tolist()):
        for span in spans:
            start, end = span.start, span.end
            while start < end and text[start].isspace():
                start += 1
            while start < end and text[end - 1].isspace():
                end -= 1
            if start < end:
                rows += (label_ids[span.label], shift + start, shift + end)
    return SpanColumns.of(*np.array(rows, np.int64).reshape(-1, 3).T)


def _matched(
    gold: SpanColumns, predicted: SpanColumns, documents: list[Document], text_starts: Array
) -> tuple[Array, Array]:
    """The indices, in order, of the gold spans with a relaxed match and with an exact one."""
    gold_indices, predicted_indices = overlapping_pairs(gold, predicted)
    left, right = gold.take(gold_indices), predicted.take(predicted_indices)
    # A span that covers the gold one has all of its tokens, so only the rest need any.
    close = (right.starts <= left.starts) & (left.ends <= right.ends)
    partial = np.flatnonzero(~close)
    needed = np.unique(containing(text_starts, left.starts[partial])).tolist()
    tokens = _tokens(documents, needed, text_starts)
    close[partial] = share_enough(left.take(partial), right.take(partial), *tokens)
    same = (left.starts == right.starts) & (left.ends == right.ends)
    return pair_off(gold_indices[close], predicted_indices[close]), np.sort(gold_indices[same])


def _tokens(documents: list[Document], needed: list[int], text_starts: Array) -> list[Array]:
    """The starts and ends of the needed documents' tokens: their own, or else a corpus's."""
    given = [(n, tokens) for n in needed if (tokens := documents[n].tokens) is not None]
    shift = text_starts[[n for n, _ in given]].repeat([len(tokens.starts) for _, tokens in given])
    starts = [shift + _joined(tokens.starts for _, tokens in given)]
    ends = [shift + _joined(tokens.ends for _, tokens in given)]

    bare = np.array([n for n in needed if documents[n].tokens is None], np.int64)
    places = bounds(np.diff(text_starts)[bare])[:-1]
    batch_numbers = places // _TOKENIZED_AT_ONCE
    for batch in (batch_numbers == number for number in np.unique(batch_numbers)):
        words = tokenize("\n".join(documents[n].text for n in bare[batch]))
        local_starts = places[batch] - places[batch][0]
        shift = (text_starts[bare[batch]] - local_starts)[containing(local_starts, words.starts)]
        starts.append(shift + words.starts)
        ends.append(shift + words.ends)
    return [np.sort(np.concatenate(parts), kind="stable") for parts in (starts, ends)]


def _joined(columns: Iterable[Sequence[int]]) -> Array:
    return np.fromiter(chain.from_iterable(columns), np.int64)


def _scores(document_numbers: list[Array], documents: int, seed: int) -> Scores:
    """From the document of each gold span, predicted span, relaxed match and exact match."""
    gold, predicted, relaxed, exact = document_numbers
    spans = np.append(gold, predicted)
    counts = np.array([np.bincount(n, minlength=documents) for n in (spans, relaxed, exact)]).T
    intervals = f1_intervals(counts[counts[:, 0] > 0], documents, seed)
    return Scores(
        Score(len(relaxed), len(predicted), len(gold), intervals[0]),
        Score(len(exact), len(predicted), len(gold), intervals[1]),
    )
