"""How far the three annotators of SubstanReview (Guo et al. 2023) agree, on 50 peer reviews."""

import json
import re

import wslabel
from experiments.data import fetch


def annotations(annotator: int, kept: str) -> list[dict[str, object]]:
    """A label's last number only pairs a claim with its evidence, so it is dropped."""
    path = fetch(f"substanreview/annotation_IAA/annotator_{annotator}.jsonl")
    return [
        {
            "id": review["id"],
            "text": review["text"],
            "spans": [
                [start, end, re.sub(r"_\d+$", "", label)]
                for start, end, label in review["label"]
                if label.startswith(kept)
            ],
        }
        for review in map(json.loads, path.read_bytes().splitlines())
    ]


if __name__ == "__main__":
    for title, kept in (("All five labels", ""), ("Evaluative claims", "Eval")):
        print(f"{title}\n{wslabel.agree(*(annotations(number, kept) for number in (1, 2, 3)))}\n")
