"""A saved corpus: a manifest, and one memory-mapped Arrow file per shard."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wslabel.corpus.arrays import Strings
from wslabel.corpus.columns import Columns
from wslabel.corpus.graph import Graph
from wslabel.corpus.shard import Shard
from wslabel.errors import WslabelError
from wslabel.output import replace_file

MANIFEST = "wslabel-corpus.json"
# A shard's file names its arrays after the fields of these classes: renaming one of the
# fields changes the format.
FORMAT_VERSION = 1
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


def is_saved_corpus(source: object) -> bool:
    return isinstance(source, str | Path) and (Path(source) / MANIFEST).is_file()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replace_file(folder / MANIFEST) as file:
        file.write(json.dumps({"format": FORMAT_VERSION, **asdict(manifest)}, indent=1).encode())


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] != FORMAT_VERSION:
            raise WslabelError(
                f"{folder}: the corpus has format {stored['format']}, and this wslabel reads "
                f"format {FORMAT_VERSION}. Upgrade wslabel."
            )
        shards = [ShardFile(**shard) for shard in stored["shards"]]
        return Manifest(stored["pipeline"], stored["layers"], shards)
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder / MANIFEST) from None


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
    name = f"{hashlib.sha256(content).hexdigest()[:32]}.arrow"
    return ShardFile(name, len(content), len(shard), shard.token_count), content


def read_shard(folder: Path, file: ShardFile, pipeline: str) -> Shard:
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
            if source.size() != file.bytes:
                raise _damaged(path)
            batch = pa.ipc.open_file(source).get_batch(0)
        shard: Shard = json.loads(batch.schema.metadata[b"layout"], object_hook=restore)
    except (OSError, ValueError, KeyError, TypeError):
        raise _damaged(path) from None
    shard.pipeline = pipeline
    shard.voters = [(source, label, veto) for source, label, veto in shard.voters]
    return shard


def _damaged(path: Path) -> WslabelError:
    return WslabelError(f"{path}: this part of the corpus is missing or damaged. Index it again.")
