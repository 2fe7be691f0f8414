"""Damaged files give sound documents or a message that says where, why and what to do."""

import copy
import gzip
import json
import os
import random
import re

import pytest

from wslabel.errors import WslabelError
from wslabel.formats import files, read_documents, read_terms, write_documents, writer_for
from wslabel.formats.checks import check_document

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 120))  # for each format

TEXT = "Secret é 😀 secret oak"
TOKENS = [
    {"start": word.start(), "end": word.end(), "tag": "NN", "edges": [[0, "dep"]] * bool(number)}
    for number, word in enumerate(re.finditer(r"\S+", TEXT))
]
ARGUMENTS = [
    {"name": "a", "start": 0, "end": 6, "label": "X"},
    {"name": "b", "start": 18, "end": 21},
]
RECORDS = [
    {
        "id": "a",
        "text": TEXT,
        "spans": [[0, 6, "X"], {"start": 11, "end": 21, "label": "Y", "confidence": 0.5}],
        "tokens": TOKENS,
        "sentences": [[0, 10], [11, 21]],
        "votes": [{"start": 0, "end": 6, "label": "X", "source": "s", "veto": True}],
        "relations": [{"label": "R", "arguments": ARGUMENTS, "sources": ["r"]}],
        "context": [[7, 8]],
    },
    {"id": "b", "text": "secret", "tokens": ["secret"], "spans": [], "year": 2020},
]
REGION = {"id": "r", "value": {"start": 0, "end": 6, "text": "Secret", "labels": ["X"]}}
LINK = {"type": "relation", "from_id": "r", "to_id": "r", "labels": ["R"]}
SPAN = {"start": 0, "end": 6, "label": "X"}
FIELDS = [
    {"name": "raw", "tokens": ["a", "secret"]},
    {"name": "dependencies", "edges": [[0, 1, "d"]]},
]
# What other programs write, and our writers do not.
FOREIGN = {
    "odinson": {"id": "a", "metadata": [], "sentences": [{"fields": FIELDS}, {"fields": FIELDS}]},
    "labelstudio-export": {"data": {"text": TEXT}, "annotations": [{"result": [REGION, LINK]}]},
    "labelstudio-min": {"text": TEXT, "label": [REGION["value"]], "annotation_id": 1},
    "doccano-relations": {
        "text": TEXT,
        "entities": [{"id": 1, "start_offset": 0, "end_offset": 6, "label": "X"}],
        "relations": [{"type": "R", "from_id": 1, "to_id": 1}],
    },
    "prodigy-relations": {
        "text": TEXT,
        "answer": "accept",
        "spans": [{**SPAN, "text": "Secret"}],
        "relations": [{"label": "R", "head_span": SPAN, "child_span": SPAN}],
    },
}
WIKI = f'<doc id="1" title="A">\n{TEXT}\n</doc>\n<doc id="2">\n{TEXT}\n</doc>\n'
ODD_BYTES = [
    *(bytes([byte]) for byte in b"\t\n\r \"',;:|#-_=[]{}\\01\0\x81\xff"),
    *(odd.encode() for odd in ["²", "٣", "\ufeff", "\x85", "\xa0", "\u0301", "-1", "9" * 5000]),
    *(b"\\ud800", b"-DOCSTART-", b"1-9\t", b"E1\tR:E1\n", b"# newdoc\n", b"[" * 3000, b"B-"),
]
ODD_VALUES = [None, True, -1, 0, 2, 1.5, 1e300, 2**63, "", " ", "x", "1e999", [], {}, [[]], [None]]
ODD_VALUES += [{"a": 1}, ["x"], [1, 2, 3], json.loads("[" * 300 + "]" * 300)]


def damaged_bytes(content, generator):
    for _ in range(generator.randint(1, 3)):
        at, lines = generator.randrange(len(content) + 1), content.split(b"\n")
        line, other = generator.choices(range(len(lines)), k=2)
        content = generator.choice(
            [
                content[:at],
                content[:at] + content[at + generator.randint(1, 4) :],
                content[:at] + generator.choice(ODD_BYTES) + content[at:],
                content[:at] + generator.choice(ODD_BYTES) + content[at + 1 :],
                b"\n".join([*lines[:line], *lines[line + 1 :]]),
                b"\n".join([*lines[:line], lines[other], *lines[line:]]),
            ]
        )
    return content


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damaged_json(records, generator):
    parent, key = generator.choice([*places(records := copy.deepcopy(records))])
    if generator.random() < 0.2:
        del parent[key]
    else:
        parent[key] = generator.choice(ODD_VALUES)
    return json.dumps(records).encode()


