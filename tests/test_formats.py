"""Each format, read and written."""

import gzip
import json
import pickle
import random
from pathlib import Path

import pytest

from wslabel.errors import WslabelError
from wslabel.formats import (
    from_record,
    read_documents,
    to_record,
    tokenized_document,
    write_documents,
    writer_for,
)

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not in ../shared")

RECORD = {
    "id": "a",
    "text": "the mayor of Tucson",
    "spans": [
        {"start": 13, "end": 19, "label": "CITY", "sources": ["model"], "confidence": 0.5, "n": 1}
    ],
    "relations": [
        {
            "label": "Leads",
            "arguments": [{"name": "city", "start": 13, "end": 19, "label": "CITY"}],
            "sources": ["leads"],
        }
    ],
    "votes": [{"start": 13, "end": 19, "label": "CITY", "source": "teams", "veto": True}],
    "context": [{"start": 4, "end": 12}],
    "sentences": [{"start": 0, "end": 19}],
    "tokens": [
        {"start": 0, "end": 3, "tag": "DT", "edges": [{"head": 1, "label": "det"}]},
        {"start": 4, "end": 9, "lemma": "mayor", "edges": []},
    ],
    "meta": {"year": 2020},
}
CONLLU = """\
# newdoc id = d
# text = Oaks don't  fall.
1 Oaks oak NOUN NNS _ 4 nsubj _ _
2-3 don't _ _ _ _ _ _ _ _
2 do do AUX VBP _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 fall fall VERB VB _ 0 root _ SpaceAfter=No
4.1 fall _ _ _ _ _ _ _ _
5 . . PUNCT . _ 4 punct _ _

1 Go go VERB VB _ 0 root _ SpaceAfter=No
2 ! ! PUNCT . _ 1 punct _ _
"""


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return list(read_documents(tmp_path / name, **options))

    return read


def marked(document):
    return [(document.text[span.start : span.end], span.label) for span in document.spans]


def test_a_record_survives_the_round_trip(tmp_path):
    document = from_record(RECORD, "here", "0")
    assert to_record(document) == RECORD
    assert (document.votes[0].id, document.tokens.edges) == ("a", [(1, 0, "det")])
    for name in ("out.jsonl", "out.jsonl.gz"):
        write_documents([document], tmp_path / name)
        assert [*map(to_record, read_documents(tmp_path / name))] == [RECORD]


def test_no_spans_is_not_an_empty_list():
    documents = read_documents(["", {"text": "oak", "spans": []}, {"text": "ash", "id": 7}])
    assert [(d.id, d.spans) for d in documents] == [("0", None), ("1", []), ("7", None)]


def test_white_space_is_never_a_token():
    tokens = [[0, 1], [1, 2], {"start": 2, "end": 3, "tag": "X", "edges": [[0, "dep"]]}]
    [document] = read_documents([{"text": "a\nb", "tokens": tokens}])
    assert [(token.text, token.tag) for token in document.tokens] == [("a", None), ("b", "X")]
    assert document.tokens.edges == [(0, 1, "dep")]


