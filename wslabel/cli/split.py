"""`wslabel split`."""

from pathlib import Path
from typing import Annotated

from typer import Option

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
    from wslabel.corpus.export import encoded
    from wslabel.corpus.splitting import draw_test_set
    from wslabel.formats import writer_for
    from wslabel.output import protect_inputs

    if output.resolve() == test.resolve():
        raise WslabelError(f"-o and --test both name {test}. Give each a file of its own.")
    # By now it may hold hours of annotation.
    if test.exists():
        raise WslabelError(f"{test} exists, and a test set is never replaced. Name a new file.")
    protect_inputs(output, texts)
    reading = Reading(pipeline, from_format, text_column)
    rest_writer, test_writer = writer_for(output), writer_for(test)
    is_test = draw_test_set(reading.documents(texts), size, seed)
    with test_writer.open() as add_test, rest_writer.open() as add_rest:
        sizes = []
        for writer, add, side in [(test_writer, add_test, True), (rest_writer, add_rest, False)]:
            sizes.append(0)
            chosen = (own for own in reading.documents(texts) if is_test(own) == side)
            for batch in encoded(chosen, writer, Reading(pipeline)):
                add(batch)
                sizes[-1] += batch.documents
    logger.info(f"{sizes[0]:,} documents in {test}, and {sizes[1]:,} in {output}")
