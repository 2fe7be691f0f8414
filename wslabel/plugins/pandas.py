"""Documents as DataFrames. The way back is `wslabel.read(frame)`."""

from typing import Any

from wslabel.corpus import Reading, Source
from wslabel.extras import import_extra
from wslabel.formats import to_record

_SPAN_COLUMNS = ["id", "start", "end", "text", "label", "sources", "confidence"]


def to_frame(documents: Source) -> Any:
    """A row per document, with the keys of its JSON record as columns."""
    records = [to_record(document) for document in Reading().documents(documents)]
    return import_extra("pandas", "pandas").DataFrame(records or {"id": [], "text": []})


def span_frame(documents: Source) -> Any:
    """A row per span, for counting and joining."""
    rows = [
        (d.id, s.start, s.end, d.text[s.start : s.end], s.label, list(s.sources), s.confidence)
        for d in Reading().documents(documents)
        for s in d.spans or ()
    ]
    return import_extra("pandas", "pandas").DataFrame(rows, columns=_SPAN_COLUMNS)
