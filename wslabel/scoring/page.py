"""An evaluation as one page, with no script and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template

from wslabel.aggregate.labeling import label
from wslabel.corpus import Reading, Source
from wslabel.output import PathLike, replace_file
from wslabel.rules import RuleSource
from wslabel.scoring.comparison import Comparison
from wslabel.scoring.diagnostics import Diagnostics, Kind, Mistake
from wslabel.scoring.evaluation import report_on
from wslabel.scoring.pairing import pair_documents
from wslabel.scoring.report import Report, Scores

_MISTAKES_SHOWN = 200  # of each kind
_HEADINGS: dict[Kind, str] = {
    "missed": "Missed: no prediction of its label touches it",
    "spurious": "Spurious: it touches no gold of its label",
    "boundary": "Other boundaries than the gold's",
}
_PLOT_SIZE = 300


def html_report(
    gold: Source,
    predicted: Source,
    path: PathLike,
    *,
    rules: RuleSource | None = None,
    seed: int = 0,
    text_column: str | None = None,
) -> Report:
    """`evaluate`, and write a page of it. The page quotes the texts, so it is as private.

    Recall is split by the gold that `rules` find, or else by the predictions' `sources`.
    """
    pairs = pair_documents(gold, predicted, Reading(text_column=text_column))
    comparison = Comparison(pairs.gold, pairs.predicted)
    report = report_on(comparison, pairs, seed)
    diagnostics = Diagnostics(comparison, pairs.predicted)
    if rules is None:
        hit = comparison.matched(diagnostics.by_rules)[0]
    else:
        hit = Comparison(pairs.gold, [d.spans or () for d in label(pairs.gold, rules)]).matched()[0]
    split = [
        [name, f"{part.relaxed.gold:,}", f"{part.relaxed.recall:.3f}", f"{part.exact.recall:.3f}"]
        for name, part in zip(["that rules hit", "that rules miss"], diagnostics.recall_split(hit))
    ]
    page = Template(files(__package__).joinpath("page.html").read_text("utf-8")).substitute(
        documents=f"{report.documents:,}",
        warnings="".join(f'<p class="warning">{escape(text)}</p>' for text in report.warnings),
        scores=_table(report.rows()),
        curves=_curves(diagnostics.curve()),
        split=_table([["gold", "spans", "relaxed recall", "exact recall"], *split]),
        mistakes="".join(_mistakes(*group) for group in diagnostics.mistakes(_MISTAKES_SHOWN)),
    )
    with replace_file(path) as file:
        file.write(page.encode())
    return report


def _table(rows: Sequence[Sequence[str]]) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line('th', rows[0])}{''.join(line('td', row) for row in rows[1:])}</table>"


def _curves(points: list[Scores]) -> str:
    shapes = []
    for match in ("relaxed", "exact"):
        scores = [getattr(point, match) for point in points]
        places = [
            (round(s.recall * _PLOT_SIZE), round((1 - s.precision) * _PLOT_SIZE)) for s in scores
        ]
        shapes.append(
            f'<polyline class="{match}" points="{" ".join(f"{x},{y}" for x, y in places)}"/>'
        )
        shapes += [f'<circle class="{match}" cx="{x}" cy="{y}" r="4"/>' for x, y in places[-1:]]
    return "".join(shapes)


def _mistakes(kind: Kind, count: int, shown: list[Mistake]) -> str:
    more = f", the first {len(shown)} shown" * (len(shown) < count)
    items = "".join(f"<li>{_marked(m)}<small>{escape(_caption(m))}</small></li>" for m in shown)
    summary = f"<summary>{_HEADINGS[kind]} ({count:,}{more})</summary>"
    return f"<details open>{summary}<ul>{items}</ul></details>"


def _marked(mistake: Mistake) -> str:
    spans = {"gold": mistake.gold, "predicted": mistake.predicted}
    cuts = sorted({0, len(mistake.excerpt), *(at for span in spans.values() for at in span or ())})
    parts = []
    for start, end in pairwise(cuts):
        classes = " ".join(
            name for name, span in spans.items() if span and span[0] <= start < span[1]
        )
        text = escape(mistake.excerpt[start:end])
        parts.append(f'<mark class="{classes}">{text}</mark>' if classes else text)
    return "".join(parts)


def _caption(mistake: Mistake) -> str:
    facts = [mistake.label, f"document {mistake.id}"]
    if origin := mistake.origin:
        facts += [f"from {', '.join(origin.sources)}"] * bool(origin.sources)
        facts += [f"confidence {origin.confidence:.2f}"] if origin.confidence is not None else []
    return " · ".join(facts)
