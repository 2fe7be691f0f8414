"""`wslabel convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from wslabel.cli.options import FromFormat, OutputFile, Pipeline, TextColumn, ToFormat
from wslabel.cli.progress import counting
from wslabel.errors import logger


def convert(
    source: Annotated[
        Path,
        Argument(metavar="INPUT", help="A file, a folder or an indexed corpus.", readable=False),
    ],
    output: OutputFile = None,
    from_format: FromFormat = None,
    to_format: ToFormat = None,
    text_column: TextColumn = None,
    pipeline: Pipeline = None,
) -> None:
    """Write texts and their spans in another format, and say what that one cannot hold."""
    from wslabel.corpus import Reading
    from wslabel.corpus.export import encoded
    from wslabel.formats import writer_for
    from wslabel.output import protect_inputs

    writer = writer_for(output, to_format)
    protect_inputs(output, source)
    documents = spans = 0
    with writer.open() as add, counting("Converted") as advance:
        for batch in encoded(source, writer, Reading(pipeline, from_format, text_column)):
            add(batch)
            documents, spans = documents + batch.documents, spans + batch.spans
            advance(batch.documents)
    logger.info(f"Read {spans:,} spans in {documents:,} documents")
