"""`wslabel train`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

import wslabel
from wslabel.cli.options import (
    AggregatorName,
    CorpusPath,
    FromFormat,
    Pipeline,
    RulesPath,
    TextColumn,
)
from wslabel.errors import logger

ModelName = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A token-classification encoder: its name on the hub, or a folder. "
        "Default: DistilBERT, multilingual if the texts are not English.",
    ),
]
Epochs = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Passes over the data. Default: set by its size and kind."),
]


def train(
    corpus: CorpusPath,
    output: Annotated[Path, Option("-o", "--output", metavar="EXTRACTOR", help="A folder.")],
    rules: RulesPath = None,
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="Annotated documents to learn from.")
    ] = None,
    dev: Annotated[
        Path | None,
        Option(metavar="FILE", help="Annotated documents that only set how rules and model unite."),
    ] = None,
    model: ModelName = None,
    epochs: Epochs = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="Of the sampling and training.")] = 0,
    aggregator: AggregatorName = None,
    recipe: Annotated[
        str, Option(metavar="NAME", help="default, or poster: the method as it was published.")
    ] = "default",
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Fine-tune a tagger on weak labels, gold or both, and save it with the rules."""
    from wslabel.extractor.manifest import MANIFEST
    from wslabel.output import check_folder, protect_inputs

    # Whatever would stop the saving must do so now, and not after the training.
    loaded = wslabel.load_rules(rules or ())
    protect_inputs(output, corpus, gold, dev, model, *loaded.files)
    check_folder(output, MANIFEST)
    if loaded.has_python:
        with TemporaryDirectory() as scratch:
            loaded.save(scratch)

    extractor = wslabel.train(
        wslabel.read(corpus, pipeline=pipeline, format=from_format, text_column=text_column),
        loaded,
        gold=gold,
        dev=dev,
        model=model,
        epochs=epochs,
        seed=seed,
        aggregator=aggregator,
        recipe=recipe,
        checkpoint=f"{output.resolve()}.checkpoint",
        text_column=text_column,
    )
    extractor.save(output)
    trust = "; it has Python rules, so predict with --trust-code" * loaded.has_python
    logger.info(f"Saved {output}{trust}")
