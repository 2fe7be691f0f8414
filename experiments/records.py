"""The weak-supervision benchmarks: their labeling functions as votes, and no training gold.

Each result is appended to a file as it comes, and a second run does only what the file lacks.
"""

import argparse
import json
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

import wslabel
from experiments.data import WEAK_SETS, load
from wslabel.extractor.comparison import compare_sides
from wslabel.table import format_table

RECORDS = dict(zip(WEAK_SETS, (86.63, 76.55, 85.02, 66.87)))
_SIDES = "rules", "model", "union"


def measure(data_set: str, dev: bool, seed: int, split: str, model: str | None) -> dict[str, Any]:
    texts = [replace(document, spans=None) for document in load(data_set, "train", votes=True)]
    judges = load(data_set, "dev", votes=True) if dev else None
    began = time.perf_counter()
    extractor = wslabel.train(texts, dev=judges, seed=seed, model=model)
    seconds = time.perf_counter() - began
    reports = compare_sides(extractor, load(data_set, split, votes=True))
    exact = {side: 100 * reports[side].exact.f1 for side in _SIDES}
    return {**exact, "relaxed": 100 * reports["union"].relaxed.f1, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a JSON Lines file")
    parser.add_argument("--sets", nargs="+", choices=WEAK_SETS, default=WEAK_SETS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model")
    options = parser.parse_args()
    options.results.touch()
    done = dict(map(json.loads, options.results.read_bytes().splitlines()))

    rows = [["data set", "--dev", *_SIDES, "union, relaxed", "seconds", "record"]]
    # A score on the dev split would be flattered by choices made on it.
    for data_set, dev in product(options.sets, [True, False][options.split == "dev" :]):
        runs = []
        for seed in range(options.seeds):
            key = repr(job := (data_set, dev, seed, options.split, options.model))
            if key not in done:
                done[key] = measure(*job)
                with options.results.open("a") as file:
                    print(json.dumps([key, done[key]]), file=file)
            runs.append(done[key].values())
        means = [f"{mean(values):.2f}" for values in zip(*runs)]
        rows.append([data_set, "yes" if dev else "no", *means, f"{RECORDS[data_set]}"])
    print(f"Exact F1 on {options.split}, the mean of {options.seeds} seeds")
    print(format_table(rows, left=2))


if __name__ == "__main__":
    main()
