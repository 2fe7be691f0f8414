"""Files that are read afresh for each request, so that no tab or editor can be overwritten."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import read_documents, write_documents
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
        by_id = {document.id: document for document in [*self.read(), *documents]}
        write_documents(by_id.values(), self.path)

    def drop(self, ids: Iterable[str]) -> None:
        unwanted, documents = set(ids), self.read()
        if any(document.id in unwanted for document in documents):
            write_documents((d for d in documents if d.id not in unwanted), self.path)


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
