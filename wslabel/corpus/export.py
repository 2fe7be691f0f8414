"""Write documents to a file, tokenizing them first where the format needs it."""

from wslabel.corpus.sharded import Reading, Source, as_corpus
from wslabel.formats import write_documents, writer_for
from wslabel.output import PathLike


def write(documents: Source, path: PathLike, *, format: str | None = None) -> None:
    """As JSON Lines or CoNLL, by the path's suffix. The file appears whole or not at all."""
    if writer_for(path, format).needs_tokens:
        shards = as_corpus(documents).shards
        documents = (shard.tokenized(number) for shard in shards for number in range(len(shard)))
        write_documents(documents, path, format)
    else:
        write_documents(Reading().documents(documents), path, format)
