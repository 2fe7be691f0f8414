"""A document's tokens, from JSON data and back."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from wslabel.document import Edge, Tokens
from wslabel.errors import WslabelError
from wslabel.formats.checks import check_stored_text, check_tokens
from wslabel.formats.items import Record, parse_items, parse_name, parse_offsets, parse_whole
from wslabel.formats.tokenized import find_words, without_blanks

_TOKEN_KEYS = {"start", "end", "text", "edges"}


def parse_tokens(items: Any, text: str, where: str) -> Tokens:
    items = parse_items(items, "tokens", lambda item: item, where)
    if items and all(isinstance(item, str) for item in items):
        words = [word for item in items if (word := item.strip())]
        if (found := find_words(text, words)) is None:
            raise WslabelError(
                f'{where}: the "tokens" do not spell the text. Give each its "start" and "end".'
            )
        return Tokens(text, found, [start + len(word) for start, word in zip(found, words)])

    objects: list[Any] = [item if isinstance(item, dict) else {} for item in items]
    starts, ends = ([item.get(key) for item in objects] for key in ("start", "end"))
    if {*map(type, starts), *map(type, ends)} != {int}:  # tokens are many, so look before parsing
        offsets = parse_items(items, "tokens", parse_offsets, where)
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    keys = dict.fromkeys(chain.from_iterable(objects))
    layers = {key: [item.get(key) for item in objects] for key in keys if key not in _TOKEN_KEYS}
    edges: list[Edge] | None = None
    if "edges" in keys:
        incoming = parse_items(objects, "tokens", _incoming_edges, where)
        edges = [(head, i, label) for i, pairs in enumerate(incoming) for head, label in pairs]
    tokens = Tokens(text, starts, ends, layers, edges)
    check_tokens(tokens, where)
    if "text" in keys:
        for number, (item, start, end) in enumerate(zip(objects, starts, ends), 1):
            check_stored_text(item.get("text"), text[start:end], f"{where}: token {number}")
    return without_blanks(tokens)


def _incoming_edges(token: Mapping[str, Any]) -> list[tuple[int, str]]:
    pairs = (
        edge if isinstance(edge, list | tuple) else (edge["head"], edge["label"])
        for edge in token.get("edges") or ()
    )
    return [(parse_whole(head), parse_name(label)) for head, label in pairs]


def token_records(tokens: Tokens) -> list[Record]:
    records: list[Record] = [
        {"start": int(start), "end": int(end)} for start, end in zip(tokens.starts, tokens.ends)
    ]
    for name, values in tokens.layers.items():
        for record, value in zip(records, values):
            if value is not None:
                record[name] = value
    if tokens.edges is not None:
        for record in records:
            record["edges"] = []
        for head, dependent, label in tokens.edges:
            records[dependent]["edges"].append({"head": int(head), "label": label})
    return records
