"""A text whose accents were taken apart after it was annotated, as some programs do on saving."""

from unicodedata import is_normalized, normalize

from wslabel.errors import WslabelError
from wslabel.formats.files import InputFile
from wslabel.formats.items import Record
from wslabel.formats.offsets import Counting, record_marks, settle
from wslabel.formats.records import with_text


def counts_composed(record: Record) -> bool:
    """Whether the record's offsets fit its text only with each letter and its accents as one.

    >>> text = "cafe\\u0301 oak"
    >>> [counts_composed({"text": text, "spans": [[at, at + 3, "TREE"]]}) for at in (5, 6)]
    [True, False]
    """
    if is_normalized("NFC", text := record["text"]):
        return False
    composed = Counting(normalize("NFC", text))
    try:
        return settle(record_marks(record), [Counting(text), composed], "") is composed
    except WslabelError:
        return False  # the record's own checks name the span


def as_annotated(record: Record, text_key: str | None, file: InputFile, where: str) -> Record:
    """A copy of the record that has under "text" the form of its text that its offsets count."""
    record = with_text(record, text_key, where)
    if not counts_composed(record):
        return record
    file.notes["texts whose accents were composed again, because their offsets fit only so"] += 1
    return {**record, "text": normalize("NFC", record["text"])}
