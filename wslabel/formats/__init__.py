"""A reader and a writer per file format, to and from documents."""

from wslabel.formats.files import read_text
from wslabel.formats.reading import read_documents
from wslabel.formats.records import from_record, to_record
from wslabel.formats.registry import FORMATS
from wslabel.formats.terms import read_terms
from wslabel.formats.tokenized import tokenized_document
from wslabel.formats.writing import Batch, Writer, write_documents, writer_for

__all__ = [
    "FORMATS",
    "Batch",
    "Writer",
    "from_record",
    "read_documents",
    "read_terms",
    "read_text",
    "to_record",
    "tokenized_document",
    "write_documents",
    "writer_for",
]
