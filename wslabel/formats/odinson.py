"""Odinson's JSON documents: sentences of token fields and a dependency graph."""

from typing import Any

from wslabel.document import Document, Edge
from wslabel.errors import WslabelError
from wslabel.formats.records import document_id
from wslabel.formats.tokenized import tokenized_document


def is_document(record: Any) -> bool:
    if not isinstance(record, dict) or "text" in record:
        return False
    sentences = record.get("sentences")
    if sentences == []:
        return "metadata" in record
    return (
        isinstance(sentences, list) and isinstance(sentences[0], dict) and "fields" in sentences[0]
    )


def from_record(record: dict[str, Any], where: str, default_id: str) -> Document:
    """The text is the `raw` tokens joined by spaces. Metadata passes through."""
    sentences: list[list[str]] = []
    layers: dict[str, list[str | None]] = {}
    edges: list[Edge] | None = None
    count = 0
    for number, sentence in enumerate(record["sentences"], 1):
        columns, graph = _fields(sentence, f"{where}, sentence {number}")
        raw = columns.pop("raw")
        for name in columns:
            if name not in layers:
                layers[name] = [None] * count
        for name, values in layers.items():
            values += columns.get(name) or [None] * len(raw)
        if graph is not None:
            edges = edges or []
            edges += [(count + head, count + dependent, label) for head, dependent, label in graph]
        sentences.append(raw)
        count += len(raw)
    if layers.get("word") == [word for sentence in sentences for word in sentence]:
        del layers["word"]
    id = document_id(record.get("id"), where) or default_id
    document = tokenized_document(id, sentences, layers=layers, edges=edges)
    document.extra = {k: v for k, v in record.items() if k not in ("id", "sentences") and v != []}
    return document


def _fields(sentence: Any, where: str) -> tuple[dict[str, list[str]], list[Edge] | None]:
    """A sentence's token fields by name, `raw` and `word` among them, and its dependencies."""
    columns: dict[str, list[str]] = {}
    graph = None
    try:
        for field in sentence["fields"]:
            if "tokens" in field:
                values = field["tokens"]
                if not isinstance(values, list) or not all(isinstance(v, str) for v in values):
                    raise TypeError
                columns[field["name"]] = values
            elif "edges" in field and field["name"] == "dependencies":
                graph = [(int(head), int(to), str(label)) for head, to, label in field["edges"]]
    except (KeyError, TypeError, ValueError):
        raise WslabelError(
            f'{where}: not an Odinson sentence. Each of its "fields" needs a "name", and "tokens" '
            'as strings or "edges" as [head, dependent, label].'
        ) from None
    raw = columns.get("raw", columns.get("word"))
    if raw is None:
        raise WslabelError(f'{where}: no tokens. Add a TokensField named "raw" or "word".')
    columns = {"raw": raw, "word": raw, **columns}
    count = len(raw)
    for name, values in columns.items():
        if len(values) != count:
            raise WslabelError(
                f"{where}: field {name!r} has {len(values)} values for {count} tokens. "
                "Give one a token."
            )
    if graph is not None:
        if not all(0 <= head < count and 0 <= to < count for head, to, _ in graph):
            raise WslabelError(
                f"{where}: an edge points outside the {count} tokens. Count them from 0."
            )
        graph.sort(key=lambda edge: edge[1])
    return columns, graph
