"""Train with default settings and no gold, then score rules, model and union on a test split."""

import argparse
import time
from dataclasses import replace

import wslabel
from experiments.data import load
from wslabel.extractor.comparison import compare_sides, format_comparison


def main(data_set: str, rule_pack: str, description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed

    texts = [replace(document, spans=None) for document in load(data_set, "train")]
    began = time.perf_counter()
    extractor = wslabel.train(texts, rule_pack, seed=seed)
    seconds = time.perf_counter() - began
    reports = compare_sides(extractor, load(data_set, "test"))

    rules, union = reports["rules"], reports["union"]
    print(f"{data_set}, test split: {union.documents} documents, {union.exact.gold} spans")
    print(f"Trained in {seconds:.0f} s with seed {seed}.\n")
    print(format_comparison(reports))
    print(
        f"\nUnion over rules, in points of F1: {100 * (union.relaxed.f1 - rules.relaxed.f1):+.1f} "
        f"relaxed, {100 * (union.exact.f1 - rules.exact.f1):+.1f} exact"
    )
