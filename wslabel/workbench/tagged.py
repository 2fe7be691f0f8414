"""A copy of the corpus with the layers computed so far, so that no text is tagged twice."""

import shutil
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from wslabel import __version__
from wslabel.corpus.storage import is_saved_corpus
from wslabel.errors import WslabelError
from wslabel.patterns import Corpus, index, read

_NAME_LENGTH = 16


class TaggedCopy:
    """Only a cache: one that cannot be written or read costs time, and nothing else."""

    def __init__(self, folder: Path, original: Corpus) -> None:
        self._folder, self._original = folder, original

    def open(self) -> Corpus:
        """The copy, or else the original. A copy of texts that have changed since is removed."""
        for path in filter(is_saved_corpus, self._folder.glob("[0-9a-f]" * _NAME_LENGTH)):
            if path == self._path:
                with suppress(WslabelError):
                    return read(path)
            shutil.rmtree(path, ignore_errors=True)
        return self._original

    def save(self, corpus: Corpus) -> None:
        with suppress(WslabelError):
            index(corpus, self._path, pipeline=corpus.pipeline, layers=())

    @cached_property
    def _path(self) -> Path:
        content = sha256(f"{__version__} {self._original.pipeline}".encode())
        for shard in self._original.shards:
            for strings in (shard.ids, shard.texts, shard.records):
                content.update(strings.offsets.data)
                content.update(strings.data.data)
        return self._folder / content.hexdigest()[:_NAME_LENGTH]
