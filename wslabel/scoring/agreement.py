"""How far annotators agree on spans."""

from dataclasses import asdict, dataclass
from itertools import combinations
from statistics import mean
from typing import Any

from wslabel.corpus import Reading, Source
from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.scoring.comparison import Comparison
from wslabel.scoring.pairing import documents_by_id, source_name, spans_on
from wslabel.table import format_table

_Annotator = tuple[str, dict[str, Document]]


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
    first: Source, second: Source, *more: Source, text_column: str | None = None
) -> Agreement:
    """Positive specific agreement of each pair, on the documents that both annotated.

    >>> one = [{"text": "an old oak and an ash", "spans": [[3, 10, "TREE"], [18, 21, "TREE"]]}]
    >>> other = [{"text": "an old oak and an ash", "spans": [[0, 10, "TREE"]]}]
    >>> agreement = agree(one, other)
    >>> round(agreement.relaxed, 2), agreement.exact
    (0.67, 0.0)
    """
    annotators = []
    for number, source in enumerate([first, second, *more], 1):
        documents = documents_by_id(source, Reading(text_column=text_column))
        annotated = {id_: d for id_, d in documents.items() if d.spans is not None}
        annotators.append((source_name(source, f"annotator {number}"), annotated))
    pairs = [_agreement(*pair) for pair in combinations(annotators, 2)]
    return Agreement(pairs, mean(p.relaxed for p in pairs), mean(p.exact for p in pairs))


def _agreement(first: _Annotator, second: _Annotator) -> PairAgreement:
    names = f"{first[0]} and {second[0]}"
    shared = [id_ for id_ in first[1] if id_ in second[1]]
    relaxed = exact = spans = 0
    # Relaxed match depends on which side is the gold, so each side takes a turn.
    for (_, gold), (_, other) in ((first, second), (second, first)):
        predicted = [spans_on(gold[id_].text, other[id_], names) for id_ in shared]
        comparison = Comparison([gold[id_] for id_ in shared], predicted)
        close, same = comparison.matched()
        relaxed, exact = relaxed + len(close), exact + len(same)
        spans += len(comparison.gold.starts)
    if not spans:
        raise WslabelError(
            f'{names} have no "spans" in documents that both annotated. Documents are paired by '
            "id, so give each annotator the same ones."
        )
    return PairAgreement(first[0], second[0], len(shared), relaxed / spans, exact / spans)
