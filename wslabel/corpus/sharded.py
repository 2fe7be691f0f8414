"""A corpus as a list of shards, and the stream that works through one without holding it."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from wslabel.corpus.build import KEPT_SHARD, batches, build_shard
from wslabel.corpus.cluster import Scheduler, run_on_cluster
from wslabel.corpus.parallel import run_tasks
from wslabel.corpus.pipeline import DEFAULT_PIPELINE, add_layers, missing_layers
from wslabel.corpus.shard import Shard
from wslabel.corpus.storage import is_saved_corpus, refuse_bare_shards, shard_openers
from wslabel.document import Document
from wslabel.errors import logger
from wslabel.formats import read_documents

Result = TypeVar("Result")

_SLOW_TO_TAG = 100_000  # tokens


class ShardedCorpus:
    """Documents in order. Layers that are computed for it stay with it, in memory."""

    def __init__(self, shards: list[Shard]) -> None:
        self.shards = shards

    def __len__(self) -> int:
        return sum(map(len, self.shards))

    def __iter__(self) -> Iterator[Document]:
        return chain.from_iterable(shard.documents() for shard in self.shards)

    def __getitem__(self, index: int | slice) -> Any:
        """A document, or a list of them."""
        number = range(len(self))[index]
        if isinstance(number, range):
            return [*map(self.__getitem__, number)]
        for shard in self.shards:
            if number < len(shard):
                break
            number -= len(shard)
        return shard.document(number)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents, {self.token_count:,} tokens>"

    @property
    def token_count(self) -> int:
        return sum(shard.token_count for shard in self.shards)

    @property
    def pipeline(self) -> str:
        return self.shards[0].pipeline if self.shards else DEFAULT_PIPELINE

    def require(self, layers: Collection[str]) -> None:
        """Compute those of the layers that are missing, on every core."""
        lacking = [shard for shard in self.shards if missing_layers(shard, layers)]
        if (tokens := sum(shard.token_count for shard in lacking)) > _SLOW_TO_TAG:
            logger.info(f"Tagging {tokens:,} tokens. `wslabel index --pipeline` does it only once.")
        for shard, done in zip(lacking, run_tasks(partial(add_layers, layers=layers), lacking)):
            shard.columns, shard.graph = done.columns, done.graph


Source = ShardedCorpus | str | os.PathLike[str] | Iterable[str | dict[str, Any] | Document]


@dataclass(frozen=True)
class Reading:
    """How to read a source. Without `pipeline`, a saved corpus uses the one it recorded."""

    pipeline: str | None = None
    format: str | None = None
    text_column: str | None = None
    shard_characters: int = KEPT_SHARD

    def documents(self, source: Source, first_position: int = 0) -> Iterator[Document]:
        if isinstance(source, ShardedCorpus) or is_saved_corpus(source):
            return iter(as_corpus(source))
        refuse_bare_shards(source)
        return read_documents(
            source, format=self.format, text_column=self.text_column, first_position=first_position
        )


_DEFAULTS = Reading()


def as_corpus(source: Source, reading: Reading = _DEFAULTS) -> ShardedCorpus:
    """Open a saved corpus, or read texts into memory; a corpus is returned as it is."""
    if isinstance(source, ShardedCorpus):
        return source
    if is_saved_corpus(source):
        return ShardedCorpus([open_shard() for open_shard in _openers(source, reading)])
    return ShardedCorpus(list(map_shards(lambda shard: shard, source, reading)))


def map_shards(
    function: Callable[[Shard], Result],
    source: Source,
    reading: Reading = _DEFAULTS,
    scheduler: Scheduler = None,
    first: int = 0,
) -> Iterator[Result]:
    """`function` of each shard from the `first`, in flat memory. It may run in other processes.

    With a Dask `scheduler` it runs on that one's workers, and must use no file of this machine.
    """
    if isinstance(source, ShardedCorpus):
        if scheduler is None:
            return map(function, source.shards[first:])
        return run_on_cluster(function, source.shards[first:], scheduler)

    def work(open_shard: Callable[[], Shard]) -> Result:
        return function(open_shard())

    openers = islice(_openers(source, reading), first, None)
    if scheduler is None:
        return run_tasks(work, openers)
    if is_saved_corpus(source):  # its files are here, so the shards travel
        return run_on_cluster(function, (open_shard() for open_shard in openers), scheduler)
    return run_on_cluster(work, openers, scheduler)


def _openers(source: Any, reading: Reading) -> Iterable[Callable[[], Shard]]:
    """Cheap to send: a worker maps or builds its own shard."""
    if is_saved_corpus(source):
        return shard_openers(Path(source), reading.pipeline)
    pipeline = reading.pipeline or DEFAULT_PIPELINE
    batched = batches(reading.documents(source), reading.shard_characters)
    return (partial(build_shard, batch, pipeline) for batch in batched)
