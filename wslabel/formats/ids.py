"""Refuse a repeated id, in flat memory however many documents there are."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.files import Placed

_IN_MEMORY = 20_000  # ids


def with_distinct_ids(placed: Iterable[Placed]) -> Iterator[Document]:
    remaining = iter(placed)
    places: dict[str, str] = {}
    for where, document in islice(remaining, _IN_MEMORY):
        if document.id in places:
            raise _repeated(document.id, where, places[document.id])
        places[document.id] = where
        yield document
    if len(places) == _IN_MEMORY:
        yield from _on_disk(remaining, places)


def _on_disk(placed: Iterator[Placed], places: dict[str, str]) -> Iterator[Document]:
    # A nameless database lives in a small cache, and spills to a temporary file.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE places (id BLOB PRIMARY KEY, place BLOB) WITHOUT ROWID")
        execute = seen.cursor().execute
        for where, document in placed:
            if document.id in places:
                raise _repeated(document.id, where, places[document.id])
            id = document.id.encode(errors="backslashreplace")
            try:
                execute("INSERT INTO places VALUES (?, ?)", (id, os.fsencode(where)))
            except sqlite3.IntegrityError:
                [first] = execute("SELECT place FROM places WHERE id = ?", (id,)).fetchone()
                raise _repeated(document.id, where, os.fsdecode(first)) from None
            except sqlite3.OperationalError as error:
                raise WslabelError(
                    f"Cannot write a temporary file: {error}. Free some space, or set TMPDIR."
                ) from None
            yield document


def _repeated(id: str, where: str, first: str) -> WslabelError:
    return WslabelError(
        f"{where}: the id {id!r} is already used ({first}). "
        "Give each document its own id, or leave all ids out."
    )
