"""How far annotators agree on spans."""

from collections import Counter
from dataclasses import asdict, dataclass
from itertools import combinations
from statistics import mean
from typing import Any

from wslabel.corpus import Reading, Source
from wslabel.errors import WslabelError, logger
from wslabel.scoring.alignment import spans_on
from wslabel.scoring.comparison import Comparison
from wslabel.scoring.document_set import DocumentSet, some_ids
from wslabel.table import format_table


@dataclass(frozen=True)
class PairAgreement:
    """Twice the spans that both marked, over all that either marked, in their shared documents."""

    first: str
    second: str
    documents: int
    relaxed: float
    exact: float


@dataclass(frozen=True)
class Agreement:
    """`relaxed` and `exact` are the means over the pairs."""

    pairs: list[PairAgreement]
    relaxed: float
    exact: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        rows = [["first", "second", "documents", "relaxed", "exact"]]
        rows += [
            [p.first, p.second, f"{p.documents:,}", f"{p.relaxed:.3f}", f"{p.exact:.3f}"]
            for p in self.pairs
        ]
        rows.append(["mean", "", "", f"{self.relaxed:.3f}", f"{self.exact:.3f}"])
        return format_table(rows, left=2)


def agree(
    first: Source,
    second: Source,
    *more: Source,
    pipeline: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
) -> Agreement:
    """Positive specific agreement of each pair, on the documents that both annotated.

    >>> one = [{"text": "an old oak and an ash", "spans": [[3, 10, "TREE"], [18, 21, "TREE"]]}]
    >>> other = [{"text": "an old oak and an ash", "spans": [[0, 10, "TREE"]]}]
    >>> agreement = agree(one, other)
    >>> round(agreement.relaxed, 2), agreement.exact
    (0.67, 0.0)
    """
    reading = Reading(pipeline, format, text_column)
    annotators = [
        DocumentSet.read(source, f"annotator {number}", reading)
        for number, source in enumerate([first, second, *more], 1)
    ]
    pairs = [_agreement(*pair) for pair in combinations(annotators, 2)]
    return Agreement(pairs, mean(p.relaxed for p in pairs), mean(p.exact for p in pairs))


def _agreement(first: DocumentSet, second: DocumentSet) -> PairAgreement:
    done = Counter(document.id for side in (first, second) for document in side.annotated())
    shared = [id for id, annotators in done.items() if annotators == 2]
    relaxed = exact = spans = 0
    # Relaxed match depends on which side is the gold, so each side takes a turn.
    for gold, other in ((first, second), (second, first)):
        names, documents = f"{gold.name} and {other.name}", [gold.documents[id] for id in shared]
        predicted = [spans_on(d.text, other.documents[d.id], names) for d in documents]
        comparison = Comparison(
            documents, [d.spans or () for d in documents], predicted, gold.pipeline
        )
        close, same = comparison.matched()
        relaxed, exact = relaxed + len(close), exact + len(same)
        spans += len(comparison.gold.starts)
    names = f"{first.name} and {second.name}"
    if not spans:
        raise WslabelError(
            f'{names} have no "spans" in documents that both annotated. Documents are paired by '
            "id, so give each annotator the same ones."
        )
    if alone := [id for id, annotators in done.items() if annotators == 1]:
        logger.warning(
            f"Documents that only one of {names} annotated are left out ({some_ids(alone)})."
        )
    return PairAgreement(first.name, second.name, len(shared), relaxed / spans, exact / spans)
