"""`wslabel index`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import wslabel
from wslabel.cli.options import FromFormat, SchedulerAddress, TextColumn, Texts
from wslabel.cli.progress import counting
from wslabel.errors import logger


def index(
    texts: Texts,
    output: Annotated[Path, Option("-o", "--output", metavar="CORPUS", help="A folder.")],
    pipeline: Annotated[
        str | None,
        Option(
            "--pipeline",
            "--lang",
            metavar="NAME",
            help="Store the tags, lemmas, entities and edges of this spaCy pipeline, such as "
            "en_core_web_sm. Otherwise each command that needs them computes them again. "
            "A language code, such as de, only tokenizes.",
        ),
    ] = None,
    layers: Annotated[
        str | None, Option(metavar="NAMES", help="Store only these layers, such as tag,lemma.")
    ] = None,
    add: Annotated[bool, Option("--add", help="Add to the corpus, and keep what it has.")] = False,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
    scheduler: SchedulerAddress = None,
) -> None:
    """Tokenize texts once, into a corpus that opens at once."""
    with counting("Indexed") as advance:
        corpus = wslabel.index(
            texts,
            output,
            pipeline=pipeline,
            layers=None if layers is None else layers.lower().replace(",", " ").split(),
            add=add,
            format=from_format,
            text_column=text_column,
            progress=advance,
            scheduler=scheduler,
        )
    logger.info(f"{output}: {len(corpus):,} documents, {corpus.token_count:,} tokens")
