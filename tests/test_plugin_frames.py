"""DataFrames and Datasets, in and out."""

import numpy as np
import pandas as pd
import pytest
from datasets import ClassLabel, Dataset, DatasetDict, Features, Sequence, Value

import wslabel
from wslabel.plugins.huggingface import to_dataset
from wslabel.plugins.pandas import span_frame, to_frame

RULES = {"name": "trees", "label": "TREE", "terms": ["oak", "elm"]}


def marked(documents):
    return [d.spans and [(d.text[s.start : s.end], s.label) for s in d.spans] for d in documents]


def test_a_frame_is_a_source_with_its_index_and_columns():
    frame = pd.DataFrame(
        {
            "Body": ["an oak", "no"],
            "sent": pd.to_datetime(["2020-01-02", None]),
            "stars": pd.array([None, 4], "Int64"),
            "features": [np.array([1, 2]), np.nan],
        },
        index=[7, 3],
    )
    documents = wslabel.label(wslabel.read(frame, text_column="Body"), RULES)
    assert [(document.id, document.extra) for document in documents] == [
        ("7", {"sent": "2020-01-02T00:00:00", "features": [1, 2]}),
        ("3", {"stars": 4}),
    ]
    assert span_frame(documents).values.tolist() == [["7", 3, 6, "oak", "TREE", ["trees"], None]]
    assert [*wslabel.read(to_frame(documents))] == documents
    assert list(frame.columns) == ["Body", "sent", "stars", "features"]


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_spans_survive_a_frame_read_from_a_file(tmp_path, suffix):
    path = tmp_path / f"gold.{suffix}"
    wslabel.write(
        [{"text": "an oak", "spans": [[3, 6, "TREE"]]}, {"text": "no", "spans": []}], path
    )
    assert marked(wslabel.read(getattr(pd, f"read_{suffix}")(path))) == [[("oak", "TREE")], []]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pd.DataFrame({"text": ["a", None]}), 'Item 1: "text" is null'),
        (pd.DataFrame({"body": ["a"]}), "its keys: body"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "one name"),
        (pd.DataFrame({"tokens": [["a"]], "ner_tags": [[1]]}), "ClassLabel"),
        (DatasetDict(train=Dataset.from_dict({"text": ["a"]})), "splits: train"),
    ],
)
def test_a_frame_that_cannot_be_read_says_why(source, cause):
    with pytest.raises(wslabel.WslabelError, match=cause):
        wslabel.read(source)


def test_a_dataset_is_a_source_in_any_format():
    dataset = Dataset.from_list(
        [{"text": "an oak", "spans": [{"start": 3, "end": 6, "label": "T"}]}]
    )
    for source in [dataset, dataset.with_format("numpy"), dataset.to_iterable_dataset()]:
        assert marked(wslabel.read(source)) == [[("oak", "T")]]


def test_tags_become_spans_with_or_without_a_text():
    tags = Sequence(ClassLabel(names=["O", "B-TREE", "I-TREE"]))
    columns = {"tokens": [["(", "old", "oak", ")"], ["elm"]], "ner_tags": [[0, 1, 2, 0], [-1]]}
    dataset = Dataset.from_dict(columns, Features(tokens=Sequence(Value("string")), ner_tags=tags))
    assert marked(wslabel.read(dataset)) == [[("old oak", "TREE")], None]
    with_text = dataset.add_column("text", ["(old  oak)", "elm"])
    assert marked(wslabel.read(with_text)) == [[("old  oak", "TREE")], None]


def test_weak_labels_become_a_dataset_and_come_back(caplog):
    weak = wslabel.label(["An oak elm. No.", ""], RULES)
    crossing = {"id": "x", "text": "Hi. You there", "spans": [[1, 7, "CALL"]]}
    dataset = to_dataset([*weak, crossing])
    names = dataset.features["ner_tags"].feature.names
    assert names == ["O", "B-CALL", "I-CALL", "B-TREE", "I-TREE"]
    assert dataset["id"] == ["0#0", "0#1", "x#0"]
    assert dataset[0]["tokens"] == ["An", "oak", "elm", "."]
    assert dataset["ner_tags"] == [[0, 3, 3, 0], [0, 0], [1, 2, 2, 0]]
    assert "1 spans widened" in caplog.text
    back = [[("oak", "TREE"), ("elm", "TREE")], [], [("Hi . You", "CALL")]]
    assert marked(wslabel.read(dataset)) == back
    assert to_dataset(weak, labels=["CALL", "TREE"]).features == dataset.features
    with pytest.raises(wslabel.WslabelError, match="label TREE"):
        to_dataset(weak, labels=["CALL"])
    with pytest.raises(wslabel.WslabelError, match="no `spans`"):
        to_dataset(["an oak"])
