"""Find the phrases of a language model's answer in the sentence that it was asked about."""

import re
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.fuzz import partial_ratio_alignment

from wslabel.corpus.normalize import fold
from wslabel.spans import touched_tokens, union_spans

SEPARATOR, NOTHING = " | ", "none"
_WRAPPING = "\"'`*.,;:- "
_SHORTEST_MISQUOTE, _LEAST_SIMILARITY = 12, 85  # characters; percent


def align(answer: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """The words of every place that has one of the phrases; of two that overlap, the longer.

    Case and spacing are ignored, and a long phrase may be slightly misquoted. What the sentence
    does not say is dropped.

    >>> align('"Battery-life" | price', ["the", "battery", "-", "life", "is", "short"])
    [(1, 4)]
    """
    squeezed = [*map(_squeeze, words)]
    text, cuts = "".join(squeezed), [0, *accumulate(map(len, squeezed))]
    phrases = {_squeeze(phrase) for phrase in answer.split(SEPARATOR.strip())}
    spans = [
        touched_tokens(cuts[:-1], cuts[1:], *place)
        for phrase in sorted(phrases)
        if phrase.strip(_WRAPPING) not in ("", NOTHING)
        for place in _places(phrase, text, set(cuts))
    ]
    return union_spans(span for span in spans if span[0] < span[1])


def _places(phrase: str, text: str, cuts: set[int]) -> list[tuple[int, int]]:
    for spelled in (phrase, phrase.strip(_WRAPPING)):
        starts = (match.start() for match in re.finditer(f"(?={re.escape(spelled)})", text))
        if places := [(at, at + len(spelled)) for at in starts if {at, at + len(spelled)} <= cuts]:
            return places
    if not _SHORTEST_MISQUOTE <= len(spelled) <= len(text):
        return []
    if (near := partial_ratio_alignment(spelled, text, score_cutoff=_LEAST_SIMILARITY)) is None:
        return []
    start, end = (
        min(cuts, key=lambda cut: abs(cut - at)) for at in (near.dest_start, near.dest_end)
    )
    return [(start, end)]


def _squeeze(text: str) -> str:
    return "".join(fold(text).split())
