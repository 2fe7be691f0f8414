"""`wslabel predict`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
    from wslabel.document import Document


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
    from wslabel.formats import write_documents, writer_for
    from wslabel.output import protect_inputs

    protect_inputs(output, texts, folder)
    results = wslabel.load(folder, trust_code=trust_code).stream(
        texts,
        only and only.value,
        reading=Reading(pipeline, from_format, text_column),
        tokenized=writer_for(output, to_format).needs_tokens,
        scheduler=scheduler,
    )
    documents = spans = 0

    def counted() -> Iterator["Document"]:
        nonlocal documents, spans
        for document in results:
            documents, spans = documents + 1, spans + len(document.spans)
            yield document

    write_documents(counted(), output, to_format)
    logger.info(f"{spans:,} spans in {documents:,} documents")