def test_tokens_may_be_words_and_other_keys_may_share_our_names():
    [document] = read_documents([{"text": "(an  oak", "tokens": ["(", "an", "oak"], "votes": 12}])
    assert (document.tokens.starts, document.extra) == ([0, 1, 5], {"votes": 12})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": None}, '"text" is null'),
        ({"id": [1]}, '"id" is of type list'),
        ({"spans": "none"}, '"spans" is not a list'),
        ({"spans": [{"start": 0, "end": 3}]}, 'has no "label"'),
        ({"spans": [[0.5, 3, "X"]]}, 'item 1 of "spans"'),
        ({"spans": [[0, 99, "X"]]}, r"span 1 \(0, 99\) lies outside"),
        ({"spans": [[3, 3, "X"]]}, "does not end after"),
        ({"spans": [{"start": 3, "end": 9, "label": "X", "text": "secret"}]}, "UTF-16"),
        ({"votes": [{"start": -1, "end": 3, "label": "X", "source": "s"}]}, "vote 1"),
        ({"context": [[0, 99]]}, "context 1"),
        ({"sentences": [[0, 5], [4, 8]]}, "sentence 2"),
        ({"tokens": [[2, 8], [0, 1]]}, "token 2"),
        ({"tokens": ["other"]}, "do not spell"),
        ({"tokens": [{"start": 0, "end": 1, "edges": [[5, "dep"]]}]}, "an edge joins"),
    ],
)
def test_a_bad_record_is_named_and_not_quoted(read, fields, message):
    with pytest.raises(WslabelError, match=rf"a\.jsonl, line 3: .*{message}") as raised:
        read("a.jsonl", '{"text": "ok"}\n\n' + json.dumps({"text": "😀 secret oak", **fields}))
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "ok"}\n{"text": "secret', "line 2, column .* not valid JSON"),
        ("a.json", '[\n{"text": "secret"}\n{}]', "line 3, column .* not valid JSON"),
        ("a.jsonl", '{"review": "secret"}', "review.*--text-column"),
        ("a.jsonl", '{"id": 1, "text": ""}\n{"id": "1", "text": ""}', "line 2.*'1'.*line 1"),
        ("a.csv", "1,secret\n", "no column is named 'text'"),
        ("a.csv", "id,text\n1,secret, oak\n", "line 2: the row has 3 cells"),
        ("a.csv", 'id,text\n1,ok\n2,"secret\n3,oak\n', "line 3: a quoted cell"),
        ("a.csv", "text,Text\nsecret,b\n", "two columns"),
        ("a.txt", "a O\nb O\nsecret\nc B-X\n", "line 3: 1 columns"),
        ("a.conllu", "1\tsecret\n", "line 1: 2 columns"),
        ("a.conllu", "1 secret _ _ _ _ 2 dep _ _\n", "head of word 1"),
        ("wiki_00", '<doc id="1">\nsecret\n', "line 1: this <doc> is never closed"),
        ("a.docx", "PK\3\4\0\0secret", "damaged.*no Word file"),
        ("a.xlsx", "secret", "damaged.*no Excel file"),
        ("a.parquet", "secret", "damaged.*no Parquet file"),
        ("a.spacy", "secret", "damaged.*no spaCy DocBin file"),
        ("a.pdf", "%PDF-1.4 secret", "damaged.*no PDF file"),
        ("a.rtf", "{secret}", "Save it as .docx"),
        ("a.bin", "PK\3\4\0\0secret", "is not text"),
        ("a.ann", "T1\tX 0 6\tsecret", "has no text"),
        ("a.pubtator", "1|t|a\n1|a|b\n1\t0\tsecret\n", "line 3: not a line of PubTator"),
        ("a.pubtator", "1|t|a secret\n1\t1\t7\tsecret\tX\n", "line 1: .* not on the text"),
        ("a.json", '[{"data": {"text": "secret"}, "annotations": [1]}]', "item 1: .*Label Studio"),
        ("a.jsonl", '{"text": "secret", "label": [[0, 9, "X"]]}', "line 1: .*outside the text"),
    ],
)
def test_a_bad_file_is_named_and_not_quoted(read, name, text, message):
    with pytest.raises(WslabelError, match=f"{name}.*{message}") as raised:
        read(name, text)
    assert "secret" not in str(raised.value)


def test_a_text_in_place_of_a_path_is_not_quoted():
    with pytest.raises(WslabelError, match="The given string is not a file"):
        read_documents("She is a secret student. " * 50)


def test_documents_stream():
    def endless():
        while True:
            yield "oak"

    assert next(read_documents(endless())).id == "0"


def test_a_table_passes_its_columns_through(read):
    table = 'ID,Review,year,spans\n7,"an\noak",2020,"[[3, 6, ""TREE""]]"\n8,,2021,\n'
    first, second = read("a.csv", table, text_column="review")
    assert (first.id, marked(first), first.extra) == ("7", [("oak", "TREE")], {"year": "2020"})
    assert (second.text, second.spans) == ("", None)


def test_quotes_in_a_tsv_file_may_be_text(read):
    documents = read("a.tsv", 'id\ttext\n1\t"Tall" oak\n2\t"ash\n')
    assert [document.text for document in documents] == ['"Tall" oak', '"ash']


def test_conll_2003(read):
    lines = "-DOCSTART- -X- -X- O\n\n# a comment\n# SYM O O\nOak NNP B-NP I-T\n\nAsh NNP B-NP I-T\n"
    [document] = read("eng.train", lines)
    assert marked(document) == [("Oak", "T"), ("Ash", "T")]
    assert document.tokens.layers == {"tag": ["SYM", "NNP", "NNP"], "chunk": ["O", "B-NP", "B-NP"]}


def test_conll_counts_the_spans_that_it_changes(tmp_path, caplog):
    spans = [[0, 8, "ORG"], [0, 5, "TREE"]]
    documents = read_documents([{"text": "Birch Co.", "tokens": ["Birch", "Co."], "spans": spans}])
    write_documents(documents, tmp_path / "a.conll")
    assert "Birch\tI-ORG\nCo.\tI-ORG\n" in (tmp_path / "a.conll").read_text()
    assert "tokens they touch: 1" in caplog.text
    assert "a longer one: 1" in caplog.text


