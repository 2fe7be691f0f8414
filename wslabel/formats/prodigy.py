"""Prodigy's tasks: JSON Lines much like ours, with an annotator's answer and spaCy's tokens."""

from collections import Counter
from collections.abc import Iterable

from wslabel.document import Document
from wslabel.formats.accents import as_annotated
from wslabel.formats.files import InputFile
from wslabel.formats.items import Record, binary_relation, span_record
from wslabel.formats.json_records import json_line
from wslabel.formats.offsets import settle, usual_countings
from wslabel.formats.pieces import spacy_pieces

_ANSWERS = ("accept", "reject", "ignore")
# They describe one showing of a task, and go stale when its spans or tokens change.
_OF_THE_TASK = ("answer", "_task_hash", "_view_id")
_OF_A_SPAN = ("answer", "text", "token_start", "token_end")
_OF_A_TOKEN = ("id", "ws", "disabled")


def is_task(record: Record, file: InputFile) -> bool:
    if record.get("answer") in _ANSWERS and ("_input_hash" in record or "spans" in record):
        return True
    tokens = record.get("tokens")
    first = tokens[0] if isinstance(tokens, list) and tokens else None
    return isinstance(first, dict) and "ws" in first and "id" in first


def to_record(task: Record, file: InputFile, where: str) -> Record:
    record = as_annotated(task, file.text_column, file, where)
    answer, view = record.get("answer"), record.get("_view_id")
    spans, links = record.pop("spans", None), record.pop("relations", None)
    if record.get("tokens"):
        record["tokens"] = [
            {key: value for key, value in token.items() if key not in _OF_A_TOKEN}
            for token in record["tokens"]
        ]
    if answer in ("reject", "ignore"):
        file.notes["tasks that were rejected or ignored, read as not annotated"] += 1
        record["declined"] = {"answer": record.pop("answer"), "spans": spans, "relations": links}
    elif spans is not None or (answer and str(view).startswith(("ner", "spans", "relations"))):
        if view == "ner":
            file.notes["tasks that judged single spans, and so may lack others"] += 1
        kept = [span for span in spans or () if span.get("answer", "accept") == "accept"]
        marks = [(int(span["start"]), int(span["end"]), span.get("text")) for span in kept]
        # Without stored texts to say otherwise, offsets are those of the tokens: code points.
        countings = usual_countings(record["text"])
        stored = any(mark[2] for mark in marks)
        place = (settle(marks, countings, where) if stored else next(countings)).place
        record["spans"] = [
            {key: value for key, value in span.items() if key not in _OF_A_SPAN}
            | {"start": place(start), "end": place(end)}
            for span, (start, end, _) in zip(kept, marks)
        ]
        record["relations"] = [
            binary_relation(link["label"], link["head_span"], link["child_span"])
            if "head_span" in link
            else link
            for link in links or ()
        ]
    return record


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    return b"".join(json_line(_task(document), document) for document in documents)


def _task(document: Document) -> Record:
    text, pieces = document.text, spacy_pieces(document)
    task = {key: value for key, value in document.extra.items() if key not in _OF_THE_TASK}
    task |= {"id": document.id, "text": text}
    task["tokens"] = [
        {"text": text[start:end], "start": start, "end": end, "id": number, "ws": spaced}
        for number, (start, end, _, spaced) in enumerate(pieces)
    ]
    if document.spans is not None:
        firsts = {piece.start: number for number, piece in enumerate(pieces)}
        lasts = {piece.end: number for number, piece in enumerate(pieces)}
        task["spans"] = [
            span_record(span) | {"token_start": firsts[span.start], "token_end": lasts[span.end]}
            for span in document.spans
        ]
    return task
