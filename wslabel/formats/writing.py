"""Turn documents into a file or a folder, batch by batch."""

import gzip
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from wslabel.document import TRAINED_ON, Document, is_trained_on
from wslabel.errors import WslabelError, logger
from wslabel.extras import import_extra
from wslabel.formats.names import format_suffix
from wslabel.formats.registry import BY_SUFFIX, FORMATS, Output, format_named
from wslabel.output import PathLike, replace_file

_BATCH_DOCUMENTS = 1000
_PARTS: dict[str, tuple[str, Callable[[Document], object]]] = {
    "fields": ("other fields", lambda d: d.extra and d.extra.keys() - {TRAINED_ON}),
    TRAINED_ON: (f"{TRAINED_ON} marks", is_trained_on),
    "relations": ("relations", lambda document: document.relations),
    "votes": ("votes", lambda document: document.votes),
    "context": ("context marks", lambda document: document.context),
    "tokens": ("tokens", lambda document: document.tokens),
    "layers": ("layers and edges", lambda d: d.tokens and (d.tokens.layers or d.tokens.edges)),
}


@dataclass(frozen=True)
class Batch:
    """Some documents, encoded, and what the format made them lose."""

    content: Any
    documents: int
    spans: int
    changes: Counter[str]


@dataclass(frozen=True)
class Writer:
    """`encode` makes batches in any process. `open` takes them in order, in one."""

    path: PathLike | None
    format: str
    packed: bool

    @property
    def needs_tokens(self) -> bool:
        return self._output.needs_tokens

    def encode(self, documents: Iterable[Document]) -> Batch:
        output, documents = self._output, list(documents)
        changes: Counter[str] = Counter()
        content = output.encode(documents, changes)
        for part, (name, of) in _PARTS.items():
            if part not in output.holds and (count := sum(map(bool, map(of, documents)))):
                changes[f"documents whose {name} are left out"] += count
        if self.packed and not output.assemble:  # packed parts, joined, are a packed file
            content = gzip.compress(content, compresslevel=6, mtime=0)
        spans = sum(len(document.spans or ()) for document in documents)
        return Batch(content, len(documents), spans, changes)

    def batches(self, documents: Iterable[Document]) -> Iterator[Batch]:
        remaining = iter(documents)
        while batch := list(islice(remaining, _BATCH_DOCUMENTS)):
            yield self.encode(batch)

    @contextmanager
    def open(self) -> Iterator[Callable[[Batch], None]]:
        """Yields the function that adds a batch. The output appears whole or not at all."""
        changes: Counter[str] = Counter()
        with ExitStack() as stack:
            add_content = self._start(stack)

            def add(batch: Batch) -> None:
                add_content(batch.content)
                changes.update(batch.changes)

            yield add
        for change, count in changes.items():
            logger.warning(f"Written as {self.format}, {change}: {count:,}.")

    @property
    def _output(self) -> Output:
        output = FORMATS[self.format].output
        assert output is not None
        return output

    def _start(self, stack: ExitStack) -> Callable[[Any], object]:
        output = self._output
        target: Any = (
            self.path if output.is_folder else stack.enter_context(replace_file(self.path))
        )
        if output.assemble is None:
            return target.write
        if self.packed:
            target = stack.enter_context(gzip.GzipFile("", "wb", 6, target, mtime=0))
        return stack.enter_context(output.assemble(target))


def writer_for(path: PathLike | None, format: str | None = None) -> Writer:
    """The writer of `format`, or else of the path's suffix. Without either, JSON Lines."""
    target = Path(path or "-")
    suffix, packed = format_suffix(target.name), target.suffix.lower() == ".gz"
    chosen = format_named(format) if format else BY_SUFFIX.get(suffix or ".jsonl")
    if chosen is None or chosen.output is None or (suffix == ".xlsm" and not format):
        names = [name for name, known in FORMATS.items() if known.output]
        raise WslabelError(
            f"Cannot write {f'the format {format!r}' if format else f'a {suffix} file'}. End the "
            "output's name in .jsonl, .csv, .xlsx or .conll, or choose with --to: "
            f"{', '.join(names)}."
        )
    if chosen.output.is_folder and (path in (None, "", "-") or suffix == ".ann"):
        raise WslabelError(
            f"{chosen.name} is a folder of files. Give -o FOLDER --to {chosen.name}."
        )
    if packed and not chosen.output.is_text:
        raise WslabelError(f"{chosen.name} cannot be gzipped. Leave .gz out of the output's name.")
    if chosen.output.extra:
        import_extra(*chosen.output.extra)  # before the work, not after it
    return Writer(path, chosen.name, packed)


def write_documents(
    documents: Iterable[Document], path: PathLike | None, format: str | None = None
) -> None:
    """Write a file or a folder whole or not at all. None or "-" is stdout."""
    writer = writer_for(path, format)
    with writer.open() as add:
        for batch in writer.batches(documents):
            add(batch)
