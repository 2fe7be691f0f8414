"""Choose the union's policy: by exact F1 where there is gold, and else with caution."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import sqrt

import numpy as np

from wslabel.document import Span
from wslabel.extractor.sentences import Sentence
from wslabel.extractor.union import STANDINGS, UnionPolicy, place

Tagged = Sequence[tuple[Sentence, list[Span]]]  # each sentence with the model's spans
Found = set[tuple[int, int, int, str]]  # sentence, start, end, label

_WEAK_THRESHOLD, _MAX_THRESHOLD = 0.9, 0.995
_THRESHOLDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, _MAX_THRESHOLD, 0.999, 1.0)
_MIN_JUDGED_SPANS = 3  # of a rule; fewer could never show a clear gain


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
    floor = min(_WEAK_THRESHOLD, float(np.quantile(agreements or [1.0], 0.75, method="lower")))
    room = int(missed_per_found / 2 * sum(len(sentence.weak) for sentence, _ in tagged))
    first_too_many = sorted(additions, reverse=True)[room : room + 1]
    return UnionPolicy(min(max([floor, *first_too_many]), _MAX_THRESHOLD))


def fitted_policy(tagged: Tagged, start: UnionPolicy) -> UnionPolicy:
    """Change one setting at a time, where that clearly raises exact F1 on the sentences' gold."""
    gold = {(n, *place(span)) for n, (sentence, _) in enumerate(tagged) for span in sentence.gold}
    contested = [(n, s.weak, spans) for n, (s, spans) in enumerate(tagged) if s.weak or spans]

    def found_by(policy: UnionPolicy) -> Found:
        return {(n, *place(s)) for n, weak, spans in contested for s in policy.unite(weak, spans)}

    def exact_f1(found: Found) -> float:
        return 2 * len(found & gold) / (len(found) + len(gold))

    def improved(policy: UnionPolicy, rivals: Iterable[UnionPolicy]) -> UnionPolicy:
        current = found_by(policy)
        best_f1 = current_f1 = exact_f1(current)
        for rival in rivals:
            f1 = exact_f1(found := found_by(rival))
            # By luck, each changed span moves F1 by about half a gold span's worth. A gain must
            # be twice the spread of their sum, or a small dev set would choose by its noise.
            luck = sqrt(len(found ^ current)) / len(gold)
            if f1 > max(best_f1, current_f1 + luck):
                policy, best_f1 = rival, f1
        return policy

    policy = improved(start, (UnionPolicy(t, s) for s in STANDINGS for t in _THRESHOLDS))
    counts = Counter(name for s, _ in tagged for span in s.weak for name in span.sources)
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if counts[name] >= _MIN_JUDGED_SPANS:
            rivals = [replace(policy, standings={**policy.standings, name: s}) for s in STANDINGS]
            policy = improved(policy, rivals)
    return improved(policy, [replace(policy, threshold=t) for t in _THRESHOLDS])
