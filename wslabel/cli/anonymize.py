"""`wslabel anonymize`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wslabel.anonymizer import DEFAULT_RECOGNIZER
from wslabel.cli.options import FromFormat, OutputFile, TextColumn, Texts, ToFormat
from wslabel.cli.progress import counting

if TYPE_CHECKING:
    from wslabel.document import Document


def anonymize(
    texts: Texts,
    output: OutputFile = None,
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="FIELD",
            help="Keep this field, anonymized like the text; `id` and `sources` too. Repeatable.",
        ),
    ] = None,
    model: Annotated[
        str, Option(metavar="NAME", help="A named-entity model: its name on the hub, or a folder.")
    ] = DEFAULT_RECOGNIZER,
    from_format: FromFormat = None,
    to_format: ToFormat = None,
    text_column: TextColumn = None,
) -> None:
    """Replace people, organizations, places and contact details with placeholders."""
    from wslabel.corpus import Reading
    from wslabel.corpus.export import write
    from wslabel.output import protect_inputs

    protect_inputs(output, texts, model)
    documents = Reading(None, from_format, text_column).documents(texts)

    def results() -> Iterator["Document"]:
        # The model loads only once the output is known to be good.
        from wslabel.anonymizer.documents import anonymized
        from wslabel.anonymizer.finder import Finder

        with counting("Anonymized") as advance:
            for document in anonymized(documents, Finder(model), keep or ()):
                yield document
                advance(1)

    write(results(), output, format=to_format)
