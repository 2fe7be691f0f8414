"""`train` on 120,000 letter-sized documents, as many as the poster had."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import wslabel
from experiments.cluster import LETTERS, letters, measure
from wslabel.model import DEFAULT_MODEL

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        wslabel.write(letters(LETTERS), texts := Path(folder, "letters.jsonl"))
        job = texts, "--rules", "letters", "--model", options.model, "-o", Path(folder, "extractor")
        measure(f"{LETTERS:,} letters", "train", *job)
