"""How the rules' spans and the model's become one result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from wslabel.document import MODEL_SOURCE, Span
from wslabel.spans import touched_tokens, union_spans

# What becomes of a rule's span, from the most trusted rule to the least: it beats the model's
# spans, the longer wins, it yields to the model's, or it is dropped.
Standing = Literal["wins", "longer", "yields", "dropped"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)


@dataclass(frozen=True)
class UnionPolicy:
    """The model's spans count from `threshold` up. A rule without a standing has the default."""

    threshold: float = 0.0
    default: Standing = "longer"
    standings: Mapping[str, Standing] = field(default_factory=dict)

    def __str__(self) -> str:
        rules = [f"{name}: {standing}" for name, standing in self.standings.items()]
        rules.append(f"{'other ' * bool(rules)}rules: {self.default}")
        return "; ".join([f"the model's spans count from confidence {self.threshold:g}", *rules])

    def confident(self, model_spans: Iterable[Span]) -> list[Span]:
        return [span for span in model_spans if (span.confidence or 0.0) >= self.threshold]

    def unite(self, rule_spans: Sequence[Span], model_spans: Sequence[Span]) -> list[Span]:
        """Spans in order and without overlaps. Of two equally long ones, the rule's stays.

        A span that both sides found names the model too, and has its confidence.
        """
        confident = self.confident(model_spans)
        ranked: dict[Standing, list[Span]] = {standing: [] for standing in STANDINGS}
        for span in rule_spans:
            standings = (self.standings.get(source, self.default) for source in span.sources)
            ranked[min(standings, key=STANDINGS.index, default=self.default)].append(span)

        contest = [*ranked["longer"], *apart_from(ranked["wins"], confident)]
        kept = [span for *_, span in union_spans((s.start, s.end, s) for s in contest)]
        kept += [*ranked["wins"], *apart_from(kept, ranked["yields"])]

        by_rules, by_model = ({place(s): s for s in side} for side in (rule_spans, confident))
        united = []
        for key in sorted(map(place, kept)):
            ruled, modelled = by_rules.get(key), by_model.get(key)
            if ruled and modelled:
                united.append(Span(*key, (*ruled.sources, MODEL_SOURCE), modelled.confidence))
            else:
                united.append(ruled or by_model[key])
        return united


def place(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label


def apart_from(fixed: Sequence[Span], spans: Sequence[Span]) -> list[Span]:
    """Those of `spans` that overlap none of `fixed`, which are in order and without overlaps."""
    starts, ends = [span.start for span in fixed], [span.end for span in fixed]
    touched = (touched_tokens(starts, ends, span.start, span.end) for span in spans)
    return [span for span, (first, end) in zip(spans, touched) if first >= end]
