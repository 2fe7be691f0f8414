"""`wslabel evaluate` and `wslabel agree`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import wslabel
from wslabel.cli.options import AsJson, FromFormat, Pipeline, TextColumn


def evaluate(
    gold: Annotated[Path, Argument(metavar="GOLD", help="Documents with the right spans.")],
    predicted: Annotated[Path, Argument(metavar="PREDICTED", help="The same, with results.")],
    as_json: AsJson = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also write a page with plots and the errors.")
    ] = None,
    rules: Annotated[
        Path | None,
        Option("--rules", metavar="RULES", help="For the page: split recall by what these find."),
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="A,B", help="Score only these labels. Default: all.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="Of the bootstrap.")] = 0,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Score spans against gold, by relaxed and by exact match.

    --lang, --from and --text-column describe GOLD.
    """
    from wslabel.output import protect_inputs

    if rules and not html:
        raise BadParameter("it only changes the page; add --html FILE", param_hint="--rules")
    score = wslabel.evaluate
    if html:
        loaded = wslabel.load_rules(rules) if rules else None
        protect_inputs(html, gold, predicted, *(loaded.files if loaded else ()))
        score = partial(wslabel.html_report, path=html, rules=loaded)
    report = score(
        gold,
        predicted,
        labels=None if labels is None else [label.strip() for label in labels.split(",")],
        seed=seed,
        pipeline=pipeline,
        format=from_format,
        text_column=text_column,
    )
    print(json.dumps(report.to_dict(), indent=2) if as_json else report)


def agree(
    files: Annotated[
        list[Path], Argument(metavar="FILE FILE...", help="The same texts, by each annotator.")
    ],
    as_json: AsJson = False,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Measure how far annotators agree: positive specific agreement, pair by pair."""
    if len(files) < 2:
        raise BadParameter("give two files or more")
    agreement = wslabel.agree(
        *files, pipeline=pipeline, format=from_format, text_column=text_column
    )
    print(json.dumps(agreement.to_dict(), indent=2) if as_json else agreement)
