"""Notice a broken copy of an extractor, which could otherwise load and be wrong."""

import zlib
from collections.abc import Mapping
from pathlib import Path

_CHUNK_BYTES = 2**20


def checksums(folder: Path) -> dict[str, int]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): _checksum(path) for path in files}


def changed_file(folder: Path, expected: Mapping[str, int]) -> Path | None:
    """A missing file is left to whatever needs it."""
    files = ((folder / name, checksum) for name, checksum in expected.items())
    return next((path for path, own in files if path.is_file() and _checksum(path) != own), None)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
