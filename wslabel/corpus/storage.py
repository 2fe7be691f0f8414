"""A saved corpus: a manifest, and one memory-mapped Arrow file per shard."""

import hashlib
import io
import json
import math
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard, get_origin, get_type_hints

import numpy as np

from wslabel.corpus.arrays import Strings
from wslabel.corpus.columns import Columns
from wslabel.corpus.graph import Graph
from wslabel.corpus.shard import Shard
from wslabel.errors import WslabelError
from wslabel.output import PathLike, replace_file

MANIFEST = "wslabel-corpus.json"
SHARD_FILES = "[0-9a-f]" * 32 + ".arrow"
# A shard's file names its arrays after the fields of these classes: renaming one of the
# fields changes the format.
FORMAT_VERSION = 1
_ALWAYS_CHECKED = 200_000_000  # bytes of a corpus; a digest costs about a second a gigabyte
_PARTS = {part.__name__: part for part in (Shard, Columns, Graph, Strings)}


@dataclass(frozen=True)
class ShardFile:
    name: str
    bytes: int
    documents: int
    tokens: int


@dataclass
class Manifest:
    pipeline: str
    layers: list[str]  # computed when indexing, and so for documents that are added
    shards: list[ShardFile] = field(default_factory=list)
    named_by_digest: bool = True  # the first corpora of format 1 have random names


def is_saved_corpus(source: object) -> TypeGuard[PathLike]:
    return _is_folder(source) and Path(source, MANIFEST).is_file()


def refuse_bare_shards(source: object) -> None:
    """A corpus that has lost its manifest would pass for a folder of unknown files."""
    if _is_folder(source) and any(Path(source).glob(SHARD_FILES)):
        raise _damaged(Path(source, MANIFEST))


def _is_folder(source: object) -> TypeGuard[PathLike]:
    # Path.is_dir would raise, and quote it, if a long text were passed in place of a path.
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replace_file(folder / MANIFEST) as file:
        file.write(json.dumps({"format": FORMAT_VERSION, **asdict(manifest)}, indent=1).encode())


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise WslabelError(
                f"{folder}: the corpus has format {stored['format']}, and this wslabel reads "
                f"format {FORMAT_VERSION}. Upgrade wslabel."
            )
        shards = [_checked(ShardFile(**shard)) for shard in stored["shards"]]
        named_by_digest = stored.get("named_by_digest", False)
        return _checked(Manifest(stored["pipeline"], stored["layers"], shards, named_by_digest))
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder / MANIFEST) from None


def _checked(record: Any) -> Any:
    for name, kind in get_type_hints(type(record)).items():
        if not isinstance(getattr(record, name), get_origin(kind) or kind):
            raise TypeError(name)
    return record


def encode_shard(shard: Shard) -> tuple[ShardFile, bytes]:
    """The file is named after its content, so the same texts always give the same corpus."""
    import pyarrow as pa

    arrays: list[Any] = []

    def describe(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            buffers = [None, pa.py_buffer(np.array([0, value.nbytes])), pa.py_buffer(value.ravel())]
            arrays.append(pa.Array.from_buffers(pa.large_binary(), 1, buffers))
            return {"column": len(arrays) - 1, "dtype": value.dtype.str, "shape": value.shape}
        if is_dataclass(value):
            parts = {f.name: describe(getattr(value, f.name)) for f in fields(value) if f.init}
            return {"part": type(value).__name__, **parts}
        return value

    layout = json.dumps(describe(shard))
    batch = pa.record_batch(arrays, [*map(str, range(len(arrays)))], metadata={"layout": layout})
    with pa.ipc.new_file(file := io.BytesIO(), batch.schema) as writer:
        writer.write_batch(batch)
    content = file.getvalue()
    return ShardFile(_name_of(content), len(content), len(shard), shard.token_count), content


def shard_openers(folder: Path, pipeline: str | None) -> list[Callable[[], Shard]]:
    """A damaged shard could crash a kernel, so each is checked against its name's digest.

    A large corpus must open at once: there, only a shard that is younger than the manifest is.
    """
    manifest = read_manifest(folder)
    is_large = sum(file.bytes for file in manifest.shards) > _ALWAYS_CHECKED
    trusted_until = (folder / MANIFEST).stat().st_mtime if is_large else -math.inf
    if not manifest.named_by_digest:
        trusted_until = math.inf
    read = partial(_read_shard, folder, pipeline or manifest.pipeline, trusted_until)
    return [partial(read, file) for file in manifest.shards]


def _read_shard(folder: Path, pipeline: str, trusted_until: float, file: ShardFile) -> Shard:
    import pyarrow as pa

    def restore(stored: dict[str, Any]) -> Any:
        if "column" in stored:
            buffer = batch.column(stored["column"]).buffers()[2]
            count = int(np.prod(stored["shape"]))
            array = np.frombuffer(buffer, stored["dtype"], count).reshape(stored["shape"])
            array.flags.writeable = False
            return array
        return _PARTS[stored.pop("part")](**stored)

    path = folder / Path(file.name).name
    try:
        # The mapping outlives the file handle, so a corpus of any size holds no file open.
        with pa.memory_map(str(path)) as source:
            content = source.read_buffer()
        is_trusted = path.stat().st_mtime <= trusted_until
        if len(content) != file.bytes or not (is_trusted or _name_of(content) == path.name):
            raise _damaged(path)
        batch = pa.ipc.open_file(content).get_batch(0)
        shard: Shard = json.loads(batch.schema.metadata[b"layout"], object_hook=restore)
    except (OSError, ValueError, KeyError, TypeError):
        raise _damaged(path) from None
    shard.pipeline = pipeline
    shard.voters = [(source, label, veto) for source, label, veto in shard.voters]
    return shard


def _name_of(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:32]}.arrow"


def _damaged(path: Path) -> WslabelError:
    return WslabelError(f"{path}: this part of the corpus is missing or damaged. Index it again.")
