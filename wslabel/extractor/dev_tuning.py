"""Move the union's policy towards what a dev set shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from wslabel.extractor.candidates import Candidates
from wslabel.extractor.evidence import all_evidence
from wslabel.extractor.gold import Annotated
from wslabel.extractor.joining import joined
from wslabel.extractor.union import UnionPolicy
from wslabel.extractor.verdicts import verdicts
from wslabel.extractor.weighing import fitted_weights, likeliest

if TYPE_CHECKING:
    from wslabel.model.tagging import Tagging

_LEAST_THRESHOLD = 0.1  # or a dev set on which nothing is right would let everything in
_AMPLE_SPANS = 300  # fewer can judge a rule, but would fit the other weights to their own quirks


def dev_policy(dev: Sequence[Annotated], tagger: "Tagging", start: UnionPolicy) -> UnionPolicy:
    """Every weight moves from `start`, as far as the dev set gives cause."""
    long_labels = [label for label, joining in start.joinings.items() if joining.is_long]
    judged = []
    for part in dev:
        tags = joined(part.tagged(tagger), tagger.labels, start.joinings, part.weak.votes.shard)
        own = Candidates(part.weak, tagger.labels, tags)
        judged.append((own, part, [*all_evidence(own)], *verdicts(own, part, dev, long_labels)))
    gold = sum(len(part.places) for part in dev)
    say = min(max(gold, 1) / _AMPLE_SPANS, 1.0)
    weights = fitted_weights([case[2:] for case in judged], start.weights, say)

    found = right = 0
    standings = dict(start.standings)
    for candidates, part, evidence, is_judged, rightness in judged:
        # A rule that the dev set says nothing of stays as it was.
        for voter in sorted({*candidates.voters[is_judged[candidates.voted]].tolist()}):
            standings[part.weak.votes.voters[voter].source] = "weighed"
        rows, chances = likeliest(candidates, evidence, weights)
        rows = rows[(chances >= start.threshold) & part.covers(candidates.start[rows])]
        found, right = found + len(rows), right + rightness[rows].sum()
    half_f1 = float(right / max(found + gold, 1))
    threshold = max(round(say * half_f1 + (1 - say) * start.threshold, 2), _LEAST_THRESHOLD)
    return replace(start, threshold=threshold, standings=standings, weights=weights)
