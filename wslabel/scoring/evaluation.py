"""Score predicted documents against gold ones."""

from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from wslabel.corpus import Reading, Source
from wslabel.corpus.arrays import Array, containing, paired
from wslabel.errors import logger
from wslabel.scoring.bootstrap import f1_intervals
from wslabel.scoring.comparison import Comparison
from wslabel.scoring.pairing import Pairs, pair_documents
from wslabel.scoring.report import Report, Score, Scores


def evaluate(
    gold: Source,
    predicted: Source,
    *,
    labels: Collection[str] | None = None,
    seed: int = 0,
    pipeline: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
) -> Report:
    """Precision, recall and F1 of `predicted`, whose documents are paired with `gold`'s by id.

    Each is a path, a corpus, or documents. `pipeline`, `format` and `text_column` say how to read
    the gold, and `labels` keeps to some labels. An exact match has the gold span's label and
    characters, white space at the edges aside. A relaxed match has its label and at least
    min(2, gold length) of its tokens, and no span is matched twice.

    >>> gold = [{"text": "an old oak tree", "spans": [[3, 15, "TREE"]]}]
    >>> report = evaluate(gold, [{"text": "an old oak tree", "spans": [[7, 15, "TREE"]]}])
    >>> report.relaxed.f1, report.exact.f1
    (1.0, 0.0)
    """
    pairs = pair_documents(gold, predicted, Reading(pipeline, format, text_column), labels)
    return report_on(pairs.compare(), pairs, seed)


def report_on(comparison: Comparison, pairs: Pairs, seed: int) -> Report:
    warnings = (*pairs.warnings, *_span_warnings(comparison, pairs))
    for warning in warnings:
        logger.warning("%s", warning)
    groups = [
        comparison.gold,
        comparison.predicted,
        *map(comparison.gold.take, comparison.matched()),
    ]
    numbers = [containing(comparison.text_starts, group.starts) for group in groups]
    keys, counts = _counts([paired(group.labels, n) for group, n in zip(groups, numbers)])
    cuts = keys.searchsorted(paired(np.arange(len(comparison.labels) + 1), 0)).tolist()
    documents = len(pairs.documents)
    by_label = {
        label: _scores(counts[first:end], documents, seed)
        for label, (first, end) in zip(comparison.labels, pairwise(cuts))
    }
    if len(by_label) == 1:
        [overall] = by_label.values()
    else:
        overall = _scores(_counts(numbers)[1], documents, seed)
    return Report(overall.relaxed, overall.exact, by_label, documents, warnings, pairs.trained_on)


def _span_warnings(comparison: Comparison, pairs: Pairs) -> list[str]:
    sides = {
        "Gold": (pairs.gold, comparison.gold),
        "Predicted": (pairs.predicted, comparison.predicted),
    }
    warnings = [
        f"{name} spans that are repeats or blank are left out ({dropped:,})."
        for name, (given, kept) in sides.items()
        if (dropped := sum(map(len, given)) - len(kept.starts))
    ]
    gold_labels = set(comparison.gold.labels.tolist())
    if not gold_labels:
        warnings.append("The gold has no spans, so every score is 0.")
    elif unknown := [label for n, label in enumerate(comparison.labels) if n not in gold_labels]:
        warnings.append(f"Predicted labels that the gold never uses: {', '.join(unknown)}.")
    spellings = defaultdict(list)
    for label in comparison.labels:
        spellings[normalize("NFKC", label).casefold().rstrip(".")].append(label)
    if alike := [" and ".join(same) for same in spellings.values() if len(same) > 1]:
        warnings.append(
            f"Labels that are spelled almost alike count as different: {'; '.join(alike)}."
        )
    return warnings


def _counts(groups: list[Array]) -> tuple[Array, Array]:
    """The distinct keys, and how often each occurs in each group: (keys, groups)."""
    keys = np.unique(np.concatenate(groups))
    return keys, np.array(
        [np.bincount(keys.searchsorted(g), minlength=len(keys)) for g in groups]
    ).T


def _scores(counts: Array, documents: int, seed: int) -> Scores:
    """From each document's gold spans, predicted spans, relaxed matches and exact matches."""
    gold, predicted, *correct = counts.sum(axis=0).tolist()
    intervals = f1_intervals(counts[:, 0] + counts[:, 1], counts[:, 2:], documents, seed)
    return Scores(*(Score(n, predicted, gold, interval) for n, interval in zip(correct, intervals)))
