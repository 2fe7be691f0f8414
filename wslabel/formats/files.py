"""Open an input file as text: the one place where bytes are unpacked and decoded."""

import gzip
import io
import math
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.output import PathLike

Placed = tuple[str, Document]  # where a document stands, for messages, and the document

# In order of trust. Among single-byte encodings a guess from a few accents is often wrong.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_HEAD_CHARS = 4096
_LARGEST_UNPACKED = 2**30  # bytes, of a .docx or .xlsx file

# Left by systems and editors, and skipped without a word.
LITTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|__pycache__|thumbs\.db|desktop\.ini", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e)(\.(txt|md))?", re.IGNORECASE)


class UnreadableFile(WslabelError):
    """Nothing can be had from this file: it is damaged, locked or a scan."""


@dataclass
class InputFile:
    """A file to read. Line ends arrive as `\\n`, and a byte-order mark is dropped."""

    path: Path
    name_in_folder: str | None = None
    text_column: str | None = None
    first_position: int = 0
    notes: Counter[str] = field(default_factory=Counter)  # what reading changed or left out
    span_keys: dict[str, bool] = field(default_factory=dict)  # whether a JSON key holds spans

    @property
    def name(self) -> str:
        """The id of a document that is the whole file."""
        return self.name_in_folder or self.path.name

    @property
    def suffix(self) -> str:
        """In lower case, and without a closing `.gz`."""
        return format_suffix(self.path)

    def at(self, line: int) -> str:
        return f"{self.path}, line {line}"

    def default_id(self, position: int) -> str:
        if self.name_in_folder:
            return f"{self.name_in_folder}#{position}"
        return str(self.first_position + position)

    def head(self) -> str:
        """Enough of the beginning to tell the format."""
        with self._decoded(errors="replace") as stream:
            return stream.read(_HEAD_CHARS)

    def read(self) -> str:
        with self.open() as stream:
            return stream.read()

    @contextmanager
    def open(self, keep_line_ends: bool = False) -> Iterator[TextIO]:
        head = self.head()
        if head.startswith("%PDF-"):
            raise self._not_text("it is a PDF")
        if "\0" in head:
            raise self._not_text(
                "it holds NUL characters, as binary files and UTF-16 without a byte-order mark do"
            )
        try:
            with self._decoded("strict", "" if keep_line_ends else None) as stream:
                yield stream
        except UnicodeDecodeError:
            with self._decoded(errors="replace") as stream:
                line = next((n for n, text in enumerate(stream, 1) if "\ufffd" in text), 1)
            raise WslabelError(
                f"{self.at(line)}: these bytes are not {self._encoding.removesuffix('-sig')}, "
                "as the earlier ones are. The file is damaged or mixes encodings; save it as UTF-8."
            ) from None

    @contextmanager
    def opened_as(self, kind: str, zipped: bool = False) -> Iterator[BinaryIO]:
        """The bytes, for a library to parse. Its errors may quote them."""
        with self._binary() as stream:
            try:
                if zipped:
                    self._check_unpacked_size(stream)
                yield stream
            except (WslabelError, MemoryError):
                raise
            except Exception as error:
                raise self.unreadable(
                    f"it is damaged, has a password or is no {kind} file "
                    f"({type(error).__name__}). Save it again"
                ) from None

    def unreadable(self, cause: str) -> UnreadableFile:
        return UnreadableFile(f"Cannot read {self.path}: {cause}.")

    def _check_unpacked_size(self, stream: BinaryIO) -> None:
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
                raise self.unreadable("it unpacks to more than 1 GB. Split it, or save it as text")

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes  # slow to import, and `--help` reads nothing

        with self._binary() as stream:
            # ASCII lines tell nothing, and a whole line never ends inside a UTF-8 character.
            sample = next((line for line in stream if not line.isascii()), b"")
        sample += b"\0" * (-len(sample) % 4)  # completes the line end of UTF-16 and UTF-32
        matches = from_bytes(
            sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)
        if encoding is None:
            raise self._not_text("its bytes are not UTF-8, UTF-16 or Windows-1252")
        if encoding == "cp1252":
            logger.warning(
                "%s is not UTF-8, and is read as Windows-1252. If it is not, save it as UTF-8.",
                self.path,
            )
        return "utf-8-sig" if encoding == "utf_8" else encoding

    @contextmanager
    def _decoded(self, errors: str, newline: str | None = None) -> Iterator[TextIO]:
        with self._binary() as raw, io.TextIOWrapper(raw, self._encoding, errors, newline) as text:
            yield text

    @contextmanager
    def _binary(self) -> Iterator[Any]:
        try:
            if self.path.exists() and not self.path.is_file():
                raise WslabelError(f"{self.path} is a folder or a pipe. Give the path of a file.")
            with self.path.open("rb") as stream:
                packed = stream.peek(2).startswith(b"\x1f\x8b")
                yield gzip.GzipFile(fileobj=stream) if packed else stream
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise WslabelError(
                f"{self.path} is a damaged or incomplete gzip file. Copy or pack it again."
            ) from None
        except OSError as error:
            raise unreadable(error, self.path) from None

    def _not_text(self, cause: str) -> WslabelError:
        return WslabelError(
            f"{self.path} is not text: {cause}. Save it as text, CSV or JSON Lines in UTF-8."
        )


def read_text(path: PathLike) -> str:
    """The whole of a text file, whichever way it was saved."""
    return InputFile(Path(path)).read()


def is_document_name(name: str) -> bool:
    return not (LITTER.fullmatch(name) or _ABOUT_THE_FOLDER.fullmatch(name))


def format_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def unreadable(error: OSError, path: PathLike) -> WslabelError:
    return WslabelError(
        f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
    )
