"""Turn documents into the bytes of a file."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.files import format_suffix
from wslabel.formats.registry import BY_SUFFIX, FORMATS, format_named
from wslabel.output import PathLike, replace_file

_BATCH_DOCUMENTS = 1000


@dataclass(frozen=True)
class Writer:
    """Encodes batches apart, in any process. Their bytes, joined in order, are a valid file."""

    needs_tokens: bool
    _encode: Callable[[Iterable[Document]], bytes]
    _packed: bool
    _path: PathLike | None

    def encode(self, documents: Iterable[Document]) -> bytes:
        encoded = self._encode(documents)
        return gzip.compress(encoded, compresslevel=6, mtime=0) if self._packed else encoded

    @contextmanager
    def open(self) -> Iterator[Callable[[bytes], object]]:
        with replace_file(self._path) as stream:
            yield stream.write


def writer_for(path: PathLike | None, format: str | None = None) -> Writer:
    """The writer of `format`, or else of the path's suffix. Without either, JSON Lines."""
    target = Path(path or "-")
    suffix = format_suffix(target)
    chosen = format_named(format) if format else BY_SUFFIX.get(suffix or ".jsonl")
    if chosen is None or chosen.encode is None:
        names = [name for name, known in FORMATS.items() if known.encode]
        raise WslabelError(
            f"Cannot write {f'the format {format!r}' if format else f'a {suffix} file'}. "
            f"End the output's name in .{' or .'.join(names)}, or choose one of those with --to."
        )
    return Writer(chosen.needs_tokens, chosen.encode, target.suffix.lower() == ".gz", path)


def write_documents(
    documents: Iterable[Document], path: PathLike | None, format: str | None = None
) -> None:
    """Write a file whole or not at all. None or "-" is stdout."""
    writer = writer_for(path, format)
    remaining = iter(documents)
    with replace_file(path) as stream:
        while batch := list(islice(remaining, _BATCH_DOCUMENTS)):
            stream.write(writer.encode(batch))
