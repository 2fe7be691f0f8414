"""`wslabel evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wslabel
from wslabel.cli.options import AsJson, TextColumn


def evaluate(
    gold: Annotated[Path, Argument(metavar="GOLD", help="Documents with the right spans.")],
    predicted: Annotated[Path, Argument(metavar="PREDICTED", help="The same, with results.")],
    as_json: AsJson = False,
    seed: Annotated[int, Option(min=0, help="Of the bootstrap.")] = 0,
    text_column: TextColumn = None,
) -> None:
    """Score spans against gold, by relaxed and by exact match."""
    report = wslabel.evaluate(gold, predicted, seed=seed, text_column=text_column)
    print(json.dumps(report.to_dict(), indent=2) if as_json else report)
