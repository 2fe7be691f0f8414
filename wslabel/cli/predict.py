"""`wslabel predict`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wslabel
from wslabel.cli.options import (
    FromFormat,
    OutputFile,
    Pipeline,
    SchedulerAddress,
    TextColumn,
    Texts,
    ToFormat,
)
from wslabel.errors import logger


class Side(StrEnum):
    rules = "rules"
    model = "model"


def predict(
    folder: Annotated[Path, Argument(metavar="EXTRACTOR", help="A folder that train wrote.")],
    texts: Texts,
    output: OutputFile = None,
    only: Annotated[Side | None, Option(help="Give one side, and not the union.")] = None,
    trust_code: Annotated[
        bool, Option("--trust-code", help="Run the extractor's Python rules.")
    ] = False,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    to_format: ToFormat = None,
    text_column: TextColumn = None,
    scheduler: SchedulerAddress = None,
) -> None:
    """Find spans with the union of rules and model. Each span says where it came from."""
    from wslabel.corpus import Reading
    from wslabel.formats import writer_for
    from wslabel.output import protect_inputs

    writer = writer_for(output, to_format)
    protect_inputs(output, texts, folder)
    results = wslabel.load(folder, trust_code=trust_code).stream(
        texts,
        only and only.value,
        reading=Reading(pipeline, from_format, text_column),
        tokenized=writer.needs_tokens,
        scheduler=scheduler,
    )
    documents = spans = 0
    with writer.open() as write:
        for batch in writer.batches(results):
            write(batch)
            documents, spans = documents + batch.documents, spans + batch.spans
    logger.info(f"{spans:,} spans in {documents:,} documents")
