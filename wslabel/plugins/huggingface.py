"""Labels as a `datasets.Dataset`, and the hub's entity models as voters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wslabel.corpus import Reading, Shard, Source, as_corpus
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.extras import import_extra
from wslabel.formats.tagging import sentence_breaks, token_spans
from wslabel.output import PathLike
from wslabel.plugins.outside import Labels, lasting_name, model_rules, renaming
from wslabel.rules import Rules
from wslabel.rules.rule import Finding
from wslabel.spans import OUTSIDE, spans_to_tags

if TYPE_CHECKING:
    from wslabel.model.recognizer import Recognizer


def to_dataset(
    documents: Source, *, labels: Sequence[str] | None = None, pipeline: str | None = None
) -> Any:
    """A row per sentence: `id`, `document`, `tokens`, and BIO `ner_tags` with a `ClassLabel`.

    Give each split the same `labels`, and their numbers agree.
    """
    import pyarrow as pa

    datasets = import_extra("datasets", "datasets")
    changes: Counter[str] = Counter()
    shards = as_corpus(documents, Reading(pipeline)).shards
    rows = [row for s in shards for d in s.tokenized_documents() for row in _rows(d, changes)]
    for change, count in changes.items():
        logger.warning(f"{count:,} {change}")
    present = {tag[2:] for row in rows for tag in row["ner_tags"] if tag != OUTSIDE}
    names = sorted(present) if labels is None else list(labels)
    if unlisted := present.difference(names):
        raise WslabelError(f"The spans have the label {min(unlisted)}. Add it to `labels`.")
    tags = [OUTSIDE, *(f"{prefix}-{label}" for label in names for prefix in "BI")]
    numbers = {tag: number for number, tag in enumerate(tags)}
    for row in rows:
        row["ner_tags"] = [*map(numbers.get, row["ner_tags"])]
    string = datasets.Value("string")
    features = datasets.Features(
        id=string,
        document=string,
        tokens=datasets.Sequence(string),
        ner_tags=datasets.Sequence(datasets.ClassLabel(names=tags)),
    )
    return datasets.Dataset(pa.Table.from_pylist(rows, features.arrow_schema))


def from_model(model: PathLike, labels: Labels | None = None, *, name: str | None = None) -> Rules:
    """An entity model's spans as votes. `labels` picks some, or renames them: {"LOC": "CITY"}."""
    saved = lasting_name(model)
    names = renaming(labels, _recognizer(saved).labels)
    maker = "huggingface.from_model"
    return model_rules(_Entities(saved), name or Path(saved).name, names, maker, saved)


def _rows(document: Document, changes: Counter[str]) -> Iterator[dict[str, Any]]:
    if document.spans is None:
        raise WslabelError(
            f"Document {document.id!r} has no `spans`, so its tags are not known. "
            "Give annotated documents, or those of wslabel.label."
        )
    assert document.tokens is not None
    starts, ends = document.tokens.starts, document.tokens.ends
    words = [document.text[start:end] for start, end in zip(starts, ends)]
    spans = token_spans(document, starts, ends, changes)
    tags = spans_to_tags(spans, len(words), "BIO")
    cuts = sorted(sentence_breaks(document, starts, ends, spans) | {len(words)})
    for number, (first, end) in enumerate(pairwise(cuts)):
        names = {"id": f"{document.id}#{number}", "document": document.id}
        yield names | {"tokens": words[first:end], "ner_tags": tags[first:end]}


@cache
def _recognizer(model: str) -> "Recognizer":
    from wslabel.model.recognizer import Recognizer

    return Recognizer(model)


@dataclass(frozen=True)
class _Entities:
    model: str

    def __call__(self, shard: Shard) -> Iterator[Finding]:
        found = _recognizer(self.model).spans([*shard.tokenized_documents()])
        return (
            (n, span.start, span.end, span.label) for n, own in enumerate(found) for span in own
        )
