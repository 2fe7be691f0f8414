"""Choose the union's policy: by exact F1 where there is gold, and else with caution."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median_low

from wslabel.document import Span
from wslabel.extractor.sentences import Sentence
from wslabel.extractor.union import STANDINGS, UnionPolicy, place

Tagged = Sequence[tuple[Sentence, list[Span]]]  # each sentence with the model's spans

_WEAK_THRESHOLD, _MAX_THRESHOLD = 0.9, 0.995
_THRESHOLDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, _MAX_THRESHOLD, 0.999, 1.0)
_MIN_GAIN_SPANS = 1.5  # a smaller gain on a small dev set is luck


def cautious_policy(tagged: Tagged, missed_per_found: float) -> UnionPolicy:
    """Let the model add at most half as many spans as the rules are expected to miss.

    A model that wants to add more has usually taken the label for something broader, and
    only its surest additions are right more often than wrong.
    """
    agreements: list[float] = []
    additions: list[float] = []
    for sentence, spans in tagged:
        for span in spans:
            is_known = any(r.start <= span.start and span.end <= r.end for r in sentence.weak)
            (agreements if is_known else additions).append(span.confidence or 0.0)
    # A briefly trained model is sure of nothing, not even of the spans that it was taught.
    floor = min(_WEAK_THRESHOLD, median_low(agreements or [1.0]))
    room = int(missed_per_found / 2 * sum(len(sentence.weak) for sentence, _ in tagged))
    first_too_many = sorted(additions, reverse=True)[room : room + 1]
    return UnionPolicy(min(max([floor, *first_too_many]), _MAX_THRESHOLD))


def fitted_policy(tagged: Tagged, start: UnionPolicy) -> UnionPolicy:
    """Change one setting at a time, where that clearly raises exact F1 on the sentences' gold."""
    golds = [{*map(place, sentence.gold)} for sentence, _ in tagged]
    gold_count = sum(map(len, golds))

    def exact_f1(policy: UnionPolicy) -> float:
        found = [policy.unite(s.weak, spans) if s.weak or spans else [] for s, spans in tagged]
        correct = sum(place(span) in gold for spans, gold in zip(found, golds) for span in spans)
        return 2 * correct / (gold_count + sum(map(len, found)))

    def improved(policy: UnionPolicy, rivals: Iterable[UnionPolicy]) -> UnionPolicy:
        score, best = max(((exact_f1(rival), rival) for rival in rivals), key=lambda pair: pair[0])
        return best if (score - exact_f1(policy)) * gold_count >= _MIN_GAIN_SPANS else policy

    policy = improved(start, (UnionPolicy(t, s) for s in STANDINGS for t in _THRESHOLDS))
    counts = Counter(name for s, _ in tagged for span in s.weak for name in span.sources)
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if counts[name] > _MIN_GAIN_SPANS:
            rivals = [replace(policy, standings={**policy.standings, name: s}) for s in STANDINGS]
            policy = improved(policy, rivals)
    return improved(policy, [replace(policy, threshold=t) for t in _THRESHOLDS])
