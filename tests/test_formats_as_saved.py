"""Files as people really save them give the clean file's result."""

import gzip
import json
import random
import unicodedata

import pytest

import wslabel
from wslabel.errors import WslabelError
from wslabel.formats import read_documents, read_terms, read_text

EXPECTED = [("a", "Zoë’s café, 5 €"), ("b", "an oak")]
RECORDS = [{"id": id, "text": text} for id, text in EXPECTED]
SPELLINGS = [
    ("a.jsonl", "\n\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)),
    ("a.json", json.dumps(RECORDS, ensure_ascii=False, indent=2)),
    ("export", json.dumps(RECORDS).replace('"text"', '"Text"').replace('"id"', '"ID"')),
    ("a.csv", 'id,text\na,"Zoë’s café, 5 €"\nb,an oak\n'),
    ("a.csv", 'id, text\na, "Zoë’s café, 5 €"\nb, an oak'),
    ("A.CSV", "sep=;\nLetters, 2020;;\n\nID;Text ;\na;Zoë’s café, 5 €;\n;;\nb;an oak;\n"),
    ("a.tsv", "text\tid\nZoë’s café, 5 €\ta\ntext\tid\nan oak\tb\n"),
]


@pytest.mark.parametrize(("name", "text"), SPELLINGS)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-32", "\n"),
        ("cp1252", "\r"),
    ],
)
def test_the_same_documents(tmp_path, name, text, encoding, line_end):
    (tmp_path / name).write_text(text, encoding=encoding, newline=line_end)
    assert [(d.id, d.text) for d in read_documents(tmp_path / name)] == EXPECTED


def test_valid_utf8_is_never_misread(tmp_path):
    generator = random.Random(0)
    pieces = [*"aé¤Ã©€я中😀\u200b\u2028\x01\x85\n", "charset=cp1252 ", "+/v8"]
    for _ in range(300):
        text = "".join(generator.choices(pieces, k=generator.randrange(30)))
        (tmp_path / "a").write_bytes(text.encode())
        assert read_text(tmp_path / "a") == text


def test_windows_1252_is_never_misread(tmp_path):
    generator = random.Random(0)
    pieces = [*"éüñ \n,", " €", "n’t", "oak ", "caf", "charset=utf-8 "]
    for _ in range(100):
        text = "".join(generator.choices(pieces, k=generator.randrange(12)))
        (tmp_path / "a").write_bytes(text.encode("cp1252"))
        assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    "format", ["jsonl", "csv", "prodigy", "labelstudio", "doccano", "pubtator"]
)
def test_accents_that_were_taken_apart_shift_no_span(tmp_path, format):
    path, text = tmp_path / "gold", "Zoë met the mayor of Orléans, at last"
    wslabel.write([{"text": text, "spans": [[0, 3, "A"], [21, 28, "B"]]}], path, format=format)
    path.write_text(unicodedata.normalize("NFD", path.read_text("utf-8")), "utf-8")
    [document] = read_documents(path, format=format)
    marked = [document.text[span.start : span.end] for span in document.spans]
    assert [unicodedata.normalize("NFC", words) for words in marked] == ["Zoë", "Orléans"]


@pytest.mark.parametrize("start", [5, 6], ids=["would fit composed", "fits"])
def test_our_own_decomposed_text_comes_back_as_it_was(tmp_path, start):
    record = {"text": "cafe\u0301 oak tree", "spans": [[start, start + 3, "T"]]}
    wslabel.write([record], tmp_path / "a.jsonl")
    assert list(read_documents(tmp_path / "a.jsonl")) == list(read_documents([record]))


def test_a_header_above_conll_is_no_token(tmp_path):
    (tmp_path / "a.tsv").write_text("Token\tTag\nan\tO\noak\tB-TREE\n")
    [document] = read_documents(tmp_path / "a.tsv")
    assert (document.text, document.spans) == ("an oak", [wslabel.Span(3, 6, "TREE")])


@pytest.mark.parametrize("repeated", [3, 20_001])
def test_a_repeated_id_is_found_however_far_down(repeated):
    records = [{"id": id, "text": ""} for id in [*range(20_003), repeated]]
    with pytest.raises(WslabelError, match=rf"Item 20003: .* used \(Item {repeated}\)"):
        list(read_documents(records))


