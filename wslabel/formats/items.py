"""The items of a record's lists, from JSON data and back: spans, votes, relations, offsets."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, TypeVar

from wslabel.document import Argument, Offsets, Relation, Span, Vote
from wslabel.errors import WslabelError

Item = TypeVar("Item")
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
SPAN_KEYS = {"start", "end", "label", "sources", "confidence"}


def parse_items(items: Any, key: str, parse: Callable[[Any], Item], where: str) -> list[Item]:
    """Turns what the parsers below raise into a message."""
    if not isinstance(items, list | tuple):
        raise WslabelError(
            f'{where}: "{key}" is not a list. Write its items like {LIST_KEYS[key]}.'
        )
    parsed = []
    try:
        for item in items:
            parsed.append(parse(item))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f'has no "{error.args[0]}"' if isinstance(error, KeyError) else "has another form"
        raise WslabelError(
            f'{where}: item {len(parsed) + 1} of "{key}" {cause}. Write it like {LIST_KEYS[key]}.'
        ) from None
    return parsed


def parse_whole(value: Any) -> int:
    """Data frames and spreadsheets turn 3 into 3.0 or "3"."""
    if type(value) is int:
        return value
    if isinstance(value, str):
        return int(value)
    if isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer():
        return int(value)  # type: ignore[call-overload]
    raise TypeError


def parse_name(value: Any) -> str:
    if isinstance(value, str) and (name := value.strip()):
        return name
    raise TypeError


def parse_offsets(item: Any) -> Offsets:
    start, end = item if isinstance(item, (list, tuple)) else (item["start"], item["end"])
    return parse_whole(start), parse_whole(end)


def offsets_record(offsets: Offsets) -> Record:
    return {"start": offsets[0], "end": offsets[1]}


def parse_span(item: Any) -> Span:
    is_triple = isinstance(item, (list, tuple))
    start, end, label = item if is_triple else (item["start"], item["end"], item["label"])
    start, end, label = parse_whole(start), parse_whole(end), parse_name(label)
    if len(item) == 3:
        return Span(start, end, label)
    confidence = None if item.get("confidence") is None else float(item["confidence"])
    extra = {key: value for key, value in item.items() if key not in SPAN_KEYS}
    return Span(start, end, label, _sources(item), confidence, extra)


def span_record(span: Span) -> Record:
    record: Record = {"start": span.start, "end": span.end, "label": span.label}
    if span.sources:
        record["sources"] = list(span.sources)
    if span.confidence is not None:
        record["confidence"] = span.confidence
    return {**record, **span.extra} if span.extra else record


def parse_vote(item: Any, id: str) -> Vote:
    veto = item.get("veto") or False
    if veto not in (True, False):
        raise TypeError
    label, source = parse_name(item["label"]), parse_name(item["source"])
    return Vote(*parse_offsets(item), label, source, bool(veto), id)


def vote_record(vote: Vote) -> Record:
    record = {"start": vote.start, "end": vote.end, "label": vote.label, "source": vote.source}
    return {**record, "veto": True} if vote.veto else record


def parse_relation(item: Any) -> Relation:
    arguments = tuple(map(_argument, item["arguments"]))
    return Relation(parse_name(item["label"]), arguments, _sources(item))


def relation_record(relation: Relation) -> Record:
    arguments = [
        {"name": part.name, "start": part.start, "end": part.end}
        | ({} if part.label is None else {"label": part.label})
        for part in relation.arguments
    ]
    record = {"label": relation.label, "arguments": arguments}
    return {**record, "sources": list(relation.sources)} if relation.sources else record


def binary_relation(label: str, head: Record, child: Record) -> Record:
    """The arrow that annotation tools draw from one span to another."""
    return {"label": label, "arguments": [{**head, "name": "head"}, {**child, "name": "child"}]}


def _argument(item: Any) -> Argument:
    label = parse_name(item["label"]) if item.get("label") else None
    return Argument(parse_name(item["name"]), *parse_offsets(item), label)


def _sources(item: Mapping[str, Any]) -> tuple[str, ...]:
    sources = item.get("sources") or ()
    return (sources,) if isinstance(sources, str) else tuple(map(parse_name, sources))
