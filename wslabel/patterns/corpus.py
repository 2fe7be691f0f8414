"""The corpus as users hold it: one that can be searched and saved."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from wslabel.corpus import Reading, Shard, ShardedCorpus, Source, as_corpus
from wslabel.corpus.cluster import Scheduler
from wslabel.corpus.index import Progress, add_to_corpus, write_corpus
from wslabel.corpus.pipeline import PIPELINE_LAYERS, MissingPipeline
from wslabel.corpus.threads import map_in_threads
from wslabel.errors import WslabelError, logger
from wslabel.output import protect_inputs
from wslabel.patterns.diagnosis import Inventory, diagnose, inventory
from wslabel.patterns.found import Found
from wslabel.patterns.matches import Matches
from wslabel.patterns.pattern import Pattern


class Corpus(ShardedCorpus):
    """Documents, tokenized and indexed. Iterate it for the documents."""

    def search(self, pattern: str | Pattern, limit: int | None = None) -> Matches:
        """The matches of a pattern, or the first `limit` of them. Missing layers are computed."""
        query = Pattern(pattern) if isinstance(pattern, str) else pattern
        try:
            if limit is None:
                self.require(query.layers)
                parts = [*zip(self.shards, map_in_threads(query.find, self.shards))]
            else:
                parts = [*self._first_matches(query, limit)]
        except MissingPipeline as error:
            raise error.needed_by("the pattern", query.layers) from None
        matches = Matches(parts)
        present: Inventory = set().union(*(inventory(shard, query.layers) for shard, _ in parts))
        for message in diagnose(query, present, self.pipeline, bool(matches)) if parts else ():
            logger.warning(message)
        if query.mentioned and not query.is_event:
            logger.warning("@%s is what a rule finds; use it in a rule file", min(query.mentioned))
        return matches

    def _first_matches(self, query: Pattern, limit: int) -> Iterator[tuple[Shard, Found]]:
        for shard in self.shards:
            found = query.find(shard)
            if len(found) >= limit:
                yield shard, found.take(np.arange(limit))
                return
            yield shard, found
            limit -= len(found)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the corpus with the layers it has now; `wslabel.read` opens it again."""
        write_corpus(self, Path(folder), Reading(), (), lambda _: None)


def read(
    source: Source,
    *,
    pipeline: str | None = None,
    lang: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
) -> Corpus:
    """A corpus from a file, a folder, a saved corpus, or strings, records or documents.

    `pipeline` is the spaCy pipeline that computes tags, lemmas and edges once they are needed.
    Without one, `lang` names the language to tokenize in, such as "de".
    """
    return Corpus(as_corpus(source, Reading(pipeline or lang, format, text_column)).shards)


def index(
    source: Source,
    folder: str | os.PathLike[str],
    *,
    pipeline: str | None = None,
    lang: str | None = None,
    layers: Collection[str] | None = None,
    add: bool = False,
    format: str | None = None,
    text_column: str | None = None,
    progress: Progress = lambda _: None,
    scheduler: Scheduler = None,
) -> Corpus:
    """Write texts to a corpus on disk, in flat memory, or `add` them to it, and open it.

    Naming a `pipeline` computes all its layers now, and `layers` only those. `scheduler` is a
    Dask cluster's address or client.
    """
    reading = Reading(pipeline or lang, format, text_column)
    if isinstance(source, str | os.PathLike):
        protect_inputs(Path(folder), Path(source))
    if add and layers is not None:
        raise WslabelError("added documents get the corpus's own layers. Leave the layers out.")
    if add:
        add_to_corpus(source, Path(folder), reading, progress, scheduler)
    else:
        every = PIPELINE_LAYERS if pipeline else ()
        layers = every if layers is None else layers
        write_corpus(source, Path(folder), reading, layers, progress, scheduler)
    return read(folder)
