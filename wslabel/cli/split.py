"""`wslabel split`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import wslabel
from wslabel.cli.options import FromFormat, Pipeline, TextColumn, Texts
from wslabel.errors import WslabelError, logger


def split(
    texts: Texts,
    output: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="For the documents that are left.")
    ],
    test: Annotated[
        Path, Option(metavar="FILE", help="For the test set, in the format that its name tells.")
    ],
    size: Annotated[
        float, Option(metavar="N", help="How many documents to set aside, or their share.")
    ] = 0.2,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws other documents.")] = 0,
    pipeline: Pipeline = None,
    from_format: FromFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Set random documents aside as a test set, to annotate or to score on."""
    from wslabel.corpus import Reading
    from wslabel.formats import writer_for
    from wslabel.output import protect_inputs

    if output.resolve() == test.resolve():
        raise WslabelError(f"-o and --test both name {test}. Give each a file of its own.")
    # By now it may hold hours of annotation.
    if test.exists():
        raise WslabelError(f"{test} exists, and a test set is never replaced. Name a new file.")
    protect_inputs(output, texts)
    for path in (output, test):
        writer_for(path)  # a format that cannot be written is refused before either is
    documents = Reading(pipeline, from_format, text_column).documents(texts)
    rest, drawn = wslabel.split(documents, size, seed=seed)
    wslabel.write(rest, output, pipeline=pipeline)
    wslabel.write(drawn, test, pipeline=pipeline)  # last, as it would stop a second try
    logger.info(f"{len(drawn):,} documents in {test}, and {len(rest):,} in {output}")