def check(path, source=None, **options):
    """Returns the documents, if the file is read at all."""
    try:
        documents = list(read_documents(source or path, **options))
    except WslabelError as error:
        message = str(error).replace(str(path.parent), "")
        assert path.stem in message and "secret" not in message.lower() and len(message) < 600
        assert re.search(r"[.)] [A-Z]|; [a-z]", message), "a cause, then a fix"
        return []
    for document in documents:
        check_document(document, "a document that was read")
    return documents


def check_writing(documents, path, format):
    try:
        writer = writer_for(path, format)
        writer.encode(documents)
    except WslabelError as error:
        assert "secret" not in str(error).lower()


@pytest.mark.parametrize(
    "format", ["jsonl", "json", "csv", "tsv", "conll", "conllu", "pubtator", "wikiextractor"]
)
def test_damaged_lines(tmp_path, format):
    generator, path = random.Random(0), tmp_path / "damaged"
    if format == "wikiextractor":
        path.write_text(WIKI, "utf-8")
    else:
        write_documents(read_documents(RECORDS), path, format)
    content, outcomes = path.read_bytes(), set()
    for _ in range(ROUNDS):
        path.write_bytes(damaged_bytes(content, generator))
        outcomes.add(bool(check(path, format=generator.choice([format, format, None]))))
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["a.ann", "a.txt", ".wslabel-brat.json"])
def test_a_damaged_brat_folder(tmp_path, name):
    generator, folder = random.Random(0), tmp_path / "brat"
    write_documents(read_documents(RECORDS), folder, "brat")
    content = (folder / name).read_bytes()
    for _ in range(ROUNDS // 2):
        (folder / name).write_bytes(damaged_bytes(content, generator))
        check(folder / name, folder)


@pytest.mark.parametrize("format", ["json", "labelstudio", "doccano", "prodigy", *FOREIGN])
def test_json_of_another_shape(tmp_path, format):
    generator, path = random.Random(0), tmp_path / "damaged.json"
    records = [FOREIGN.get(format)]
    if format not in FOREIGN:
        write_documents(read_documents(RECORDS), path, format)
        lines = path.read_bytes().splitlines()
        records = json.loads(path.read_bytes()) if lines[0] == b"[" else [*map(json.loads, lines)]
    outputs = ["jsonl", "conll", "conllu", "brat", "pubtator", "labelstudio", "doccano", "prodigy"]
    for _ in range(ROUNDS):
        path.write_bytes(damaged_json(records, generator))
        check_writing(check(path), tmp_path / "out", generator.choice(outputs))


@pytest.mark.parametrize("name", ["damaged.xlsx", "damaged.parquet", "damaged.jsonl.gz"])
def test_damaged_binary_files(tmp_path, name):
    generator, path = random.Random(0), tmp_path / name
    write_documents(read_documents(RECORDS), path)
    content = path.read_bytes()
    for _ in range(ROUNDS // 6):
        path.write_bytes(damaged_bytes(content, generator))
        check(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terms.txt", "oak\nsea salt\n"),
        ("terms.csv", 'n;term\n1;oak\n2;"sea salt"\n'),
        ("terms.csv", 'oak\n"sea salt"\n'),
        ("terms.json", '[{"name": "oak"}, "sea salt"]'),
    ],
)
def test_a_damaged_term_list(tmp_path, name, text):
    generator, path = random.Random(0), tmp_path / name
    for _ in range(ROUNDS // 2):
        path.write_bytes(damaged_bytes(text.encode(), generator))
        try:
            assert all(term == term.strip() != "" for term in read_terms(path))
        except WslabelError as error:
            assert name in str(error)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "' + b"a" * 300_000, "a line has over 100,000 characters"),
        ("a.txt", b"an oak\n" * 50_000, "read whole, and has over 100,000 characters"),
        ("a.json", b'[{"text": "", "a": ' + b"[" * 2000 + b"]" * 2000 + b"}]", "line 1.*depth"),
    ],
    ids=["line", "file", "nesting"],
)
def test_limits(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(files, "LONGEST_READ", 100_000)
    (tmp_path / name).write_bytes(gzip.compress(content))
    with pytest.raises(WslabelError, match=f"{name}.*{message}"):
        list(read_documents(tmp_path / name))
