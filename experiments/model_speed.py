"""`train --epochs 3` and `predict` beside stock transformers, as whole commands.

Both learn LaptopReview's training gold, and are scored on its dev split. Both sides of `predict`
run the model that wslabel trained, on that split and on abstracts of NCBI disease.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import wslabel
from experiments.data import load
from experiments.timing import run_module, timed
from wslabel.model import DEFAULT_MODEL
from wslabel.table import format_table

_PEER = "experiments.transformers_job"
_ABSTRACTS = 150

Race = tuple[str, float, float, *tuple[float, ...]]  # a job, each side's seconds, and their F1


def races(scratch: Path, model: str, sentences: int | None, trains_peer: bool) -> Iterator[Race]:
    gold, dev, found = (scratch / f"{name}.jsonl" for name in ("gold", "dev", "found"))
    wslabel.write(load("laptopreview-weak", "train")[:sentences], gold)
    wslabel.write(load("laptopreview-weak", "dev"), dev)
    ours, theirs = scratch / "ours", scratch / "theirs"

    def seconds(*command: object) -> float:
        return timed(partial(run_module, *command))[0]

    def predicted(*command: object) -> tuple[float, float]:
        return seconds(*command, found), 100 * wslabel.evaluate(dev, found).exact.f1

    options = "--gold", gold, "--model", model, "--epochs", 3, "-o", ours
    our_training = seconds("wslabel", "train", gold, *options)
    print(f"The 8-bit copy was {'kept' if any(ours.rglob('*.onnx')) else 'not kept'}.")
    our_tagging, our_f1 = predicted("wslabel", "predict", ours, dev, "-o")
    their_tagging, full_f1 = predicted(_PEER, "predict", ours / "model", dev)
    if trains_peer:
        their_training = seconds(_PEER, "train", model, gold, theirs)
        _, their_f1 = predicted(_PEER, "predict", theirs, dev)
        yield "train", their_training, our_training, their_f1, our_f1
    yield "predict, sentences", their_tagging, our_tagging, full_f1, our_f1

    wslabel.write(load("ncbi-disease-weak", "train")[:_ABSTRACTS], long := scratch / "long.jsonl")
    their_tagging = seconds(_PEER, "predict", ours / "model", long, found)
    yield (
        "predict, abstracts",
        their_tagging,
        seconds("wslabel", "predict", ours, long, "-o", found),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--sentences", type=int, help="train on only so many")
    parser.add_argument("--predict-only", action="store_true", help="skip the stock Trainer")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        results = [*races(Path(folder), options.model, options.sentences, not options.predict_only)]
    rows = [["", "stock, s", "wslabel, s", "ratio", "stock, exact F1", "wslabel, exact F1"]]
    for job, peer, own, *scores in results:
        figures = [f"{n:.1f}" for n in (peer, own, peer / own, *scores)]
        rows.append([job, *figures, *[""] * (2 - len(scores))])
    print(format_table(rows, left=1))


if __name__ == "__main__":
    main()
