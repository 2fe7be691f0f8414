"""Stream documents from a file, a folder or Python objects."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.formats.checks import check_document
from wslabel.formats.files import InputFile, Placed, UnreadableFile
from wslabel.formats.folder import choose_files
from wslabel.formats.frames import is_frame, read_frame
from wslabel.formats.ids import with_distinct_ids
from wslabel.formats.records import document_id, from_record
from wslabel.formats.registry import format_named, format_of
from wslabel.output import PathLike

Source = PathLike | Iterable[str | Mapping[str, Any] | Document]


def read_documents(
    source: Source,
    *,
    format: str | None = None,
    text_column: str | None = None,
    first_position: int = 0,
) -> Iterator[Document]:
    """Yield the documents of a path, or of strings, records and documents, checked and in order.

    A document without an id gets its position, or its file's name within the folder.

    >>> [(document.id, document.text) for document in read_documents(["an oak", "an ash"])]
    [('0', 'an oak'), ('1', 'an ash')]
    """
    if isinstance(source, str | os.PathLike):
        return with_distinct_ids(_from_path(_existing(source), format, text_column, first_position))
    if is_frame(source):
        return with_distinct_ids(read_frame(source, text_column, first_position))
    if isinstance(source, Mapping | Document):
        source = [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise WslabelError(
            f"Cannot read documents from a {type(source).__name__}. Give a path, a data frame, "
            "or a list of strings, records or documents."
        )
    return with_distinct_ids(_from_objects(source, text_column, first_position))


def _existing(source: PathLike) -> Path:
    name = os.fspath(source)
    if name and os.path.exists(name):  # noqa: PTH110, as Path.exists raises on a long text
        return Path(name)
    # A text passed in place of a path must not end up in a log.
    is_prose = len(name.split()) > 3 and not os.path.splitext(name)[1][1:].isalnum()  # noqa: PTH122
    raise WslabelError(
        f"{'The given string' if is_prose else name or 'An empty name'} is not a file or a folder. "
        "Check the path. In Python, pass texts as a list."
    )


def _from_path(
    path: Path, format_name: str | None, text_column: str | None, first_position: int
) -> Iterator[Placed]:
    format = format_named(format_name) if format_name else None
    if path.is_dir():
        files = choose_files(path, format, text_column)
    else:
        file = InputFile(path, text_column=text_column, first_position=first_position)
        files = [(file, format or format_of(file))]
    notes: Counter[str] = Counter()
    unread = 0
    for file, its_format in files:
        placed = None
        try:
            for placed in its_format.read(file):
                yield placed
        except UnreadableFile as error:
            # One scan among a thousand letters should not stop the others.
            unread += 1
            if unread == len(files) or not its_format.is_one_text:
                raise
            logger.warning("%s It is skipped.", error)
            continue
        if placed is None:
            logger.warning("%s holds no documents.", file.path)
        notes.update(file.notes)
    for note, count in notes.items():
        logger.warning(f"Reading {path}, {note}: {count:,}.")


def _from_objects(
    items: Iterable[Any], text_column: str | None, first_position: int
) -> Iterator[Placed]:
    for position, item in enumerate(items):
        where, default_id = f"Item {position}", str(first_position + position)
        if isinstance(item, Document):
            check_document(item, where)
            id = document_id(item.id, where) or default_id
            yield where, item if id == item.id else replace(item, id=id)
        else:
            yield where, from_record(item, where, default_id, text_column)
