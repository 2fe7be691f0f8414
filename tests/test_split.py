"""`split`: a test set that shares no text with the rest."""

import pytest
from support import read_jsonl, run, write_jsonl

import wslabel
from wslabel import split

RECORDS = [
    {"id": f"d{n}", "text": f"An oak, number {n}.", "spans": [[3, 6, "TREE"]]} for n in range(50)
]


def ids(documents):
    return {document.id for document in documents}


@pytest.mark.parametrize(("size", "count"), [(0.2, 10), (0.001, 1), (7, 7), (49, 49)])
def test_every_document_is_on_one_side(size, count):
    rest, test = split(RECORDS, size)
    assert (len(test), len(ids(rest) | ids(test)), len(rest)) == (count, 50, 50 - count)


def test_the_draw_depends_on_the_seed_and_not_on_the_order():
    drawn = ids(split(RECORDS)[1])
    assert drawn == ids(split(RECORDS[::-1])[1]) != ids(split(RECORDS, seed=1)[1])
    assert drawn < ids(split(RECORDS, 20)[1])


def test_copies_stay_together_and_only_annotated_texts_are_drawn():
    copies = [record["text"].upper().replace(" ", "\n") for record in RECORDS]
    rest, test = split([*RECORDS, *copies, "Never annotated."], 50)
    assert ([document.text for document in rest], len(test)) == (["Never annotated."], 100)


@pytest.mark.parametrize("size", [0, -1, 1.5, 50, 51, float("nan"), float("inf")])
def test_impossible_sizes_are_refused(size):
    with pytest.raises(wslabel.WslabelError, match="size"):
        split(RECORDS, size)


def test_the_command_writes_both_and_never_replaces_a_test_set(tmp_path, capsys):
    texts, rest = write_jsonl(tmp_path / "all.jsonl", RECORDS), tmp_path / "rest.jsonl"
    command = "split", texts, "-o", rest, "--test", tmp_path / "test.conll"
    assert run(*command) == 0
    test = wslabel.read(tmp_path / "test.conll")
    assert ids(test) == ids(split(RECORDS)[1]) and all(document.spans for document in test)
    assert run(*command, "--seed", 1) == 1
    assert "never replaced" in capsys.readouterr().err
    assert {record["id"] for record in read_jsonl(rest)} == ids(split(RECORDS)[0])
    assert run("split", texts, "-o", texts, "--test", tmp_path / "new.jsonl") == 1
