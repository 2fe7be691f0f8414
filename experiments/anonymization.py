"""How much of WikiGold's names `anonymize` removes.

`choose` compares models and thresholds on every fourth article, and `report` measures the defaults
on the others.
"""

import sys
import time
from collections import Counter
from typing import Any

from experiments.data import fetch
from wslabel.anonymizer import DEFAULT_RECOGNIZER
from wslabel.anonymizer.documents import anonymized
from wslabel.anonymizer.finder import Finder
from wslabel.anonymizer.shapes import PLACEHOLDER
from wslabel.document import Document
from wslabel.formats import read_documents

MODELS = ("dslim/distilbert-NER", "dslim/bert-base-NER")
THRESHOLDS = (0.5, 0.2, 0.05)
LABELS = ("PER", "ORG", "LOC", "MISC", "O")


def articles(for_choosing: bool) -> list[Document]:
    documents = read_documents(fetch("wikigold/wikigold.conll.txt"))
    return [d for number, d in enumerate(documents) if (number % 4 == 0) == for_choosing]


def removed_tokens(documents: list[Document], finder: Finder) -> str:
    """By gold label. A token counts if nothing but placeholders is left in its place."""
    # The anonymizer gets the text alone, and `context` to show where each token went.
    bare = [Document(d.id, d.text, context=[(t.start, t.end) for t in d.tokens]) for d in documents]
    removed: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for gold, result in zip(documents, anonymized(bare, finder), strict=True):
        for token, (start, end) in zip(gold.tokens, result.context, strict=True):
            label = next((s.label for s in gold.spans if s.start <= token.start < s.end), "O")
            rest, placeholders = PLACEHOLDER.subn("", result.text[start:end])
            total[label] += 1
            removed[label] += placeholders > 0 and not any(map(str.isalnum, rest))
    return "  ".join(
        f"{label} {removed[label] / total[label]:.1%} ({removed[label]}/{total[label]})"
        for label in LABELS
    )


def remembering(model: str) -> Finder:
    """Runs the network once per batch, whatever the threshold."""
    finder, known = Finder(model), {}
    compute = finder.recognizer.probabilities

    def probabilities(sentences: Any) -> Any:
        if (key := repr(sentences)) not in known:
            known[key] = compute(sentences)
        return known[key]

    finder.recognizer.probabilities = probabilities
    return finder


def choose() -> None:
    for model in MODELS:
        finder = remembering(model)
        for finder.threshold in THRESHOLDS:
            print(model, finder.threshold, removed_tokens(articles(True), finder), flush=True)


def report() -> None:
    documents, finder = articles(False), Finder(DEFAULT_RECOGNIZER)
    began = time.process_time()
    print(f"{len(documents)} articles:", removed_tokens(documents, finder))
    tokens = sum(len(document.tokens) for document in documents)
    print(f"{tokens / (time.process_time() - began):.0f} tokens per second of one core")


if __name__ == "__main__":
    for step in sys.argv[1:] or ["choose", "report"]:
        {"choose": choose, "report": report}[step]()
