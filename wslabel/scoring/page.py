"""An evaluation as one page, with no script and nothing to fetch."""

from collections.abc import Collection, Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template

from wslabel.aggregate.labeling import label
from wslabel.corpus import Reading, Source, as_corpus
from wslabel.corpus.language import language_of
from wslabel.corpus.sentences import sentence_openers
from wslabel.corpus.tokenizer import tokenize
from wslabel.document import Document, Offsets
from wslabel.output import PathLike, replace_file
from wslabel.rules import RuleSource
from wslabel.scoring.diagnostics import Diagnostics
from wslabel.scoring.evaluation import report_on
from wslabel.scoring.mistakes import Kind, Mistake, mistakes
from wslabel.scoring.pairing import Pairs, pair_documents
from wslabel.scoring.report import Report, Scores

_MISTAKES_SHOWN = 200  # of each kind
_CONTEXT = 200  # characters on each side of a mistake, at most
_HEADINGS: dict[Kind, str] = {
    "missed": "Missed",
    "spurious": "Spurious",
    "edges": "Other edges than the gold's",
    "label": "Another label than the gold's",
}
_PLOT_SIZE = 300


def html_report(
    gold: Source,
    predicted: Source,
    path: PathLike,
    *,
    rules: RuleSource | None = None,
    labels: Collection[str] | None = None,
    seed: int = 0,
    pipeline: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
) -> Report:
    """`evaluate`, and write a page of it. The page quotes the texts, so it is as private.

    Recall is split by the gold that `rules` find, or else by the predictions' `sources`.
    """
    pairs = pair_documents(gold, predicted, Reading(pipeline, format, text_column), labels)
    comparison = pairs.compare()
    report = report_on(comparison, pairs, seed)
    diagnostics = Diagnostics(comparison, pairs.predicted)
    if rules is None:
        hit = comparison.matched(diagnostics.by_rules)[0]
    else:
        labelled = label(as_corpus(pairs.documents, Reading(pairs.pipeline)), rules)
        hit = pairs.compare([document.spans or () for document in labelled]).matched()[0]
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
        mistakes=_mistakes(pairs),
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


def _mistakes(pairs: Pairs) -> str:
    by_kind: dict[Kind, list[tuple[Document, Mistake]]] = {kind: [] for kind in _HEADINGS}
    for document, gold, predicted in zip(pairs.documents, pairs.gold, pairs.predicted):
        for mistake in mistakes(document.text, gold, predicted):
            by_kind[mistake.kind].append((document, mistake))
    language = language_of(pairs.pipeline)
    parts = []
    for kind, found in by_kind.items():
        more = f", the first {_MISTAKES_SHOWN} shown" * (len(found) > _MISTAKES_SHOWN)
        parts.append(
            f"<details open><summary>{_HEADINGS[kind]} ({len(found):,}{more})</summary><ul>"
        )
        for document, mistake in found[:_MISTAKES_SHOWN]:
            marked = _marked(document.text, mistake, language)
            parts.append(f"<li>{marked}<small>{escape(_caption(document, mistake))}</small></li>")
        parts.append("</ul></details>")
    return "".join(parts)


def _marked(text: str, mistake: Mistake, language: str) -> str:
    spans = {"gold": mistake.gold, "predicted": mistake.predicted}
    cuts = {at for span in mistake.spans for at in (span.start, span.end)}
    parts = []
    for start, end in pairwise(sorted({*cuts, *_sentence(text, min(cuts), max(cuts), language)})):
        classes = " ".join(
            name for name, own in spans.items() if own and own.start <= start < own.end
        )
        shown = escape(text[start:end])
        parts.append(f'<mark class="{classes}">{shown}</mark>' if classes else shown)
    return "".join(parts)


def _sentence(text: str, start: int, end: int, language: str) -> Offsets:
    low = max(0, start - _CONTEXT)
    words = tokenize(nearby := text[low : end + _CONTEXT], language)
    openers = (low + words.starts[sentence_openers(nearby, words)]).tolist()
    following = [opener for opener in openers if opener >= end]
    return max([low, *(at for at in openers if at <= start)]), min([low + len(nearby), *following])


def _caption(document: Document, mistake: Mistake) -> str:
    labels = dict.fromkeys(span.label for span in mistake.spans)
    facts = [", predicted as ".join(labels), f"document {document.id}"]
    if predicted := mistake.predicted:
        facts += [f"from {', '.join(predicted.sources)}"] if predicted.sources else []
        facts += [] if predicted.confidence is None else [f"confidence {predicted.confidence:.2f}"]
    return " · ".join(facts)
