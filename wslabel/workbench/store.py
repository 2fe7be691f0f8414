"""Files that are read afresh for each request, so that no tab or editor can be overwritten."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import jsonl, read_documents
from wslabel.output import replace_file

Json = dict[str, Any]
Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    """Differs once a file has changed. None if it is not there."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def rewriting(path: Path) -> Iterator[Callable[[bytes], None]]:
    """Read the file in the block, and give its new content to the function that is yielded.

    Other servers wait for the block. An editor does not, so what it saves meanwhile wins.
    """

    def write(content: bytes) -> None:
        with replace_file(path) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # the slow part comes before the last look
            if stamp(path) != before:
                raise WslabelError(f"{path} was saved elsewhere at the same moment. Try again.")

    with FileLock(path.resolve().with_name(".wslabel.lock")):
        before = stamp(path)
        yield write


class DocumentFile:
    """Ordinary JSON Lines. A file that is not there holds no documents."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._remembered: tuple[Stamp, list[Document]] = None, []

    def read(self) -> list[Document]:
        if (now := stamp(self.path)) != self._remembered[0]:
            self._remembered = now, [*read_documents(self.path)] if now and now[0] else []
        return list(self._remembered[1])

    def get(self, id_: str) -> Document | None:
        return next((document for document in self.read() if document.id == id_), None)

    def put(self, *documents: Document) -> None:
        """Each takes the place of the one with its id, or else goes last."""
        with rewriting(self.path) as write:
            by_id = {document.id: document for document in [*self.read(), *documents]}
            write(jsonl.encode(by_id.values(), Counter()))

    def drop(self, ids: Iterable[str]) -> None:
        unwanted = set(ids)
        with rewriting(self.path) as write:
            documents = self.read()
            if any(document.id in unwanted for document in documents):
                write(jsonl.encode((d for d in documents if d.id not in unwanted), Counter()))


class JsonFile:
    """One JSON object. A file that is not there holds an empty one."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Json:
        try:
            stored = orjson.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except orjson.JSONDecodeError:
            stored = None
        if not isinstance(stored, dict):
            raise WslabelError(f"{self.path} is not a JSON object. Mend or remove the file.")
        return stored

    def write(self, value: Json) -> None:
        with replace_file(self.path) as file:
            file.write(orjson.dumps(value, option=orjson.OPT_INDENT_2))
