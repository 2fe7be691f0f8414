"""Write documents in any format, tokenizing them first where the format needs it."""

from collections.abc import Iterator

from wslabel.corpus.shard import Shard
from wslabel.corpus.sharded import Reading, Source, map_shards
from wslabel.formats import Batch, Writer, writer_for
from wslabel.output import PathLike


def write(
    documents: Source,
    path: PathLike | None,
    *,
    format: str | None = None,
    pipeline: str | None = None,
) -> None:
    """In `format`, or else in that of the path's suffix. The output appears whole or not at all."""
    writer = writer_for(path, format)
    with writer.open() as add:
        for batch in encoded(documents, writer, Reading(pipeline)):
            add(batch)


def encoded(source: Source, writer: Writer, reading: Reading) -> Iterator[Batch]:
    def encode(shard: Shard) -> Batch:
        return writer.encode(shard.tokenized_documents())

    if writer.needs_tokens:
        return map_shards(encode, source, reading)
    return writer.batches(reading.documents(source))
