"""Spans as one tag a token, with a count of what that changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from wslabel.document import TRAINED_ON, Document, is_trained_on
from wslabel.errors import WslabelError
from wslabel.spans import TokenSpan, spans_to_tags, touched_tokens, union_spans

Scheme = Literal["io", "iob1", "iob2", "bilou", "iobes"]

_LAST_AND_ONLY = {"bilou": "LU", "iobes": "ES"}


def unspellable(document: Document, what: str, format: str, cause: str) -> WslabelError:
    return WslabelError(
        f"Document {document.id!r}: {format} cannot spell {what}, because of its {cause}. "
        "Rename it, or write JSON Lines."
    )


def token_spans(
    document: Document, starts: Sequence[int], ends: Sequence[int], changes: Counter[str]
) -> list[TokenSpan]:
    """Spans cover the tokens that they touch, and of two that overlap the longer stays."""
    spans = []
    for span in document.spans or ():
        if span.label.split() != [span.label]:
            raise unspellable(document, f"the label {span.label!r}", "a tag", "white space")
        first, end = touched_tokens(starts, ends, span.start, span.end)
        if first >= end:
            changes["spans left out because they hold no token"] += 1
            continue
        if starts[first] < span.start or span.end < ends[end - 1]:
            changes["spans widened to the tokens they touch"] += 1
        elif span.start < starts[first] or ends[end - 1] < span.end:
            changes["spans trimmed of the white space at their ends"] += 1
        spans.append((first, end, span.label))
    kept = union_spans(spans)
    if len(kept) < len(spans):
        changes["spans left out because they overlap a longer one"] += len(spans) - len(kept)
    return kept


def tags(spans: list[TokenSpan], length: int, scheme: Scheme, changes: Counter[str]) -> list[str]:
    """
    >>> tags([(0, 2, "TREE"), (2, 3, "TREE")], 4, "bilou", Counter())
    ['B-TREE', 'L-TREE', 'U-TREE', 'O']
    """
    tagged = spans_to_tags(spans, length, "IO" if scheme in ("io", "iob1") else "BIO")
    for start, end, label in spans:
        if scheme == "io" and tagged[start][0] == "B":
            tagged[start] = f"I-{label}"
            changes["spans fused with the one before, which IO tags cannot tell apart"] += 1
        elif scheme in _LAST_AND_ONLY:
            tagged[end - 1] = f"{_LAST_AND_ONLY[scheme][end - start == 1]}-{label}"
    return tagged


def sentence_breaks(
    document: Document, starts: Sequence[int], ends: Sequence[int], spans: list[TokenSpan]
) -> set[int]:
    """The tokens that open a sentence, but for those where a break would cut a span in two."""
    breaks = {touched_tokens(starts, ends, *bounds)[0] for bounds in document.sentences or ()}
    breaks.difference_update(*(range(start + 1, end) for start, end, _ in spans))
    return breaks | {0}


def facts_of(document: Document) -> dict[str, str]:
    """What tags cannot say: that a text was never annotated, or that its spans are results."""
    facts = {TRAINED_ON: "true"} if is_trained_on(document) else {}
    if document.spans is None:
        return {"spans": "none", **facts}
    return {"spans": "result", **facts} if any(span.sources for span in document.spans) else facts


def with_facts(document: Document, facts: Mapping[str, str], format: str) -> Document:
    if facts.get("spans") == "none" and not document.spans:
        document.spans = None
    elif facts.get("spans") == "result" and document.spans:
        document.spans = [replace(span, sources=(format,)) for span in document.spans]
    if facts.get(TRAINED_ON) == "true":
        document.extra[TRAINED_ON] = True
    return document