def test_an_accent_far_down_decides_the_encoding(tmp_path, caplog):
    text = "oak\n" * 100_000 + "café"
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.encode("cp1252")))
    assert read_text(tmp_path / "a.gz") == text
    assert "Windows-1252" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("é\n".encode() + "é\n".encode("cp1252"), "line 2.*mixes encodings"),
        ("an oak".encode("utf-16-le"), "byte-order mark"),
        (gzip.compress(b"an oak")[:-6], "incomplete gzip"),
    ],
    ids=["mixed", "unmarked", "cut"],
)
def test_bytes_that_cannot_be_decoded(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(WslabelError, match=message):
        read_text(tmp_path / "a")


def test_an_empty_export_is_reported(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("id,text\n")
    assert list(read_documents(tmp_path / "a.csv")) == read_terms(tmp_path / "a.csv") == []
    assert "no documents" in caplog.text and "no terms" in caplog.text


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def test_stray_files_in_a_folder(tmp_path, caplog):
    strays = [".DS_Store", ".git/a.txt", "Thumbs.db", "README.txt", "index.csv", "scan.jpg"]
    fill(tmp_path, dict.fromkeys([*strays, "b.TXT", "2020/a.txt"], "an oak"))
    assert [document.id for document in read_documents(tmp_path)] == ["b.TXT", "2020/a.txt"]
    assert "skipped 3 of 5 files (README.txt, index.csv, scan.jpg)" in caplog.text


def test_a_corpus_that_was_saved_among_its_texts_is_no_input(tmp_path):
    fill(tmp_path, {"a.txt": "an oak"})
    for _ in range(2):
        wslabel.index(tmp_path, tmp_path / "corpus")
        assert [document.id for document in wslabel.read(tmp_path / "corpus")] == ["a.txt"]


def test_a_folder_of_data_files(tmp_path):
    fill(tmp_path, {"a.jsonl": '{"text": "oak"}', "b.csv": "text\nash, elm"})
    assert [(d.id, d.text) for d in read_documents(tmp_path)] == [
        ("a.jsonl#0", "oak"),
        ("b.csv#0", "ash, elm"),
    ]


def test_a_folder_that_leaves_a_doubt(tmp_path):
    with pytest.raises(WslabelError, match="no file of a known format"):
        list(read_documents(tmp_path))
    fill(tmp_path, {"a.jsonl": '{"text": "oak"}', "b.txt": "ash"})
    with pytest.raises(WslabelError, match="--from text or --from jsonl"):
        list(read_documents(tmp_path))
    assert [document.text for document in read_documents(tmp_path, format="text")] == ["ash"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", " oak\r\n\r\nWashington, D.C.\r\noak"),
        ("a.json", '["oak", "Washington, D.C."]'),
        ("a.json", '{"NAME": ["oak", "Washington, D.C."]}'),
        ("a.json", '[{"Name": "oak", "n": 1}, {"Name": "Washington, D.C."}]'),
        ("a.jsonl", '{"text": "oak"}\n"Washington, D.C."'),
        ("a.txt", "oak\n\ufeffWashington, D.C.\n"),
        ("a.txt", "n\tName\n1\toak\n2\tWashington, D.C.\n"),
        ("a.csv", 'oak\n"Washington, D.C."\n'),
        ("a.csv", "My list\n\nTerm\noak\nWashington, D.C.\n"),
        ("a.csv", "n;Name\n1;oak\n;\n2;Washington, D.C.\n"),
    ],
)
def test_the_same_terms(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    assert read_terms(tmp_path / name) == ["oak", "Washington, D.C."]


def test_a_table_of_terms_must_say_which_column(tmp_path):
    (tmp_path / "a.csv").write_text("city,country\nLyon,France\n")
    with pytest.raises(WslabelError, match="no column is named 'term'"):
        read_terms(tmp_path / "a.csv")
    assert read_terms(tmp_path / "a.csv", "City") == ["Lyon"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.rtf", r"{\rtf1 oak}", "Save it as .txt"),
        ("a.txt", "oak\t12\nash\t7\n", "no column is named 'term'"),
        ("a.jsonl", '{"city": "Lyon"}', "line 1: a term is a string"),
    ],
)
def test_what_is_no_list_of_terms_is_not_read_as_one(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(WslabelError, match=message):
        read_terms(tmp_path / name)
