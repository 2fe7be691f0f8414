"""Choose the union's policy: from what the rules are thought to miss, from gold, and from dev."""

from collections.abc import Sequence
from dataclasses import replace
from math import log
from typing import TYPE_CHECKING

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.extractor.candidates import SURE_ODDS, Candidates
from wslabel.extractor.gold import Annotated
from wslabel.extractor.union import UnionPolicy, place
from wslabel.extractor.weighing import fitted_weights, weighed_spans
from wslabel.model.decoding import runs

if TYPE_CHECKING:
    from wslabel.model.tagging import Tagging
    from wslabel.model.weak import Outcome

_THRESHOLD = 0.4  # a span raises F1 if its chance is over half of F1
_SLOPE = 0.5
_SHORT_FORMS = {"short form: of a rule's span": 4.0}
_WEAK_WEIGHTS = {
    **_SHORT_FORMS,
    "rules": -4.0,
    "rules: weak label": 4.5,
    "model: odds of new words": _SLOPE,
    "model: the model's span": 1.0,
    "model: no new words": -3.0,
    "model": -1.0,
}
_GOLD_WEIGHTS = {
    **_SHORT_FORMS,
    "rules: margin": _SLOPE,
    "rules: the model's span": 1.5,
    "model: margin": _SLOPE,
}
_MIN_MISSED, _MAX_ADDED = 0.3, 2.5


def weak_policy(outcome: "Outcome", labels: Sequence[str]) -> UnionPolicy:
    """Every weak label stays, and the model adds the more, the more that the rules miss."""
    probabilities, weak_tags = outcome.probabilities, outcome.weak_tags
    starts, ends, numbers = runs(probabilities.argmax(axis=1), outcome.sentence_starts)
    rest, best = np.log(np.sort(probabilities, axis=1)[:, -2:].clip(1e-6)).T
    odds, is_new = np.minimum(best - rest, SURE_ODDS), weak_tags == 0
    sums, counts = (np.append(0, own.cumsum()) for own in (odds * is_new, is_new))
    new_words = counts[ends] - counts[starts]
    new_odds = (sums[ends] - sums[starts]) / np.maximum(new_words, 1)
    weak_numbers = runs(weak_tags, outcome.sentence_starts)[2]

    weights = dict(_WEAK_WEIGHTS)
    for number, (label, missed) in enumerate(zip(labels, outcome.missed_per_found)):
        room = int(_added_per_found(missed) * (weak_numbers == number).sum())
        ranked = np.sort(new_odds[(numbers == number) & (new_words > 0)])[::-1]
        bar = min([*ranked[room : room + 1], 0.0][0], SURE_ODDS - 1)
        weights[f"model: label {label}"] = round(
            log(_THRESHOLD / (1 - _THRESHOLD)) - _SLOPE * bar, 3
        )
    return UnionPolicy(_THRESHOLD, "yields", weights=weights)


def _added_per_found(missed_per_found: float) -> float:
    """Where rules miss much, a new span is both likelier to be right and worth more risk."""
    return min(1.4 * max(missed_per_found, _MIN_MISSED) ** 2, _MAX_ADDED)


def gold_policy(gold: Sequence[Annotated], labels: Sequence[str]) -> UnionPolicy:
    """The model decides, and a rule sways it as far as the rule is right on the gold.

    The model has learned that gold, and the rules may have too. So neither is judged by what
    it misses there.
    """
    cases = []
    for part in gold:
        nothing = np.eye(1, len(labels) + 1).repeat(part.weak.votes.shard.token_count, axis=0)
        candidates = Candidates(part.weak, labels, nothing)
        of_rules = (e for e in candidates.evidence() if e[0] == "rules" or e[0].startswith("rule "))
        cases.append((of_rules, *_verdicts(candidates, part, gold)))
    return UnionPolicy(
        _THRESHOLD, "weighed", weights={**fitted_weights(cases, {}), **_GOLD_WEIGHTS}
    )


def dev_policy(dev: Sequence[Annotated], tagger: "Tagging", start: UnionPolicy) -> UnionPolicy:
    """Every weight moves from `start`, as far as the dev set gives cause."""
    shards = [(Candidates(part.weak, tagger.labels, part.tagged(tagger)), part) for part in dev]
    cases = [(own.evidence(), *_verdicts(own, part, dev)) for own, part in shards]
    weights = fitted_weights(cases, start.weights)
    found = right = 0
    for candidates, part in shards:
        spans = [s for s in weighed_spans(candidates, weights) if (s.confidence or 0) >= _THRESHOLD]
        found += part.covers(np.array([span.start for span in spans], np.int64)).sum()
        right += len({*map(place, spans)} & part.places)
    half_f1 = right / (found + sum(len(part.places) for part in dev))
    return replace(
        start, threshold=round(max(float(half_f1), 0.2), 2), default="weighed", weights=weights
    )


def _verdicts(
    candidates: Candidates, part: Annotated, parts: Sequence[Annotated]
) -> tuple[Array, Array]:
    """Which candidates the gold judges, and which are right. It is silent on labels it lacks."""
    annotated = set().union(*(other.labels for other in parts))
    labels = [candidates.labels[number] for number in candidates.label]
    places = zip(candidates.start.tolist(), candidates.end.tolist(), labels)
    is_judged = np.array([label in annotated for label in labels], bool) & ~candidates.is_vetoed()
    is_right = np.array([own in part.places for own in places], bool)
    return is_judged & part.covers(candidates.start), is_right
