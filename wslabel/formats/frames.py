"""The rows of a pandas DataFrame or a Hugging Face Dataset, as records."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.formats.records import LIST_KEYS, from_record
from wslabel.formats.rows import row_record
from wslabel.formats.tokenized import tokenized_document
from wslabel.spans import tags_to_spans

_KINDS = {
    "pandas": ["DataFrame"],
    "datasets": ["Dataset", "IterableDataset", "DatasetDict", "IterableDatasetDict"],
}
_TAG_COLUMN = "ner_tags"
_ROWS_AT_ONCE = 1000


def is_frame(source: object) -> bool:
    """Whoever holds one has imported its library, so this imports none."""
    kinds = (getattr(sys.modules.get(m), name, ()) for m, names in _KINDS.items() for name in names)
    return isinstance(source, tuple(kinds))


def frame_records(source: Any, text_column: str | None) -> Iterator[dict[str, Any] | Document]:
    """Empty cells are left out. Without an `id` column, a DataFrame's index gives the ids."""
    from wslabel.formats.parquet import spans_of  # that module reads tags with this one

    if isinstance(source, Mapping):
        raise WslabelError(f"The data set has splits: {', '.join(source)}. Give one of them.")
    is_dataset = hasattr(type(source), "with_format")
    text_key = (text_column or "text").casefold()
    for position, row in enumerate(_dataset_rows(source) if is_dataset else _frame_rows(source)):
        where = f"Item {position}"
        record = {k: _plain(v) for k, v in row.items() if v is not None or k.casefold() == text_key}
        lists = [key for key in LIST_KEYS if key in record]
        record |= row_record(lists, [record[key] for key in lists], text_key, where)
        if "spans" in record:
            record["spans"] = spans_of(record["spans"])
        yield with_tags(record, where, text_column)


def _frame_rows(frame: Any) -> Iterator[dict[str, Any]]:
    if not frame.columns.is_unique:
        raise WslabelError("Two columns of the DataFrame have one name. Rename or drop one.")
    is_named = frame.index.is_unique and frame.index.inferred_type in ("integer", "string")
    if is_named and "id" not in {str(column).casefold() for column in frame.columns}:
        frame = frame.assign(id=frame.index)
    for first in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[first : first + _ROWS_AT_ONCE].rename(columns=str)
        yield from part.astype(object).where(part.notna(), None).to_dict("records")


def _dataset_rows(dataset: Any) -> Iterator[dict[str, Any]]:
    feature = getattr((dataset.features or {}).get(_TAG_COLUMN), "feature", None)
    names = getattr(feature, "names", None)
    for batch in dataset.with_format(None).iter(_ROWS_AT_ONCE):
        for values in zip(*batch.values()):
            row = dict(zip(batch, values))
            if names and (tags := row[_TAG_COLUMN]) is not None:
                # A hidden test split has -1 for every tag.
                row[_TAG_COLUMN] = None if min(tags, default=0) < 0 else [names[t] for t in tags]
            yield row


def with_tags(record: dict[str, Any], where: str, text_column: str | None) -> Any:
    """A row of words, as data sets for tagging have, gets a text; its tags become its spans."""
    words = record.get("tokens")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        return record
    tags = record.pop(_TAG_COLUMN, None)
    if tags is not None and (len(tags) != len(words) or not all(isinstance(t, str) for t in tags)):
        raise WslabelError(
            f"{where}: {_TAG_COLUMN} must name a tag for each token, such as B-CITY. Numbers "
            "need a Dataset whose column has a ClassLabel feature."
        )
    has_text = (text_column or "text").casefold() in map(str.casefold, record)
    if has_text and tags is None:
        return record
    spelled = tokenized_document("", [words], spans=None if tags is None else tags_to_spans(tags))
    if not has_text:
        del record["tokens"]
        document = from_record({**record, "text": spelled.text}, where, "")
        spans = document.spans if tags is None else spelled.spans
        return replace(document, tokens=spelled.tokens, sentences=spelled.sentences, spans=spans)
    document = from_record(record, where, "", text_column)
    if document.spans is None and (own := document.tokens) and (joined := spelled.tokens):
        starts, ends = dict(zip(joined.starts, own.starts)), dict(zip(joined.ends, own.ends))
        document.spans = [
            replace(span, start=starts[span.start], end=ends[span.end])
            for span in spelled.spans or ()
        ]
    return document


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)
