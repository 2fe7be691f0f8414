"""Specifications for marked entities: how much of the text around them a rule may lean on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from wslabel.rules.rule import ARG
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.specification import Highlight, Specification

PARTS = (None, ARG, None)
ENTITY = PARTS.index(ARG)
_MOST_ADDED, _MOST_ADDED_TO_MARKED, _MOST_DROPPED = 3, 2, 3  # tokens
_FAR_WIDTHS = (4, 8, 16, 64)


def entity_highlights(sentence: Sentence) -> list[Highlight]:
    """Each span, reaching over the marked context that is nearer to it than to other spans."""
    cuts = [[start, start, end, end] for start, end, _ in sentence.spans]
    for token in sentence.context if cuts else ():
        own = min(cuts, key=lambda own: max(own[1] - token, token + 1 - own[2]))
        own[0], own[3] = min(own[0], token), max(own[3], token + 1)
    return [Highlight(sentence, tuple(own)) for own in cuts]


def near_windows(specification: Specification) -> Iterator[Specification]:
    """As it was marked, then with a few tokens more or fewer on either side, and with none."""
    marked = any(highlight.sentence.context for highlight in specification.highlights)
    most = _MOST_ADDED_TO_MARKED if marked else _MOST_ADDED
    sides = product(range(-_MOST_DROPPED, most + 1), repeat=2)
    near = [pair for pair in sides if sum(map(abs, pair)) <= most or max(pair) <= 0]
    near.sort(key=lambda pair: sum(map(abs, pair)))
    return _windows(specification, [*near, (-_FAR_WIDTHS[-1],) * 2])


def far_windows(specification: Specification) -> Iterator[Specification]:
    """For when the words near an entity do not set it apart from what is unmarked."""
    sides = [pair for n in _FAR_WIDTHS for pair in ((n, 0), (0, n), (n, n))]
    return _windows(specification, sides)


def _windows(
    specification: Specification, sides: Sequence[tuple[int, ...]]
) -> Iterator[Specification]:
    widened = (tuple(_widened(h, *pair) for h in specification.highlights) for pair in sides)
    return (replace(specification, highlights=own) for own in dict.fromkeys(widened))


def _widened(highlight: Highlight, left: int, right: int) -> Highlight:
    first, start, end, last = highlight.cuts
    first, last = max(first - left, 0), min(last + right, len(highlight.sentence))
    return Highlight(highlight.sentence, (min(first, start), start, end, max(last, end)))
