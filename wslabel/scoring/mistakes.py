"""The spans of one document that an exact match counts as wrong, each with its kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wslabel.document import Span

Kind = Literal["missed", "spurious", "edges", "label"]


@dataclass(frozen=True)
class Mistake:
    kind: Kind
    gold: Span | None
    predicted: Span | None


def mistakes(text: str, gold: Sequence[Span], predicted: Sequence[Span]) -> list[Mistake]:
    """In the order of the text. A wrong span is paired with a wrong gold span that it overlaps.

    >>> gold = [Span(3, 10, "TREE"), Span(14, 17, "TREE")]
    >>> [found.kind for found in mistakes("an old oak or ash", gold, [Span(7, 10, "TREE")])]
    ['edges', 'missed']
    """

    def key(span: Span) -> tuple[int, str, str]:
        spelled = text[span.start : span.end]
        return span.end - len(spelled.lstrip()), spelled.strip(), span.label

    right = {*map(key, gold)} & {*map(key, predicted)}
    unpaired = [span for span in gold if key(span) not in right]
    found: list[tuple[int, Mistake]] = []
    for span in (span for span in predicted if key(span) not in right):
        touched = [other for other in unpaired if other.start < span.end and span.start < other.end]
        partner = min(touched, key=lambda other: other.label != span.label, default=None)
        kind: Kind = "spurious"
        if partner:
            unpaired.remove(partner)
            kind = "edges" if partner.label == span.label else "label"
        found.append((span.start, Mistake(kind, partner, span)))
    found += [(span.start, Mistake("missed", span, None)) for span in unpaired]
    return [mistake for _, mistake in sorted(found, key=lambda pair: pair[0])]
