"""Relation rules on SemEval-2010 task 8, beside the paper's system and its baselines.

python -m experiments.semeval [SYSTEM ...] [--split dev] [--width 0.01] [--t5-minutes 6]

The task says which two nominals a sentence is about. The rules see them as the entity NOMINAL,
except those of `plain`, which run on the bare sentences.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import wslabel
from experiments import data
from experiments.relation_baselines import Clusters, no_learning, static_search
from experiments.relation_scoring import score_rules
from wslabel.corpus.excerpts import excerpt
from wslabel.document import Document
from wslabel.rules import Rules
from wslabel.synthesis.relations.clusters import WIDEST

SYSTEMS = ("wslabel", "plain", "search", "no-learning", "written", "t5")
_WRITTEN = Path(__file__).with_name("semeval_patterns.yml")
_DEV_SHARE = 5  # there is no dev split, so every fifth training sentence stands in


def splits(split: str) -> tuple[list[Document], list[Document]]:
    """The sentences to learn from, and those to score on."""
    train = _parsed("train")
    if split == "test":
        return train, _parsed("test")
    return [own for number, own in enumerate(train) if number % _DEV_SHARE], train[::_DEV_SHARE]


def _parsed(split: str) -> list[Document]:
    """With their layers, so that no system has to parse them again."""
    return [
        replace(document, tokens=excerpt(shard, *shard.document_starts[n : n + 2].tolist()).tokens)
        for shard in data.indexed("semeval2010-task8", split).shards
        for n, document in enumerate(shard.documents())
    ]


def with_nominals(document: Document) -> Document:
    assert document.tokens and document.spans
    entities = [
        "NOMINAL"
        if any(s.start < token.end and token.start < s.end for s in document.spans)
        else "O"
        for token in document.tokens
    ]
    layers = {**document.tokens.layers, "entity": entities}
    return replace(document, tokens=replace(document.tokens, layers=layers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=SYSTEMS, help=", ".join(SYSTEMS))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--t5-minutes", type=float, default=6, help="of processor time")
    parser.add_argument("--width", type=float, default=WIDEST, help="of the baselines' clusters")
    options = parser.parse_args()
    if unknown := set(options.systems) - set(SYSTEMS):
        parser.error(f"there is no system {min(unknown)}")
    bare_train, bare_gold = splits(options.split)
    train, gold = [*map(with_nominals, bare_train)], wslabel.read(map(with_nominals, bare_gold))
    clusters = cache(lambda: Clusters(train, options.width))

    def t5() -> Rules:
        from experiments.seq2seq import Translator

        return clusters().rules(Translator().train(options.t5_minutes))

    learners: dict[str, Callable[[], Rules]] = {
        "wslabel": lambda: wslabel.synthesize(train, train),
        "plain": lambda: wslabel.synthesize(bare_train, bare_train),
        "search": lambda: clusters().rules(static_search),
        "no-learning": lambda: clusters().rules(no_learning),
        "written": lambda: wslabel.load_rules(_WRITTEN),
        "t5": t5,
    }
    for system in options.systems:
        rules = learners[system]()
        score = score_rules(rules, wslabel.read(bare_gold) if system == "plain" else gold)
        print(
            f"{system:12} {len(rules):4} rules  P {score.precision:.1f}  R {score.recall:.1f}  "
            f"macro F1 {score.f1:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
