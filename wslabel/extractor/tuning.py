"""Choose the union's policy: from what the rules are thought to miss, or from gold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log
from statistics import mean

from wslabel.extractor.candidates import Candidates
from wslabel.extractor.evidence import rule_evidence
from wslabel.extractor.gold import Annotated, sentences_in
from wslabel.extractor.joining import Joining
from wslabel.extractor.sentences import Sentence
from wslabel.extractor.starting_weights import (
    GOLD_WEIGHTS,
    MODEL_PER_LOG_MISSED,
    TRUST_PER_ODDS,
    WEAK_WEIGHTS,
)
from wslabel.extractor.union import UnionPolicy, place
from wslabel.extractor.verdicts import verdicts
from wslabel.extractor.weighing import fitted_weights
from wslabel.rules import Rules

_GOLD_THRESHOLD = 0.4  # a span raises F1 if its chance is over half of F1
_USUAL_PRECISION = 0.85
_USUAL_ODDS = log(_USUAL_PRECISION / (1 - _USUAL_PRECISION))
_UNSEEN_SPANS = 5  # rules that find all of a little gold still miss some
_TRUST_PER_STRENGTH = 0.5


def weak_policy(missed_per_found: Mapping[str, float], weak: Sequence[Sentence]) -> UnionPolicy:
    """Every weak label stays or is replaced. The more the rules miss, the more the model adds."""
    weights = dict(WEAK_WEIGHTS)
    for label, missed in missed_per_found.items():
        weights[f"model: label {label}"] = round(MODEL_PER_LOG_MISSED * log(missed), 3)
    missed = mean(missed_per_found[span.label] for sentence in weak for span in sentence.weak)
    half_f1 = _USUAL_PRECISION / (2 + missed)
    return UnionPolicy(round(half_f1, 2), "yields", weights=weights)


def gold_policy(
    gold: Sequence[Annotated], labels: Sequence[str], rules: Rules, weak: Sequence[Sentence]
) -> UnionPolicy:
    """The model decides, but a rule is trusted until the gold shows it wrong.

    The model has learned that gold, so it cannot be judged there. Nor can a rule that states its
    precision, which `synthesize` learned from annotations, most likely from these.
    """
    cases = []
    for part in gold:
        candidates = Candidates(part.weak, labels, part.untagged(labels))
        cases.append((rule_evidence(candidates), *verdicts(candidates, part, gold)))
    learned, sources = _learned(rules), {rule.name for rule in rules if not rule.veto}
    sources.update(*(span.sources for sentence in weak for span in sentence.weak))
    trusted = {f"rule {source}": _USUAL_ODDS for source in sorted(sources - learned)}
    fitted = fitted_weights(cases, trusted)
    usual = fitted.pop("rules", 0.0)
    weights = dict(GOLD_WEIGHTS)
    spans, found = _gold_counts(gold, learned)
    for label, count in spans.items():
        # Their silence counts only once they find most spans: the model knows the easy ones too.
        missed = 1 - found[label] / (count + _UNSEEN_SPANS)
        weights[f"model: label {label}"] = round(log(min(2 * missed, 1.0)), 3)
    for name, own in fitted.items():
        odds = max(usual + own, 0.0)
        is_learned = name.removeprefix("rule ") in learned
        weights[name] = round(min(odds, 1.0) if is_learned else TRUST_PER_ODDS * odds, 3)
    return UnionPolicy(_GOLD_THRESHOLD, "weighed", weights=weights)


def find_most_gold(rules: Rules, gold: Sequence[Annotated]) -> bool:
    """Whether they do so without the rules that were learned from annotations."""
    spans, found = _gold_counts(gold, _learned(rules))
    return 2 * found.total() > spans.total()


def _learned(rules: Rules) -> set[str]:
    return {rule.name for rule in rules if "precision" in rule.notes}


def _gold_counts(
    gold: Sequence[Annotated], ignored_rules: set[str]
) -> tuple[Counter[str], Counter[str]]:
    """By label, the gold spans, and those of them that are weak labels of the other rules."""
    spans, found = Counter[str](), Counter[str]()
    for sentence in sentences_in(gold):
        ruled = {place(span) for span in sentence.weak if not ignored_rules >= {*span.sources}}
        spans.update(span.label for span in sentence.gold)
        found.update(span.label for span in sentence.gold if place(span) in ruled)
    return spans, found


def with_joinings(policy: UnionPolicy, joinings: Mapping[str, Joining]) -> UnionPolicy:
    """A joined span has paid for its edges, and is worth having even if they are unsure."""
    weights = dict(policy.weights)
    for label, joining in joinings.items():
        name = f"model: label {label}"
        weights[name] = round(weights.get(name, 0.0) + _TRUST_PER_STRENGTH * joining.strength, 3)
    return replace(policy, weights=weights, joinings=joinings)
