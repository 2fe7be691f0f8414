"""Write public gold in every format and read it back.

python -m experiments.round_trips DATA_FOLDER
"""

import logging
import sys
import tempfile
from collections import Counter
from itertools import accumulate
from pathlib import Path

import wslabel
from wslabel.document import Document
from wslabel.formats import FORMATS, read_documents
from wslabel.lean_imports import claim_process

SETS = {
    "bc5cdr/CDR_DevelopmentSet.PubTator.txt": None,
    "because-brat": None,
    "prodigy-fashion/fashion_brands_eval.jsonl": None,
    "substanreview/annotation_final/test.jsonl": "review",
    "wikigold/wikigold.conll.txt": None,
}
NAMES = [
    "csv",
    "xlsx",
    "parquet",
    "docbin",
    "labelstudio",
    "doccano",
    "prodigy",
    "brat",
    "pubtator",
    "conllu",
    "bilou",
    "io",
]


def placed_spans(documents: list[Document]) -> Counter[tuple[str, int, int, str]]:
    """Offsets leave out white space, which CoNLL does not keep."""
    spans: Counter[tuple[str, int, int, str]] = Counter()
    for document in documents:
        before = [*accumulate((not c.isspace() for c in document.text), initial=0)]
        spans.update((document.id, before[s.start], before[s.end], s.label) for s in document.spans)
    return spans


def main(folder: Path) -> None:
    claim_process()
    logging.disable(logging.WARNING)
    print("| Set | Spans |", " | ".join(NAMES), "|")
    for name, text_column in SETS.items():
        documents = list(read_documents(folder / name, text_column=text_column))
        spans, kept = placed_spans(documents), []
        for format in NAMES:
            with tempfile.TemporaryDirectory() as scratch:
                suffix = ".brat" if format == "brat" else (*FORMATS[format].suffixes, ".json")[0]
                path = Path(scratch, "out" + suffix)
                wslabel.write(documents, path, format=format)
                kept.append((placed_spans([*read_documents(path)]) & spans).total())
        print(
            f"| {name.split('/')[0]} | {spans.total()} |",
            " | ".join(map(str, kept)),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
