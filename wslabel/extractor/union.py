"""How the rules' spans and the model's become one result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from wslabel.document import MODEL_SOURCE, Span
from wslabel.extractor.joining import Joining
from wslabel.spans import touched_tokens, union_spans

# What becomes of a rule's span, from the most trusted rule to the least: it beats the model's
# spans, the longer wins, it yields to the model's, it stays only if the weights choose it, or it
# is dropped.
Standing = Literal["wins", "longer", "yields", "weighed", "dropped"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)


@dataclass(frozen=True)
class UnionPolicy:
    """The model's spans count from `threshold` up. A rule without a standing has the default.

    With `weights`, the model's spans are those that `weighed_spans` chooses from both sides.
    `joinings` are by label, and a label without one is decided word by word.
    """

    threshold: float = 0.0
    default: Standing = "longer"
    standings: Mapping[str, Standing] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    joinings: Mapping[str, Joining] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not {self.default, *self.standings.values()} <= set(STANDINGS):
            raise ValueError(f"a standing must be one of {', '.join(STANDINGS)}")
        if not all(isinstance(n, int | float) for n in (self.threshold, *self.weights.values())):
            raise ValueError("the threshold and the weights must be numbers")

    def confident(self, model_spans: Iterable[Span]) -> list[Span]:
        return [span for span in model_spans if (span.confidence or 0.0) >= self.threshold]

    def unite(self, rule_spans: Sequence[Span], model_spans: Sequence[Span]) -> list[Span]:
        """Spans in order and without overlaps. Of two equally long ones, the rule's stays.

        A span that both sides found names the model too, and has its confidence.
        """
        confident = [
            span
            for span in self.confident(model_spans)
            if MODEL_SOURCE in span.sources or self._standing(span) != "dropped"
        ]
        ranked: dict[Standing, list[Span]] = {standing: [] for standing in STANDINGS}
        for span in rule_spans:
            ranked[self._standing(span)].append(span)

        contest = [*ranked["longer"], *apart_from(ranked["wins"], confident)]
        kept = [span for *_, span in union_spans((s.start, s.end, s) for s in contest)]
        kept += [*ranked["wins"], *apart_from(kept, ranked["yields"])]

        by_rules, by_model = ({place(s): s for s in side} for side in (rule_spans, confident))
        united = []
        for key in sorted(map(place, kept)):
            sides = [side[key] for side in (by_rules, by_model) if key in side]
            sources = tuple(dict.fromkeys(source for span in sides for source in span.sources))
            confidence = sides[-1].confidence if MODEL_SOURCE in sources else None
            united.append(Span(*key, sources, confidence))
        return united

    def _standing(self, span: Span) -> Standing:
        standings = (self.standings.get(source, self.default) for source in span.sources)
        return min(standings, key=STANDINGS.index, default=self.default)


def place(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label


def apart_from(fixed: Sequence[Span], spans: Sequence[Span]) -> list[Span]:
    """Those of `spans` that overlap none of `fixed`, which are in order and without overlaps."""
    starts, ends = [span.start for span in fixed], [span.end for span in fixed]
    touched = (touched_tokens(starts, ends, span.start, span.end) for span in spans)
    return [span for span, (first, end) in zip(spans, touched) if first >= end]
