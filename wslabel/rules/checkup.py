"""Name the rules that cannot fire as written. Only a whole corpus can show that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wslabel.errors import logger
from wslabel.patterns import syntax as s
from wslabel.patterns.diagnosis import (
    Inventory,
    has_fixed_values,
    maybe_split,
    split_words,
    unknown_labels,
)
from wslabel.rules.rule import PatternRule, Rule

if TYPE_CHECKING:
    from wslabel.rules.ruleset import Rules


@dataclass
class Checkup:
    """What `Rules.observe` saw in the shards so far."""

    fired: set[str] = field(default_factory=set)
    present: Inventory = field(default_factory=set)
    pipeline: str | None = None  # None until there has been a token

    def add(self, other: "Checkup") -> None:
        self.fired |= other.fired
        self.present |= other.present
        self.pipeline = self.pipeline or other.pipeline

    def warn(self, rules: "Rules") -> None:
        if self.pipeline is not None:
            for rule, cause in rules.doubts.confirmed(self.fired, self.present, self.pipeline):
                logger.warning("%s: %s", rule.title, cause)


class Doubts:
    """What may be wrong with some enabled rules. It is gathered once, so that a check is quick."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._label_tests: dict[s.Test, dict[Rule, s.Test]] = {}  # equal tests differ in column
        self._words: dict[str, list[Rule]] = {}
        self._mentions: list[tuple[Rule, str]] = []
        first_rounds = _first_rounds(rules)
        for rule in (rule for rule in rules if isinstance(rule, PatternRule)):
            for test in filter(has_fixed_values, rule.pattern.tests):
                self._label_tests.setdefault(test, {}).setdefault(rule, test)
            for word in maybe_split(rule.pattern):
                self._words.setdefault(word, []).append(rule)
            for label in sorted(rule.pattern.mentioned):
                if label not in first_rounds or not rule.priority.next_round(first_rounds[label]):
                    self._mentions.append((rule, label))

    def confirmed(
        self, fired: set[str], present: Inventory, pipeline: str
    ) -> Iterator[tuple[Rule, str]]:
        for test, users in self._label_tests.items():
            if any(unknown_labels(test, present, pipeline)):
                for rule, own in users.items():
                    yield from ((rule, cause) for cause in unknown_labels(own, present, pipeline))
        for word, rules in self._words.items():
            silent = (rule for rule in rules if rule.name not in fired)
            if (first := next(silent, None)) and (cause := split_words(word, pipeline)):
                yield from ((rule, cause) for rule in (first, *silent))
        for rule, label in self._mentions:
            if rule.name not in fired:
                fix = "check the label and the priority"
                yield rule, f"no rule finds @{label} in an earlier round; {fix}"


def _first_rounds(rules: Sequence[Rule]) -> dict[str | None, int]:
    """By label, the first round in which a rule can find it."""
    rounds: dict[str | None, int] = {}
    for rule in sorted(rules, key=lambda rule: rule.priority.first_round):
        tree = rule.pattern.tree if isinstance(rule, PatternRule) else None
        arguments = tree.arguments if isinstance(tree, s.Event) else ()
        promoted = [argument.label for argument in arguments if argument.promoted]
        for label in () if rule.veto else (rule.label, *promoted):
            rounds.setdefault(label, rule.priority.first_round)
    return rounds
