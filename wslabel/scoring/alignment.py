"""Carry spans over to a text that is only spaced or accented otherwise, as one from CoNLL is."""

import os
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate
from unicodedata import normalize

from wslabel.document import Document, Span
from wslabel.errors import WslabelError


def spans_on(text: str, document: Document, names: str) -> list[Span]:
    """The document's spans as offsets into `text`. `names` says whose the two texts are.

    >>> spans_on("(oak)", Document("a", "( oak )", [Span(2, 5, "TREE")]), "")[0].start
    1
    """
    if document.text == text:
        return document.spans or []
    old, new = _visible(document.text), _visible(text)
    if old != new:
        same = len(os.path.commonprefix([old, new]))  # noqa: RUF071
        raise WslabelError(
            f"Document {document.id!r} has different texts in {names}, from character "
            f"{bisect_right(_visible_before(text), same) - 1} of the first. Give both the same "
            "documents. Those without ids are paired by position, so keep their order."
        )
    if not document.spans:
        return []
    old_counts, new_counts = _visible_before(document.text), _visible_before(text)
    moved = []
    for span in document.spans:
        start = bisect_right(new_counts, old_counts[span.start]) - 1
        end = bisect_left(new_counts, old_counts[span.end])
        moved.append(replace(span, start=start, end=max(start, end)))
    return moved


def _visible(text: str) -> str:
    return "".join(normalize("NFD", text).split())


def _visible_before(text: str) -> list[int]:
    """For each offset, the length of `_visible` of the text up to there."""
    widths = {character: len(_visible(character)) for character in set(text)}
    return [*accumulate(map(widths.__getitem__, text), initial=0)]