@pytest.mark.parametrize("name", ["a.jsonl", "a.conll", "a.conll.gz"])
def test_batches_encoded_apart_make_one_file(tmp_path, name):
    generator = random.Random(0)
    documents = []
    for number in range(200):
        words = generator.choices(["oak", "#", "=", "O", "é", '"', "\ufeff"], k=number % 7)
        cuts = sorted(generator.sample(range(len(words) + 1), min(len(words), 4)))
        spans = [(a, b, generator.choice("AB")) for a, b in zip(cuts, cuts[1:][: number % 4])]
        sentences = [words[:2], words[2:]]
        id = f"a &b=\t{number}#é"
        documents.append(tokenized_document(id, sentences, spans=spans if number % 9 else None))
    writer = pickle.loads(pickle.dumps(writer_for(tmp_path / name)))
    with writer.open() as add:
        add(writer.encode(documents[:50]))
        add(writer.encode(documents[50:]))
    again = read_documents(tmp_path / name)
    assert [(d.id, d.text, d.spans) for d in again] == [(d.id, d.text, d.spans) for d in documents]


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("a.io", "I I I O"),
        ("a.conll", "I I B O"),
        ("a.iob1", "I I B O"),
        ("a.iob2", "B I B O"),
        ("a.bilou", "B L U O"),
        ("a.iobes", "B E S O"),
    ],
)
def test_conll_schemes(tmp_path, name, tags, caplog):
    spans = [(0, 2, "TREE"), (2, 3, "TREE")]
    write_documents([tokenized_document("a", [[*"wxyz"]], spans=spans)], tmp_path / name)
    assert " ".join(line[2] for line in (tmp_path / name).read_text().split("\n")[2:6]) == tags
    assert ("fused" in caplog.text) == (name == "a.io")


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("out.docx", None, r"\.docx.*\.jsonl"),
        (None, "brat", "-o FOLDER"),
        ("out.ann", None, "-o FOLDER"),
        ("out.xlsx.gz", None, "cannot be gzipped"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused(name, format, message):
    with pytest.raises(WslabelError, match=message):
        writer_for(name, format)


def test_conllu(read):
    [document] = read("a.conllu", CONLLU)
    assert (document.id, document.text) == ("d", "Oaks don't  fall. Go!")
    assert document.sentences == [(0, 17), (18, 21)]
    token = document.tokens[2]
    assert (token.text, token.lemma, token.tag, token.pos) == ("n't", "not", "RB", "PART")
    assert document.tokens.edges[::4] == [(3, 0, "nsubj"), (5, 6, "punct")]


def test_odinson(tmp_path):
    def sentence(raw, word):
        fields = [{"name": "raw", "tokens": raw}, {"name": "word", "tokens": word}]
        graph = {"name": "dependencies", "edges": [[1, 0, "punct"]], "roots": [1]}
        return {"numTokens": 2, "fields": [*fields, {"name": "tag", "tokens": ["A", "B"]}, graph]}

    plain, bracket = sentence(["-", "oak"], ["-", "oak"]), sentence(["(", "a"], ["-LRB-", "a"])
    first = {"id": "a", "metadata": [], "sentences": [plain]}
    second = {"id": "b", "metadata": [], "sentences": [plain, bracket]}
    (tmp_path / "a.json").write_text(json.dumps(first, indent=2))
    (tmp_path / "b.json.gz").write_bytes(gzip.compress(json.dumps(second).encode()))
    a, b = read_documents(tmp_path)
    assert (a.id, a.tokens.layers) == ("a", {"tag": ["A", "B"]})
    assert (b.text, b.tokens[2].word) == ("- oak ( a", "-LRB-")
    assert b.tokens.edges == [(1, 0, "punct"), (3, 2, "punct")]


def test_wikiextractor(read):
    [document] = read("wiki_00", '<doc id="7" title="A &amp; B">\nA & B\n\n1 < 2\n\n</doc>\n')
    assert to_record(document) == {"id": "7", "text": "A & B\n\n1 < 2", "title": "A & B"}


@needs_data
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("wikigold", (145, 1696, 3558)),
        ("ud-ewt", (318, 2001, 0)),
        ("prodigy-fashion/fashion_brands_eval.jsonl", (500, 0, 238)),
        ("bc5cdr/CDR_DevelopmentSet.PubTator.txt", (500, 0, 9591)),
        ("substanreview/annotation_IAA/annotator_1.jsonl", (50, 0, 320)),
        ("wikipedia-en", (3052, 0, 0)),
    ],
)
def test_public_files(name, counts):
    documents = list(read_documents(DATA / name))
    sentences = sum(len(document.sentences or ()) for document in documents)
    spans = sum(len(document.spans or ()) for document in documents)
    assert (len(documents), sentences, spans) == counts
    assert all(from_record(to_record(document), "", "") == document for document in documents)


@needs_data
def test_experiment_loaders():
    from experiments.data import load

    assert marked(load("wikiwars", "train")[0])[0] == ("September 1, 1939", "TIMEX2")
    assert len(load("wikiwars", "test")) == 6
    reviews = load("laptopreview-weak", "test", votes=True)
    assert (len(reviews), sum(len(review.spans) for review in reviews)) == (800, 653)
    assert len({vote.source for review in reviews for vote in review.votes}) == 3
    assert not any(sentence.votes for sentence in load("wikigold-weak", "dev"))
