"""The result of an evaluation, as attributes, as JSON data and as a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wslabel.table import format_table

Interval = tuple[float, float]


@dataclass(frozen=True)
class Score:
    """Counts of spans under one kind of match. A ratio with nothing to divide by is 0."""

    correct: int
    predicted: int
    gold: int
    f1_interval: Interval | None = None  # 95%; None for fewer than two documents

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.predicted + self.gold, 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "f1_interval": self.f1_interval and list(self.f1_interval),
            "correct": self.correct,
            "predicted": self.predicted,
            "gold": self.gold,
        }


@dataclass(frozen=True)
class Scores:
    """Relaxed match rewards over-long spans, so it never comes without exact match."""

    relaxed: Score
    exact: Score

    def to_dict(self) -> dict[str, Any]:
        return {"relaxed": self.relaxed.to_dict(), "exact": self.exact.to_dict()}


@dataclass(frozen=True)
class Report(Scores):
    """Scores over all spans, and per label. `warnings` says what may make them misleading."""

    labels: Mapping[str, Scores]
    documents: int
    warnings: tuple[str, ...] = ()
    trained_on: int = 0  # the documents that the extractor had as gold or dev

    def to_dict(self) -> dict[str, Any]:
        return {
            **super().to_dict(),
            "labels": {label: scores.to_dict() for label, scores in self.labels.items()},
            "documents": self.documents,
            "trained_on": self.trained_on,
            "warnings": list(self.warnings),
        }

    def __str__(self) -> str:
        table = format_table(self.rows(), left=2)
        if self.trained_on:  # it must travel with the figures
            return f"{table}\n{trained_on_note(self.trained_on, self.documents)}"
        return table

    def rows(self) -> list[list[str]]:
        """The table's cells, under a row of headings."""
        rows = [["label", "match", "precision", "recall", "F1", "95% interval"]]
        rows[0] += ["correct", "predicted", "gold"]
        for label, scores in [*self.labels.items(), ("overall", self)]:
            rows.append([label, "relaxed", *_cells(scores.relaxed)])
            rows.append(["", "exact", *_cells(scores.exact)])
        return rows


def trained_on_note(count: int, documents: int) -> str:
    return (
        f"The extractor was trained or tuned on {count:,} of the {documents:,} documents, "
        "so its scores may be too high."
    )


def _cells(score: Score) -> list[str]:
    interval = "-".join(f"{bound:.3f}" for bound in score.f1_interval or ()) or "-"
    ratios = [f"{ratio:.3f}" for ratio in (score.precision, score.recall, score.f1)]
    return [*ratios, interval, *map(str, (score.correct, score.predicted, score.gold))]
