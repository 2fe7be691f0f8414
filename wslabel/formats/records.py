"""Documents as JSON records and back, without loss."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats import items
from wslabel.formats.checks import check_document
from wslabel.formats.items import LIST_KEYS, Record
from wslabel.formats.token_items import parse_tokens, token_records

KEYS = {"id", "text", *LIST_KEYS}

# Each list of a document but its tokens, with what parses an item and what makes its record.
_LISTS: dict[str, tuple[Callable[..., Any], Callable[[Any], Record]]] = {
    "spans": (items.parse_span, items.span_record),
    "relations": (items.parse_relation, items.relation_record),
    "votes": (items.parse_vote, items.vote_record),
    "context": (items.parse_offsets, items.offsets_record),
    "sentences": (items.parse_offsets, items.offsets_record),
}


class NoText(WslabelError):
    """A record or a table lacks the key or the column that should hold the text."""


def to_record(document: Document) -> Record:
    """A document as JSON data. Empty lists are left out, except for `spans` and `sentences`."""
    record: Record = {"id": document.id, "text": document.text}
    for key, (_, item_record) in _LISTS.items():
        listed = getattr(document, key)
        if listed or (listed is not None and key in ("spans", "sentences")):
            record[key] = [*map(item_record, listed)]
    if document.tokens is not None:
        record["tokens"] = token_records(document.tokens)
    for key, value in document.extra.items():
        record.setdefault(key, value)
    return record


def from_record(record: Any, where: str, default_id: str, text_key: str | None = None) -> Document:
    """Check JSON data and make a document of it. `where` is its place, for messages."""
    if isinstance(record, str):
        record, text_key = {"text": record}, None
    if not isinstance(record, (dict, Mapping)):
        raise WslabelError(
            f'{where}: this is {_kind(record)}, not a document. Write it like {{"text": "..."}}.'
        )
    extra = with_text(record, text_key, where)
    id = document_id(extra.pop("id", None), where) or default_id
    document = Document(id, extra.pop("text"), extra=extra)
    for key in [key for key in extra if key in _LISTS]:
        if (listed := _take(extra, key)) is not None:
            parse = partial(items.parse_vote, id=id) if key == "votes" else _LISTS[key][0]
            setattr(document, key, items.parse_items(listed, key, parse, where))
    check_document(document, where)
    if "tokens" in extra and (listed := _take(extra, "tokens")) is not None:
        document.tokens = parse_tokens(listed, document.text, where)
    return document


def with_text(record: Mapping[Any, Any], text_key: str | None, where: str) -> Record:
    """A copy of the record that has a string under "text"."""
    copy = dict(record) if "text" in record and not text_key else _renamed(record, text_key, where)
    if not isinstance(text := copy["text"], str):
        raise WslabelError(
            f'{where}: "text" is {_kind(text)}. Make it a string, or drop the record.'
        )
    return copy


def with_span_texts(record: Record) -> Record:
    """For whoever looks at a table. They also settle how the offsets count, and show up edits."""
    for span in record.get("spans") or ():
        span["text"] = record["text"][span["start"] : span["end"]]
    return record


def document_id(value: Any, where: str) -> str:
    """An id as a string, empty if there is none."""
    if value is None or isinstance(value, str):
        return value or ""
    try:
        return str(items.parse_whole(value))
    except TypeError:
        raise WslabelError(
            f'{where}: "id" is {_kind(value)}. Make it a string or a whole number.'
        ) from None


def _kind(value: Any) -> str:
    return "null" if value is None else f"of type {type(value).__name__}"


def _take(fields: Record, key: str) -> Any:
    # Tables often have a column of their own by such a name: a number of "votes", say.
    is_own = key != "spans" and isinstance(fields[key], str | int | float)
    return None if is_own else fields.pop(key)


def _renamed(record: Mapping[Any, Any], text_key: str | None, where: str) -> Record:
    """The record with its text under "text", and the known keys in lower case."""
    wanted = (text_key or "text").casefold()
    names = {key: key for key in KEYS - {"text"}} | {wanted: "text"}
    renamed = {
        names.get(str(key).casefold(), "original_text" if key == "text" else key): value
        for key, value in record.items()
    }
    if "text" not in renamed:
        # Only keys that look like names are shown: others may be texts.
        keys = [key for key in map(str, record) if key.isidentifier() and len(key) <= 30]
        raise NoText(
            f'{where}: the record has no "{text_key or "text"}" (its keys: '
            f"{', '.join(keys[:10]) or 'none'}). Name the key that holds the text with "
            "--text-column."
        )
    return renamed
