"""Open an input file: the one place where bytes are unpacked and decoded."""

import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.formats.names import format_suffix
from wslabel.output import PathLike

Placed = tuple[str, Document]  # where a document stands, for messages, and the document

# Among single-byte encodings a guess from a few accents is often wrong, so there is only one.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
_NOT_TEXT = re.compile(r"\A%PDF-|\x00")
_HEAD, _BLOCK = 4096, 65_536  # characters
LONGEST_READ = 500_000_000  # characters of a line, or of a file that is read whole
_LARGEST_UNPACKED = 2**30  # bytes, of a .docx or .xlsx file


class UnreadableFile(WslabelError):
    """Nothing can be had from this file: it is damaged, locked or a scan."""


@dataclass
class InputFile:
    """A file to read. Line ends arrive as `\\n` unless kept, and a byte-order mark is dropped."""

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
        return format_suffix(self.path.name)

    def at(self, line: int) -> str:
        return f"{self.path}, line {line}"

    def default_id(self, position: int) -> str:
        if self.name_in_folder:
            return f"{self.name_in_folder}#{position}"
        return str(self.first_position + position)

    def head(self) -> str:
        """Enough of the beginning to tell the format."""
        with self._text(errors="replace") as stream:
            return stream.read(_HEAD)

    def read(self, keep_line_ends: bool = False) -> str:
        blocks, size = [], 0
        for block in self.blocks(keep_line_ends):
            if (size := size + len(block)) > LONGEST_READ:
                raise self._too_long("it is read whole, and has")
            blocks.append(block)
        return "".join(blocks)

    def lines(self, keep_line_ends: bool = False) -> Iterator[str]:
        blocks = self.blocks(keep_line_ends)
        if keep_line_ends:
            return chain.from_iterable(io.StringIO(block, newline="") for block in blocks)
        return chain.from_iterable(map(split_lines, blocks))

    def blocks(self, keep_line_ends: bool = False) -> Iterator[str]:
        """The text, many whole lines at a time."""
        try:
            with self._text("strict", "" if keep_line_ends else None) as stream:
                block = stream.read(_BLOCK)
                if _NOT_TEXT.search(block, 0, _HEAD):
                    raise WslabelError(
                        f"{self.path} is not text: it is a PDF, or holds NUL characters, as binary "
                        "files and UTF-16 without a byte-order mark do. Save it as text in UTF-8."
                    )
                while block:
                    if len(rest := stream.readline(LONGEST_READ)) == LONGEST_READ:
                        raise self._too_long("a line has")
                    yield block + rest
                    block = stream.read(_BLOCK)
        except UnicodeDecodeError:
            with self._text(errors="replace") as stream:
                line = next((n for n, text in enumerate(stream, 1) if "\ufffd" in text), 1)
            raise WslabelError(
                f"{self.at(line)}: these bytes are not {self._encoding.removesuffix('-sig')}. "
                "The file is damaged, has another encoding or mixes encodings; save it as UTF-8."
            ) from None

    @contextmanager
    def opened_as(self, kind: str, zipped: bool = False) -> Iterator[BinaryIO]:
        """The bytes, for a library to parse. Its errors may quote them."""
        with self._bytes() as stream:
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

    def _too_long(self, what: str) -> WslabelError:
        return self.unreadable(f"{what} over {LONGEST_READ:,} characters. Split it")

    def _check_unpacked_size(self, stream: BinaryIO) -> None:
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
                raise self.unreadable("it unpacks to more than 1 GB. Split it, or save it as text")

    @cached_property
    def _encoding(self) -> str:
        import chardet  # slow to import, and binary formats do without it

        with self._bytes() as stream:
            found = chardet.detect(
                _sample(stream), include_encodings=_ENCODINGS, compat_names=False
            )
        if found["encoding"] == "cp1252":
            logger.warning(
                f"{self.path} is not UTF-8, and is read as Windows-1252. If it is not, save it as "
                "UTF-8."
            )
        return found["encoding"] or "utf-8"

    @contextmanager
    def _text(self, errors: str, newline: str | None = None) -> Iterator[TextIO]:
        with self._bytes() as raw, io.TextIOWrapper(raw, self._encoding, errors, newline) as text:
            yield text

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        try:
            if not self.path.is_file() and self.path.exists():
                raise WslabelError(f"{self.path} is a folder or a pipe. Give the path of a file.")
            with self.path.open("rb") as stream:
                packed = stream.peek(2).startswith(b"\x1f\x8b")
                yield gzip.GzipFile(fileobj=stream) if packed else stream
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise WslabelError(
                f"{self.path} is a damaged or incomplete gzip file. Copy or pack it again."
            ) from None
        except OSError as error:
            raise cannot_open(error, self.path) from None


def read_text(path: PathLike) -> str:
    """The whole of a text file, whichever way it was saved."""
    return InputFile(Path(path)).read()


def split_lines(block: str) -> list[str]:
    """Unlike `str.splitlines`, only at `\\n`: a text may hold other separators."""
    return block.removesuffix("\n").split("\n")


def cannot_open(error: OSError, path: PathLike) -> WslabelError:
    return WslabelError(
        f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
    )


def _sample(stream: BinaryIO) -> bytes:
    """The first line that is not ASCII, to the end of its last character."""
    blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
    lines = io.BytesIO(next(filterfalse(bytes.isascii, blocks), b"") + stream.read(4))
    line = next(filterfalse(bytes.isascii, lines), b"")
    return line + lines.read(-len(line) % 4)
