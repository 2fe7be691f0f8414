"""The method's table: what the rules, the model and their union each score."""

from collections.abc import Mapping

from wslabel.corpus import Reading, Source, as_corpus
from wslabel.extractor.extractor import Extractor
from wslabel.scoring import Report, evaluate
from wslabel.table import format_table


def compare_sides(extractor: Extractor, gold: Source) -> dict[str, Report]:
    """A report each for `rules`, `model` and `union`."""
    corpus = as_corpus(gold, Reading(extractor.pipeline))
    return {side: evaluate(corpus, own) for side, own in extractor.predict_sides(corpus).items()}


def format_comparison(reports: Mapping[str, Report]) -> str:
    rows = [["", "relaxed P", "R", "F1", "95% interval", "exact P", "R", "F1", "95% interval"]]
    for name, report in reports.items():
        rows.append([name])
        for score in (report.relaxed, report.exact):
            rows[-1] += [f"{ratio:.3f}" for ratio in (score.precision, score.recall, score.f1)]
            rows[-1].append("-".join(f"{bound:.3f}" for bound in score.f1_interval or ()))
    return format_table(rows, left=1)
