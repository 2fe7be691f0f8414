"""Write a corpus to disk, or add documents to one."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wslabel.corpus.cluster import Scheduler
from wslabel.corpus.language import only_tokenizes
from wslabel.corpus.pipeline import DEFAULT_PIPELINE, PIPELINE_LAYERS, add_layers
from wslabel.corpus.shard import Shard
from wslabel.corpus.sharded import Reading, ShardedCorpus, Source, as_corpus, map_shards
from wslabel.corpus.storage import (
    MANIFEST,
    SHARD_FILES,
    Manifest,
    ShardFile,
    encode_shard,
    is_saved_corpus,
    read_manifest,
    write_manifest,
)
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.output import replace_file, replace_folder

Progress = Callable[[int], object]  # told how many more documents are done


def write_corpus(
    source: Source,
    folder: Path,
    reading: Reading,
    layers: Collection[str],
    progress: Progress,
    scheduler: Scheduler = None,
) -> None:
    """The corpus appears whole or not at all."""
    if unknown := set(layers) - PIPELINE_LAYERS:
        raise WslabelError(
            f"a pipeline computes no layer {min(unknown)!r}. "
            f"Choose from {', '.join(sorted(PIPELINE_LAYERS))}."
        )
    recorded = source.pipeline if isinstance(source, ShardedCorpus) else DEFAULT_PIPELINE
    pipeline = reading.pipeline or recorded
    if only_tokenizes(pipeline) and set(layers) == PIPELINE_LAYERS:
        layers = ()  # all that it has
    manifest = Manifest(pipeline, sorted(layers))
    with _changing(folder) if is_saved_corpus(folder) else replace_folder(folder, MANIFEST) as to:
        _write_shards(source, to, reading, manifest, progress, scheduler)


def add_to_corpus(
    source: Source, folder: Path, reading: Reading, progress: Progress, scheduler: Scheduler = None
) -> None:
    """New documents get shards of their own."""
    if not is_saved_corpus(folder):
        raise WslabelError(f"{folder}: there is no corpus here to add to. Index one first.")
    with _changing(folder):
        manifest = read_manifest(folder)
        if reading.pipeline not in (None, manifest.pipeline):
            raise WslabelError(
                f"{folder}: the corpus uses the pipeline {manifest.pipeline}, not "
                f"{reading.pipeline}. Leave the pipeline out, or index everything again."
            )
        count = sum(file.documents for file in manifest.shards)
        documents = _new_only(reading.documents(source, first_position=count), folder)
        _write_shards(documents, folder, Reading(), manifest, progress, scheduler)


@contextmanager
def _changing(folder: Path) -> Iterator[Path]:
    """One run at a time. New shards lie beside the old, and count once the manifest names them."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        logger.info(f"Waiting for another run to finish writing {folder}.")
        held = lock.acquire()
    with held:
        try:
            yield folder
        finally:
            named = (folder / MANIFEST).read_bytes()  # not parsed: it may be of a newer format
            for path in folder.glob(SHARD_FILES):
                if path.name.encode() not in named:
                    path.unlink()


def _write_shards(
    source: Source,
    folder: Path,
    reading: Reading,
    manifest: Manifest,
    progress: Progress,
    scheduler: Scheduler,
) -> None:
    layers = manifest.layers

    def encode(shard: Shard) -> tuple[ShardFile, bytes]:
        return encode_shard(add_layers(shard, layers))

    reading = replace(reading, pipeline=manifest.pipeline)
    for file, content in map_shards(encode, source, reading, scheduler):
        with replace_file(folder / file.name) as stream:
            stream.write(content)
        manifest.shards.append(file)
        progress(file.documents)
    write_manifest(folder, manifest)


def _new_only(documents: Iterable[Document], folder: Path) -> Iterator[Document]:
    known = {id_ for shard in as_corpus(folder).shards for id_ in shard.ids}
    for document in documents:
        if document.id in known:
            raise WslabelError(
                f"{folder}: the corpus already has a document with the id {document.id!r}. "
                "Add only new documents, each with an id of its own."
            )
        yield document
