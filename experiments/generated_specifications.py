"""How many generated specifications each scorer solves in 1,000 steps, and how well.

They come from Wikipedia articles that the scorer was not trained on, in place of UMBC. A rule that
was found is then compared with the rule that generated its specification, on their matches in
another half a million tokens.
"""

import argparse
from itertools import islice
from statistics import mean, median

import numpy as np

from experiments.generated_rules import GeneratedRule, generate_rules
from experiments.train_scorer import seen_and_unseen
from wslabel.corpus import Shard
from wslabel.patterns import Corpus, Pattern
from wslabel.synthesis.searcher import Limits, scorer_named, solutions
from wslabel.table import format_table

_STEPS_ALONE = Limits(steps=1000, seconds=float("inf"))


def measure(scorer: str, rules: list[GeneratedRule], elsewhere: Shard) -> list[str]:
    steps, recalls, precisions, scores = [], [], [], []
    for rule in rules:
        found = next(solutions(rule.specification, scorer_named(scorer), _STEPS_ALONE), None)
        steps += [found.steps] if found else []
        wanted = Pattern(rule.pattern).find(elsewhere).span_keys()
        if len(wanted):  # an unsolved specification finds none of them
            got = found.pattern.find(elsewhere).span_keys() if found else wanted[:0]
            hits = len(np.intersect1d(wanted, got, assume_unique=True))
            recalls.append(hits / len(wanted))
            precisions += [hits / len(got)] if len(got) else []
            scores.append(2 * hits / (len(wanted) + len(got)))
    others = [f"{mean(values):.3f}" for values in (precisions, recalls, scores)]
    solved = f"{len(steps) / len(rules):.1%}"
    return [scorer, solved, f"{median(steps):g}", f"{mean(steps):.1f}", str(len(scores)), *others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--dev", action="store_true", help="use the articles that were trained on")
    arguments = parser.parse_args()
    seen, unseen = seen_and_unseen()
    *shards, elsewhere = sorted((seen if arguments.dev else unseen).shards, key=_size)
    rules = [*islice(generate_rules(Corpus(shards), seed=1), arguments.count)]
    sizes = [len(rule.specification.highlights) for rule in rules]
    chosen = sum(any(len(element.tests) > 1 for element in rule.elements) for rule in rules)
    repeated = sum(any(element.quantifier for element in rule.elements) for rule in rules)
    print(
        f"{len(rules):,} specifications with {mean(sizes):.1f} highlights on average; "
        f"{chosen} rules have alternations and {repeated} quantifiers"
    )
    rows = [["scorer", "solved", "median steps", "mean", "with other matches", "P", "R", "F1"]]
    rows += [measure(scorer, rules, elsewhere) for scorer in ("static", "contextual")]
    print(format_table(rows, left=1))


def _size(shard: Shard) -> int:
    return shard.token_count


if __name__ == "__main__":
    main()
