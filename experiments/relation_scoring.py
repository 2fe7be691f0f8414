"""Score rules on SemEval-2010 task 8 as its official scorer does."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

import wslabel
from wslabel.document import Document, Relation
from wslabel.rules import Rules

Answer = tuple[str, str]  # the label, and the role of the first nominal


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def score_rules(rules: Rules, gold: "wslabel.Corpus") -> Score:
    """The rules run on the plain sentences. Only the scoring knows which nominals are asked for."""
    found = rules.apply(gold).relations
    ranks = {rule.name: rank for rank, rule in enumerate(rules)}
    return macro_average(
        [_answer(document, document.relations, ranks) for document in gold],
        [_answer(document, found.get(document.id, []), ranks) for document in gold],
    )


def macro_average(gold: Sequence[Answer | None], predicted: Sequence[Answer | None]) -> Score:
    """Over the nine relations, without Other. A relation in the wrong direction is wrong.

    >>> macro_average([("A", "x"), ("A", "x"), None], [("A", "x"), ("A", "y"), ("A", "x")]).f1
    40.0
    """
    right = Counter(own[0] for own, other in zip(gold, predicted) if own and own == other)
    wanted, given = (Counter(own[0] for own in side if own) for side in (gold, predicted))
    return Score(
        mean(100 * right[label] / max(given[label], 1) for label in wanted),
        mean(100 * right[label] / wanted[label] for label in wanted),
        mean(200 * right[label] / (given[label] + wanted[label]) for label in wanted),
    )


def _answer(document: Document, relations: list[Relation], ranks: dict[str, int]) -> Answer | None:
    """What most rules say of the two nominals; in a tie, the rule that comes first in the file."""
    voters: dict[Answer, set[int]] = {}
    for relation in relations:
        roles = [
            [
                own.name
                for own in relation.arguments
                if own.start < span.end and span.start < own.end
            ]
            for span in document.spans or ()
        ]
        if all(len(own) == 1 for own in roles) and roles[0] != roles[1]:
            answer = relation.label, roles[0][0]
            voters.setdefault(answer, set()).update(ranks[name] for name in relation.sources)
    return min(voters, key=lambda own: (-len(voters[own]), sorted(voters[own])), default=None)
