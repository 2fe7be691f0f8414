"""A pandas DataFrame or a Hugging Face Dataset: a document a row."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any

from wslabel.errors import WslabelError
from wslabel.formats.files import Placed
from wslabel.formats.items import Record
from wslabel.formats.typed_rows import TAG_COLUMN, row_document

_KINDS = {
    "pandas": ["DataFrame"],
    "datasets": ["Dataset", "IterableDataset", "DatasetDict", "IterableDatasetDict"],
}
_ROWS_AT_ONCE = 1000


def is_frame(source: object) -> bool:
    """Whoever holds one has imported its library, so this imports none."""
    kinds = (getattr(sys.modules.get(m), name, ()) for m, names in _KINDS.items() for name in names)
    return isinstance(source, tuple(kinds))


def read_frame(source: Any, text_column: str | None, first_position: int) -> Iterator[Placed]:
    """Without an `id` column, a DataFrame's index gives the ids."""
    if isinstance(source, Mapping):
        raise WslabelError(f"The data set has splits: {', '.join(source)}. Give one of them.")
    is_dataset = hasattr(type(source), "with_format")
    tag_names = _tag_names(source) if is_dataset else []
    for position, row in enumerate(_dataset_rows(source) if is_dataset else _frame_rows(source)):
        where, default_id = f"Item {position}", str(first_position + position)
        yield where, row_document(_plain(row), where, default_id, text_column, tag_names)


def _frame_rows(frame: Any) -> Iterator[Record]:
    if not frame.columns.is_unique:
        raise WslabelError("Two columns of the DataFrame have one name. Rename or drop one.")
    is_named = frame.index.is_unique and frame.index.inferred_type in ("integer", "string")
    if is_named and "id" not in {str(column).casefold() for column in frame.columns}:
        frame = frame.assign(id=frame.index)
    for first in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[first : first + _ROWS_AT_ONCE].rename(columns=str)
        yield from part.astype(object).where(part.notna(), None).to_dict("records")


def _dataset_rows(dataset: Any) -> Iterator[Record]:
    for batch in dataset.with_format(None).iter(_ROWS_AT_ONCE):
        yield from (dict(zip(batch, cells)) for cells in zip(*batch.values()))


def _tag_names(dataset: Any) -> list[str]:
    feature = getattr((dataset.features or {}).get(TAG_COLUMN), "feature", None)
    return getattr(feature, "names", [])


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
