"""Documents as JSON records and back, without loss."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any, TypeVar

import orjson

from wslabel.document import Argument, Document, Edge, Offsets, Relation, Span, Tokens, Vote
from wslabel.errors import WslabelError
from wslabel.formats.checks import check_document, check_stored_text, check_tokens
from wslabel.formats.tokenized import find_words, without_blanks

T = TypeVar("T")
Record = dict[str, Any]

# The keys that hold lists, each with an item to show in messages.
LIST_KEYS = {
    "spans": '{"start": 0, "end": 3, "label": "CITY"}',
    "tokens": '{"start": 0, "end": 3, "tag": "DT", "edges": [{"head": 1, "label": "det"}]}',
    "sentences": '{"start": 0, "end": 19}',
    "votes": '{"start": 0, "end": 3, "label": "CITY", "source": "mayors"}',
    "relations": '{"label": "Cause", "arguments": [{"name": "effect", "start": 0, "end": 3}]}',
    "context": '{"start": 0, "end": 3}',
}
KEYS = {"id", "text", *LIST_KEYS}
SPAN_KEYS = {"start", "end", "label", "sources", "confidence"}
_TOKEN_KEYS = {"start", "end", "text", "edges"}
_JSON_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def to_record(document: Document) -> dict[str, Any]:
    """A document as JSON data. Empty parts are left out, except for an empty `spans`."""
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.spans is not None:
        record["spans"] = [*map(span_record, document.spans)]
    if document.relations:
        record["relations"] = [*map(_relation_record, document.relations)]
    if document.votes:
        record["votes"] = [*map(_vote_record, document.votes)]
    if document.context:
        record["context"] = [{"start": start, "end": end} for start, end in document.context]
    if document.sentences is not None:
        record["sentences"] = [{"start": start, "end": end} for start, end in document.sentences]
    if document.tokens is not None:
        record["tokens"] = _token_records(document.tokens)
    for key, value in document.extra.items():
        record.setdefault(key, value)
    return record


def from_record(record: Any, where: str, default_id: str, text_key: str | None = None) -> Document:
    """Check JSON data and make a document of it. `where` is its place, for messages."""
    if isinstance(record, str):
        record, text_key = {"text": record}, None
    if not isinstance(record, Mapping):
        raise WslabelError(
            f'{where}: a document is an object like {{"text": "..."}}, '
            f"but this is a {type(record).__name__}."
        )
    extra = with_text(record, text_key, where)
    text = extra.pop("text")
    id = document_id(extra.pop("id", None), where) or default_id

    def take(key: str, parse: Callable[[Any], T]) -> list[T] | None:
        items = extra.get(key)
        # Tables often have a column of their own by such a name: a number of "votes", say.
        if key != "spans" and isinstance(items, str | int | float):
            return None
        extra.pop(key, None)
        return None if items is None else _parse_all(items, key, parse, where)

    document = Document(id, text, extra=extra)
    token_items = None
    if not extra.keys().isdisjoint(LIST_KEYS):
        document.spans = take("spans", _span)
        document.sentences = take("sentences", _offsets)
        document.votes = take("votes", lambda item: _vote(item, id)) or []
        document.relations = take("relations", _relation) or []
        document.context = take("context", _offsets) or []
        token_items = take("tokens", lambda item: item)
    check_document(document, where)
    if token_items is not None:
        document.tokens = _tokens(token_items, text, where)  # checks them as they were given
    return document


def with_text(record: Mapping[Any, Any], text_key: str | None, where: str) -> Record:
    """A copy of the record that has a string under "text"."""
    copy = dict(record) if "text" in record and not text_key else _renamed(record, text_key, where)
    if not isinstance(text := copy["text"], str):
        kind = "null" if text is None else f"a {type(text).__name__}"
        raise WslabelError(f'{where}: "text" is {kind}. Make it a string, or drop the record.')
    return copy


def json_line(record: Record, document: Document) -> bytes:
    try:
        # The default is for dates of other libraries, such as a data frame's timestamps.
        return orjson.dumps(record, lambda value: value.isoformat(), _JSON_OPTIONS)
    except orjson.JSONEncodeError as error:
        raise WslabelError(
            f"Document {document.id!r} holds a value that JSON cannot ({error}). "
            "Convert it to a string or remove it."
        ) from None


def binary_relation(label: str, head: Record, child: Record) -> Record:
    """The arrow that annotation tools draw from one span to another."""
    return {"label": label, "arguments": [{**head, "name": "head"}, {**child, "name": "child"}]}


def without_span_texts(document: Document) -> Document:
    """A table's copies of its spans' texts have been checked, and are of no further use."""
    if document.spans:
        document.spans = [
            replace(span, extra={key: span.extra[key] for key in span.extra if key != "text"})
            for span in document.spans
        ]
    return document


def document_id(value: Any, where: str) -> str:
    """An id as a string, empty if there is none."""
    if value is None or isinstance(value, str):
        return value or ""
    try:
        return str(_whole(value))
    except TypeError:
        raise WslabelError(f'{where}: "id" must be a string or a whole number.') from None


def _renamed(record: Mapping[Any, Any], text_key: str | None, where: str) -> dict[str, Any]:
    """The record with its text under "text", and the known keys in lower case."""
    wanted = (text_key or "text").casefold()
    names = {key: key for key in KEYS - {"text"}} | {wanted: "text"}
    renamed = {
        names.get(str(key).casefold(), "original_text" if key == "text" else key): value
        for key, value in record.items()
    }
    if "text" not in renamed:
        keys = ", ".join(str(key)[:30] for key in list(record)[:10]) or "none"
        raise WslabelError(
            f'{where}: the record has no "{text_key or "text"}" (its keys: {keys}). '
            "Name the key that holds the text with --text-column."
        )
    return renamed


def _parse_all(items: Any, key: str, parse: Callable[[Any], T], where: str) -> list[T]:
    if not isinstance(items, list | tuple):
        raise WslabelError(f'{where}: "{key}" must be a list of items like {LIST_KEYS[key]}.')
    parsed = []
    try:
        for item in items:
            parsed.append(parse(item))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f'has no "{error.args[0]}"' if isinstance(error, KeyError) else "has another form"
        raise WslabelError(
            f'{where}: item {len(parsed) + 1} of "{key}" {cause}. Write it like {LIST_KEYS[key]}.'
        ) from None
    return parsed


def _whole(value: Any) -> int:
    """Data frames and spreadsheets turn 3 into 3.0 or "3"."""
    if type(value) is int:
        return value
    if isinstance(value, str):
        return int(value)
    if isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer():
        return int(value)  # type: ignore[call-overload]
    raise TypeError


def _name(value: Any) -> str:
    if isinstance(value, str) and (name := value.strip()):
        return name
    raise TypeError


def _sources(item: Mapping[str, Any]) -> tuple[str, ...]:
    sources = item.get("sources") or ()
    return (sources,) if isinstance(sources, str) else tuple(map(_name, sources))


def _offsets(item: Any) -> Offsets:
    start, end = item if isinstance(item, list | tuple) else (item["start"], item["end"])
    return _whole(start), _whole(end)


def _span(item: Any) -> Span:
    if isinstance(item, list | tuple):
        start, end, label = item
        return Span(_whole(start), _whole(end), _name(label))
    confidence = item.get("confidence")
    return Span(
        *_offsets(item),
        _name(item["label"]),
        _sources(item),
        None if confidence is None else float(confidence),
        {key: value for key, value in item.items() if key not in SPAN_KEYS},
    )


def span_record(span: Span) -> dict[str, Any]:
    record: dict[str, Any] = {"start": span.start, "end": span.end, "label": span.label}
    if span.sources:
        record["sources"] = list(span.sources)
    if span.confidence is not None:
        record["confidence"] = span.confidence
    return {**record, **span.extra} if span.extra else record


def _vote(item: Any, id: str) -> Vote:
    veto = item.get("veto") or False
    if veto not in (True, False):
        raise TypeError
    return Vote(*_offsets(item), _name(item["label"]), _name(item["source"]), bool(veto), id)


def _vote_record(vote: Vote) -> dict[str, Any]:
    record = {"start": vote.start, "end": vote.end, "label": vote.label, "source": vote.source}
    return {**record, "veto": True} if vote.veto else record


def _relation(item: Any) -> Relation:
    arguments = tuple(
        Argument(_name(part["name"]), *_offsets(part), part.get("label") and _name(part["label"]))
        for part in item["arguments"]
    )
    return Relation(_name(item["label"]), arguments, _sources(item))


def _relation_record(relation: Relation) -> dict[str, Any]:
    arguments = [
        {"name": part.name, "start": part.start, "end": part.end}
        | ({} if part.label is None else {"label": part.label})
        for part in relation.arguments
    ]
    record = {"label": relation.label, "arguments": arguments}
    return {**record, "sources": list(relation.sources)} if relation.sources else record


def _tokens(items: Sequence[Any], text: str, where: str) -> Tokens:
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
        offsets = _parse_all(items, "tokens", _offsets, where)
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    keys = dict.fromkeys(chain.from_iterable(objects))
    layers = {key: [item.get(key) for item in objects] for key in keys if key not in _TOKEN_KEYS}
    edges: list[Edge] | None = None
    if "edges" in keys:
        incoming = _parse_all(objects, "tokens", _incoming_edges, where)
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
    return [(_whole(head), _name(label)) for head, label in pairs]


def _token_records(tokens: Tokens) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [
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
