"""Keep the results of a long experiment as they come, so that a second run does only the rest."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def resumable_parser(description: str | None, data_sets: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("results", type=Path, help="a JSON Lines file, which a second run reads")
    parser.add_argument("--sets", nargs="+", choices=data_sets, default=data_sets)
    parser.add_argument("--model")
    return parser


def remembered(path: Path, measure: Callable[..., dict[str, Any]], *job: Any) -> dict[str, Any]:
    path.touch()
    done = dict(map(json.loads, path.read_bytes().splitlines()))
    if (key := repr(job)) not in done:
        done[key] = measure(*job)
        with path.open("a") as file:
            print(json.dumps([key, done[key]]), file=file)
    return done[key]


def by_seed(
    options: argparse.Namespace, measure: Callable[..., dict[str, float]], data_set: str
) -> dict[str, list[float]]:
    """Each figure of `measure`, for every seed."""
    jobs = [(data_set, seed, options.model) for seed in range(options.seeds)]
    runs = [remembered(options.results, measure, *job) for job in jobs]
    return {figure: [run[figure] for run in runs] for figure in runs[0]}
