"""Plain text: the file is one document, and its name is the id."""

from collections.abc import Iterator

from wslabel.document import Document
from wslabel.formats.files import InputFile, Placed


def read(file: InputFile) -> Iterator[Placed]:
    yield str(file.path), Document(file.name, file.read())
