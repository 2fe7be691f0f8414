"""`evaluate` beside seqeval's `classification_report`, on the same spans.

    python -m experiments.scoring_speed

The gold is WikiGold's sentences, and the predictions are its tags with one in ten drawn anew.
seqeval gives exact match per label; `evaluate` gives that, relaxed match, and all the intervals.
In memory seqeval gets ready tags, and on disk CoNLL. Times are the least of the repeats.
"""

import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from seqeval.metrics import classification_report

import wslabel
from experiments import data
from experiments.timing import run_module, timed
from wslabel.formats import to_record, tokenized_document
from wslabel.spans import spans_to_tags, tags_to_spans, touched_tokens
from wslabel.table import format_table

SIZES = [(20, 4), (200, 4), (1696, 4), (1696, 50), (16_960, 4)]  # sentences, labels
SEQEVAL_SCRIPT = """
import sys
from seqeval.metrics import classification_report

def tags(path):
    sentences = open(path, encoding="utf-8").read().strip().split("\\n\\n")
    return [[line.split()[-1] for line in sentence.split("\\n")] for sentence in sentences]

def score(gold, predicted):
    return classification_report(tags(gold), tags(predicted), zero_division=0)

if __name__ == "__main__":
    print(score(*sys.argv[1:]))
"""

Rows = list[list[str]]  # a word or a tag for each token of each sentence


@cache
def wikigold() -> list[wslabel.Document]:
    return [d for split in ("train", "dev", "test") for d in data.load("wikigold-weak", split)]


def tagged_sentences(count: int, labels: int) -> tuple[Rows, Rows, Rows]:
    """Words, gold tags and predicted tags. Past four labels, each span gets one at random."""
    choose = random.Random(0)
    words, gold = [], []
    for document in islice(cycle(wikigold()), count):
        tokens = document.tokens
        spans = [
            (
                *touched_tokens(tokens.starts, tokens.ends, span.start, span.end),
                span.label if labels == 4 else f"L{choose.randrange(labels)}",
            )
            for span in document.spans
        ]
        words.append([token.text for token in tokens])
        gold.append(spans_to_tags(spans, len(tokens), "BIO"))
    predicted = [[choose.choice(row) if choose.random() < 0.1 else t for t in row] for row in gold]
    return words, gold, predicted


def least(job: Callable[[], object], repeats: int) -> float:
    return min(timed(job)[0] for _ in range(repeats))


def compare(count: int, labels: int, folder: Path) -> list[str]:
    words, *sides = tagged_sentences(count, labels)
    documents = [
        [
            tokenized_document(str(number), [row], spans=tags_to_spans(tags))
            for number, (row, tags) in enumerate(zip(words, side))
        ]
        for side in sides
    ]
    records = [[to_record(wslabel.Document(d.id, d.text, d.spans)) for d in s] for s in documents]
    jsonl, conll = ([folder / f"{n}.{suffix}" for n in "gp"] for suffix in ("jsonl", "conll"))
    for number, side in enumerate(sides):
        wslabel.write(records[number], jsonl[number])
        sentences = ("".join(map("{} {}\n".format, *pair)) for pair in zip(words, side))
        conll[number].write_text("\n".join(sentences), "utf-8")

    theirs = classification_report(*sides, output_dict=True, zero_division=0)["micro avg"]
    for given in (documents, records, jsonl, conll):
        assert math.isclose(wslabel.evaluate(*given).exact.f1, theirs["f1-score"])

    script: dict = {"__name__": "seqeval_script"}
    exec(SEQEVAL_SCRIPT, script)
    repeats = max(1, min(20, 6000 // count))
    on_tags = least(lambda: classification_report(*sides, zero_division=0), repeats)
    on_files = least(lambda: script["score"](*conll), repeats)
    command = [sys.executable, "-c", SEQEVAL_SCRIPT, *conll]
    seconds = [
        (on_tags, least(lambda: wslabel.evaluate(*documents), repeats)),
        (on_tags, least(lambda: wslabel.evaluate(*records), repeats)),
        (on_files, least(lambda: wslabel.evaluate(*jsonl), repeats)),
        (on_files, least(lambda: wslabel.evaluate(*conll), repeats)),
        (
            least(lambda: subprocess.run(command, check=True, capture_output=True), 1),
            least(lambda: run_module("wslabel", "evaluate", *conll), 1),
        ),
    ]
    cells = (
        f"{theirs * 1e3:,.1f} / {ours * 1e3:,.1f} = {theirs / ours:.1f}x"
        for theirs, ours in seconds
    )
    return [f"{count:,}", str(labels), *cells]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [compare(*size, Path(scratch)) for size in SIZES]
    heads = ["sentences", "labels", "Documents", "dicts", "JSON Lines", "CoNLL", "command"]
    print("Milliseconds of seqeval / of wslabel", format_table([heads, *rows], left=0), sep="\n")
