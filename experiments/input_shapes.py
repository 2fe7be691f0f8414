"""How `evaluate`, `agree` and `convert` grow with ten times the input, in four shapes.

    python -m experiments.input_shapes

The texts are random words, and each job starts from JSON Lines files. Time is the process's CPU
time, and memory the most that the job allocates, from a second run.
"""

import logging
import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import wslabel
from wslabel.spans import TokenSpan
from wslabel.table import format_table

SIZES = 6_000, 60_000  # words
WORDS = ["the", "old", "oak", "near", "café", "Lyon,", "said", "“Ana”", "today."]

# For so many words in all: the length of a text, and its spans.
Shape = Callable[[int, random.Random], tuple[int, list[TokenSpan]]]
SHAPES: dict[str, Shape] = {
    "texts of 6 words": lambda _, draw: (6, [(1, draw.choice([2, 3]), "A")]),
    "one text, 50 labels": lambda words, draw: (
        words,
        [(at, at + draw.choice([1, 2]), f"L{at % 50}") for at in range(0, words - 2, 3)],
    ),
    "a span at each word, up to 50 long": lambda words, draw: (
        words,
        [(at, min(at + draw.randint(1, 50), words), "A") for at in range(words)],
    ),
    "spans that all overlap": lambda words, draw: (
        words,
        [(at, draw.randrange(words // 2 + 1, words), "A") for at in range(words // 2)],
    ),
}
JOBS: dict[str, Callable[[Path, Path], object]] = {
    "evaluate": wslabel.evaluate,
    "agree": wslabel.agree,
    "convert to CoNLL": lambda first, _: wslabel.write(first, first.with_suffix(".conll")),
}


def annotated(shape: Shape, size: int, seed: int, path: Path) -> Path:
    """The same texts for every seed, with other spans."""
    words, draw, records = random.Random(0).choices(WORDS, k=size), random.Random(seed), []
    while words:
        length, spans = shape(size, draw)
        own, words[-length:] = words[-length:], []
        starts = [*accumulate((len(word) + 1 for word in own), initial=0)]
        spans = [(starts[first], starts[end] - 1, label) for first, end, label in spans]
        records.append({"text": " ".join(own), "spans": spans})
    wslabel.write(records, path)
    return path


def cost(job: Callable[[Path, Path], object], files: list[Path]) -> tuple[float, float]:
    began = time.process_time()
    job(*files)
    seconds = time.process_time() - began
    tracemalloc.start()
    job(*files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def rows(folder: Path) -> list[list[str]]:
    made = []
    for name, shape in SHAPES.items():
        small, large = (
            [annotated(shape, size, seed, folder / f"{size}-{seed}.jsonl") for seed in (1, 2)]
            for size in SIZES
        )
        made.append([name])
        for job in JOBS.values():
            job(*small)  # for the imports
            (few, little), (seconds, megabytes) = cost(job, small), cost(job, large)
            in_time, in_memory = seconds / few, megabytes / little
            made[-1] += [f"{seconds:.1f} s ({in_time:.0f}x), {megabytes:.0f} MB ({in_memory:.0f}x)"]
    return made


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        print(format_table([[f"{SIZES[1]:,} words", *JOBS], *rows(Path(scratch))], left=1))
