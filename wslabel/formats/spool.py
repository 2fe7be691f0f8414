"""Hold records on disk until all are seen, since a table names its columns before its rows."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import BinaryIO

import orjson

from wslabel.formats.items import Record
from wslabel.formats.records import with_span_texts

Columns = dict[str, set[type]]  # each key in order of appearance, and the types of its values
WriteTable = Callable[[Iterator[Record], Columns, BinaryIO], None]


def spooled(write: WriteTable) -> Callable[[BinaryIO], AbstractContextManager[Callable[..., None]]]:
    """An assembler that takes batches of JSON Lines, and calls `write` with all their records."""

    @contextmanager
    def assemble(stream: BinaryIO) -> Iterator[Callable[[bytes], None]]:
        columns: Columns = {"id": {str}, "text": {str}}

        def add(lines: bytes) -> None:
            spool.write(lines)
            for record in map(orjson.loads, lines.splitlines()):
                for key, value in record.items():
                    if value is not None:
                        columns.setdefault(key, set()).add(type(value))

        with tempfile.TemporaryFile() as spool:
            yield add
            spool.seek(0)
            write(map(with_span_texts, map(orjson.loads, spool)), columns, stream)

    return assemble
