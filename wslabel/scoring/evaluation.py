"""Score predicted documents against gold ones."""

from collections.abc import Sequence

import numpy as np

from wslabel.corpus import Reading, Source
from wslabel.corpus.arrays import Array, containing
from wslabel.document import Span
from wslabel.errors import logger
from wslabel.scoring.bootstrap import f1_intervals
from wslabel.scoring.comparison import Comparison
from wslabel.scoring.pairing import Pairs, pair_documents
from wslabel.scoring.report import Report, Score, Scores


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
    return report_on(Comparison(pairs.gold, pairs.predicted), pairs, seed)


def report_on(comparison: Comparison, pairs: Pairs, seed: int) -> Report:
    documents, warnings = pairs.gold, pairs.warnings
    labels, text_starts = comparison.labels, comparison.text_starts
    expected, found = comparison.gold, comparison.predicted
    sides: list[Sequence[Sequence[Span]]] = [[d.spans or () for d in documents], pairs.predicted]
    gold_labels = {span.label for spans in sides[0] for span in spans}
    relaxed, exact = comparison.matched()

    for name, side, columns in zip(["Gold", "Predicted"], sides, [expected, found]):
        if dropped := sum(map(len, side)) - len(columns.starts):
            warnings.append(f"{name} spans that are repeats or blank are left out ({dropped}).")
    if not gold_labels:
        warnings.append("The gold has no spans, so every score is 0.")
    elif unknown := sorted(set(labels) - gold_labels):
        warnings.append(f"Predicted labels that the gold never uses: {', '.join(unknown)}.")
    for warning in warnings:
        logger.warning("%s", warning)

    groups = [expected, found, expected.take(relaxed), expected.take(exact)]
    numbers = [containing(text_starts, group.starts) for group in groups]
    cuts = [group.labels.searchsorted(range(len(labels) + 1)) for group in groups]
    overall = _scores(numbers, len(documents), seed)
    by_label = {
        label: _scores(
            [n[cut[i] : cut[i + 1]] for n, cut in zip(numbers, cuts)], len(documents), seed
        )
        for i, label in enumerate(labels)
    }
    return Report(overall.relaxed, overall.exact, by_label, len(documents), tuple(warnings))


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
