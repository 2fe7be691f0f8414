"""Exact F1 of each aggregator alone, on the benchmarks' labeling functions.

A learned aggregator is fitted to the votes of the training split. None sees any gold.
"""

import argparse

import wslabel
from experiments.data import WEAK_SETS, load
from wslabel.aggregate import AGGREGATORS, fit_aggregator
from wslabel.table import format_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "dev", "test"], default="test")
    parser.add_argument("--aggregators", nargs="+", choices=AGGREGATORS, default=AGGREGATORS)
    options = parser.parse_args()
    rows = [["exact F1", *options.aggregators]]
    for name in WEAK_SETS:
        train, gold = (wslabel.read(load(name, s, votes=True)) for s in ("train", options.split))
        fitted, scored = (wslabel.Rules().apply(corpus).parts for corpus in (train, gold))
        rows.append([name])
        for aggregator in options.aggregators:
            aggregate = fit_aggregator(aggregator, fitted)
            labelled = [document for votes in scored for document in aggregate(votes).documents()]
            rows[-1].append(f"{100 * wslabel.evaluate(gold, labelled).exact.f1:.2f}")
    print(format_table(rows, left=1))


if __name__ == "__main__":
    main()
