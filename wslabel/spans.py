"""Half-open spans over tokens: their union, and their spelling as tags."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeVar

TokenSpan = tuple[int, int, str]  # start, end, label; tokens [start, end), never empty
AnySpan = TypeVar("AnySpan", bound=tuple[Any, ...])  # a start, an end, then anything

OUTSIDE = "O"
TAG = re.compile(r"O|([BIELSU])[-_](\S.*)", re.IGNORECASE)


def union_spans(first: Iterable[AnySpan], second: Iterable[AnySpan] = ()) -> list[AnySpan]:
    """Merge one text's spans, keeping the longer where two overlap.

    On equal length, `first` wins, then list order. Spans that only touch both stay. The
    result is sorted by start and has no overlaps. Items after start and end are carried along.

    >>> union_spans([(0, 1, "PER"), (3, 4, "LOC")], [(0, 3, "ORG")])
    [(0, 3, 'ORG'), (3, 4, 'LOC')]
    """
    # The sort is stable, so ties keep `first` ahead of `second`.
    return first_come(sorted([*first, *second], key=lambda span: span[0] - span[1]))


def first_come(spans: Sequence[AnySpan]) -> list[AnySpan]:
    """Each span that overlaps none that was kept before it, sorted by start."""
    taken = bytearray(max((span[1] for span in spans), default=0))
    kept = []
    for span in spans:
        start, end = span[:2]
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.append(span)
    return sorted(kept, key=lambda span: span[0])


def trimmed(text: str, start_char: int, end_char: int) -> tuple[int, int]:
    """A span without the white space at its edges; empty if it holds nothing else.

    >>> trimmed("an oak ", 2, 7)
    (3, 6)
    """
    while start_char < end_char and text[start_char].isspace():
        start_char += 1
    while start_char < end_char and text[end_char - 1].isspace():
        end_char -= 1
    return start_char, end_char


def touched_tokens(
    token_starts: Sequence[int], token_ends: Sequence[int], start_char: int, end_char: int
) -> tuple[int, int]:
    """The tokens [first, end) that share a character with a span; none if first == end.

    >>> touched_tokens([0, 6], [5, 9], 0, 8)
    (0, 2)
    """
    return bisect_right(token_ends, start_char), bisect_left(token_starts, end_char)


def spans_to_tags(
    spans: Iterable[TokenSpan], length: int, scheme: Literal["IO", "BIO"] = "IO"
) -> list[str]:
    """Tag `length` tokens. The spans must not overlap; `union_spans` sees to that.

    IO uses `B-` only where a span touches one of its own label, which would otherwise fuse.

    >>> spans_to_tags([(0, 2, "TREE"), (2, 3, "TREE")], 4)
    ['I-TREE', 'I-TREE', 'B-TREE', 'O']
    """
    tags = [OUTSIDE] * length
    previous_end, previous_label = 0, ""
    for start, end, label in sorted(spans):
        if not previous_end <= start < end <= length:
            raise ValueError(f"span ({start}, {end}) is empty, overlaps another or is out of range")
        tags[start:end] = [f"I-{label}"] * (end - start)
        if scheme == "BIO" or (start, label) == (previous_end, previous_label):
            tags[start] = f"B-{label}"
        previous_end, previous_label = end, label
    return tags


def tags_to_spans(tags: Iterable[str]) -> list[TokenSpan]:
    """Read IO, IOB1, IOB2, BILOU or IOBES tags. A bare label counts as `I-`.

    >>> tags_to_spans(["I-TREE", "I-TREE", "B-TREE", "O", "U-BIRD"])
    [(0, 2, 'TREE'), (2, 3, 'TREE'), (4, 5, 'BIRD')]
    """
    spans: list[TokenSpan] = []
    open_until = -1  # the token that may carry the last span on
    for index, tag in enumerate(tags):
        if tag != OUTSIDE and tag != "o":
            prefix, label = _split_tag(tag)
            if index == open_until and prefix in "ILE" and label == spans[-1][2]:
                spans[-1] = (spans[-1][0], index + 1, label)
            else:
                spans.append((index, index + 1, label))
            open_until = index + 1 if prefix in "BI" else -1
    return spans


@lru_cache(maxsize=4096)
def _split_tag(tag: str) -> tuple[str, str]:
    parts = TAG.fullmatch(tag)
    return (parts[1].upper(), parts[2]) if parts else ("I", tag)
