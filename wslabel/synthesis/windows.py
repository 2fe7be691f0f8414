"""Specifications for marked entities: how much of the text around them a rule may lean on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from wslabel.rules.rule import ARG
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.specification import Highlight, Specification

PARTS = (None, ARG, None)
_WIDEST = 4  # tokens that are added to the marked context, or tried where there is none


def entity_highlights(sentence: Sentence) -> list[Highlight]:
    """Each span, reaching over the marked context that is nearer to it than to other spans."""
    cuts = [[start, start, end, end] for start, end, _ in sentence.spans]
    for token in sentence.context if cuts else ():
        own = min(cuts, key=lambda own: max(own[1] - token, token + 1 - own[2]))
        own[0], own[3] = min(own[0], token), max(own[3], token + 1)
    return [Highlight(sentence, tuple(own)) for own in cuts]


def windows(specification: Specification) -> Iterator[Specification]:
    """The specification as it was marked, and then with ever more tokens on either side."""
    sides = sorted(product(range(_WIDEST), repeat=2), key=lambda pair: (sum(pair), pair[1]))
    seen: set[Sequence[Highlight]] = set()
    for left, right in sides:
        highlights = tuple(_widened(h, left, right) for h in specification.highlights)
        if left + right <= _WIDEST and highlights not in seen:
            seen.add(highlights)
            yield replace(specification, highlights=highlights)


def _widened(highlight: Highlight, left: int, right: int) -> Highlight:
    first, start, end, last = highlight.cuts
    cuts = max(first - left, 0), start, end, min(last + right, len(highlight.sentence))
    return Highlight(highlight.sentence, cuts)
