"""Label Studio's tasks: its JSON export, and the flat records of its JSON-MIN and CSV exports."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from wslabel.document import Document, Span
from wslabel.formats.files import InputFile
from wslabel.formats.items import Record, binary_relation
from wslabel.formats.json_records import json_line
from wslabel.formats.offsets import settle, usual_countings
from wslabel.formats.records import with_text


def is_task(record: Record, file: InputFile) -> bool:
    if "spans" in record:
        return False
    if "text" not in record and isinstance(record.get("data"), dict):
        return True
    return ("annotation_id" in record and "annotator" in record) or _is_regions(record.get("label"))


def to_record(task: Record, file: InputFile, where: str) -> Record:
    if not isinstance(task.get("data"), dict):
        return _from_flat(task, file, where)
    data = task["data"]
    strings = [key for key, value in data.items() if isinstance(value, str) and key != "id"]
    text_key = file.text_column or (strings[0] if len(strings) == 1 else None)
    # Label Studio numbers the tasks itself, so the id that was imported with the text comes first.
    record = with_text({"id": task.get("id"), **data}, text_key, where)
    if "annotations" in task or "completions" in task:
        results = _annotation(task.get("annotations") or task.get("completions") or [], file)
        predicted = False
    else:  # tasks to import. In an export, a prediction is one that nobody has reviewed.
        results = task["predictions"][-1]["result"] if task.get("predictions") else None
        predicted = True
    if results is not None:
        _add_results(record, results, predicted, file, where)
    return record


def encode(documents: Iterable[Document], changes: Counter[str]) -> bytes:
    return b"".join(json_line(_task(document), document) for document in documents)


def _is_regions(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "start" in first and "labels" in first


def _from_flat(task: Record, file: InputFile, where: str) -> Record:
    record = with_text(task, file.text_column, where)
    keys = [key for key, value in record.items() if _is_regions(value)]
    if keys or record.get("annotation_id"):
        results = [{"value": value} for key in keys for value in record.pop(key)]
        _add_results(record, results, False, file, where)
    return record


def _annotation(annotations: list[Record], file: InputFile) -> list[Record] | None:
    done = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    done = [annotation for annotation in done if annotation.get("ground_truth")] or done
    if len(done) > 1:
        file.notes["tasks with several annotations and no ground truth, read by their last"] += 1
    return done[-1]["result"] if done else None


def _add_results(
    record: Record, results: list[Record], predicted: bool, file: InputFile, where: str
) -> None:
    regions = [result for result in results if result.get("value", {}).get("labels")]
    links = [result for result in results if result.get("type") == "relation"]
    if others := len(results) - len(regions) - len(links):
        file.notes["results left out because they are neither labelled spans nor relations"] += (
            others
        )
    values = [region["value"] for region in regions]
    marks = [(int(value["start"]), int(value["end"]), value.get("text")) for value in values]
    place = settle(marks, usual_countings(record["text"]), where).place
    record["spans"] = []
    by_id = {}
    for region, (start, end, _) in zip(regions, marks):
        for label in region["value"]["labels"]:
            span = {"start": place(start), "end": place(end), "label": label}
            by_id[region.get("id")] = span
            if predicted:
                sources = region.get("meta", {}).get("text") or "labelstudio"
                span = {**span, "sources": sources, "confidence": region.get("score")}
            record["spans"].append(span)
    record["relations"] = [
        binary_relation(label, *(by_id[link[end]] for end in _ends(link)))
        for link in links
        if link["from_id"] in by_id and link["to_id"] in by_id
        for label in link.get("labels") or ["relation"]
    ]


def _ends(link: Mapping[str, Any]) -> tuple[str, str]:
    return ("to_id", "from_id") if link.get("direction") == "left" else ("from_id", "to_id")


def _task(document: Document) -> Record:
    task: Record = {"data": {**document.extra, "id": document.id, "text": document.text}}
    if (spans := document.spans) is not None:
        result = [_region(span, number, document.text) for number, span in enumerate(spans)]
        # An annotation marks its task as done, so only what is surely gold becomes one.
        if spans and not any(span.sources for span in spans):
            task["annotations"] = [{"result": result}]
        else:
            task["predictions"] = [{"model_version": "wslabel", "result": result}]
    return task


def _region(span: Span, number: int, text: str) -> Record:
    value = {"start": span.start, "end": span.end, "text": text[span.start : span.end]}
    region = {
        "id": f"s{number}",
        "from_name": "label",  # the names in Label Studio's template for named entities
        "to_name": "text",
        "type": "labels",
        "value": {**value, "labels": [span.label]},
    }
    if span.sources:
        region["meta"] = {"text": list(span.sources)}
    return region if span.confidence is None else {**region, "score": span.confidence}
