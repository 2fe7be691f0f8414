"""A rule set from 200 annotated sentences, against marking the examples' own phrases.

python -m experiments.rule_sets [DATA_SET ...] [--split dev] [--seeds 3]
"""

import argparse
import time
from collections import Counter, defaultdict
from random import Random
from statistics import mean

import wslabel
from experiments import data
from wslabel.corpus.annotated import annotated_sentences
from wslabel.document import Document
from wslabel.rules import Rules
from wslabel.rules.entries import rule_from_entry
from wslabel.synthesis.induction import learn_rule_set
from wslabel.table import format_table

DATA_SETS = ("wikiwars", "laptopreview-weak", "bc5cdr", "wikigold-weak")
SENTENCES = 200
_WIKIWARS_DEV = 4  # it has no dev split, so the last training articles stand in


def splits(name: str, split: str) -> tuple[list[Document], "wslabel.Corpus"]:
    """The training documents, and the corpus to score on."""
    train = data.load(name, "train")
    if (name, split) == ("wikiwars", "dev"):
        return train[:-_WIKIWARS_DEV], wslabel.read(train[-_WIKIWARS_DEV:])
    return train, data.indexed(name, split)


def own_phrases(examples: list[Document], case_sensitive: bool) -> Rules:
    """The baseline: every annotated phrase, with the label that it has most often."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for span in example.spans or ():
            labels[example.text[span.start : span.end]][span.label] += 1
    terms = defaultdict(list)
    for phrase, counts in labels.items():
        terms[counts.most_common(1)[0][0]].append(phrase)
    entries = [{"name": label, "label": label, "terms": own} for label, own in terms.items()]
    return Rules(rule_from_entry(entry | {"case_sensitive": case_sensitive}) for entry in entries)


def exact_f1(rules: Rules, gold: "wslabel.Corpus") -> float:
    return 100 * wslabel.evaluate(gold, wslabel.label(gold, rules)).exact.f1


def precisions(rules: Rules, gold: "wslabel.Corpus") -> list[tuple[float, float]]:
    """What each rule that is no veto states, and the share of its votes that are exactly right."""
    spans = {(d.id, s.start, s.end, s.label) for d in gold for s in d.spans or ()}
    right = defaultdict(list)
    for vote in rules.apply(gold):
        right[vote.source].append((vote.id, vote.start, vote.end, vote.label) in spans)
    voting = [rule for rule in rules if right[rule.name] and not rule.veto]
    return [(float(rule.notes["precision"]), mean(right[rule.name])) for rule in voting]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=DATA_SETS, metavar="DATA_SET")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--seeds", type=int, default=3, help="draws of the sentences")
    options = parser.parse_args()
    rows, gains, compared = [], [], []
    for name in options.names:
        train, gold = splits(name, options.split)
        sentences = [*annotated_sentences(train)]
        corpus = wslabel.read([Document(d.id, d.text, tokens=d.tokens) for d in train])
        runs = []
        for seed in range(options.seeds):
            examples = Random(seed).sample(sentences, SENTENCES)
            began = time.perf_counter()
            rules = learn_rule_set(corpus, examples)
            seconds = time.perf_counter() - began
            baseline = max(exact_f1(own_phrases(examples, cased), gold) for cased in (False, True))
            runs.append((baseline, exact_f1(rules, gold), len(rules), seconds))
            compared += precisions(rules, gold)
        baselines, scores, sizes, times = zip(*runs)
        gains.append(mean(scores) - mean(baselines))
        figures = mean(baselines), mean(scores), min(scores), gains[-1], mean(sizes), max(times)
        rows.append([name, *(f"{figure:.1f}" for figure in figures)])
    header = [
        "data set",
        "own phrases",
        "rules",
        "worst draw",
        "gain",
        "rule count",
        "most seconds",
    ]
    print(format_table([header, *rows], left=1))
    print(f"Mean gain in exact F1 on {options.split}: {mean(gains):.1f} (target: 15)")
    stated, measured = zip(*compared)
    print(
        f"Precision of a rule: {mean(stated):.2f} stated, {mean(measured):.2f} measured, "
        f"{mean(abs(a - b) for a, b in compared):.2f} apart on average"
    )


if __name__ == "__main__":
    main()
