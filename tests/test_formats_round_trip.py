"""Every span comes back on its own characters, or the writer says what it changed."""

import pickle
import random
import re
from dataclasses import replace
from itertools import islice, pairwise

import pytest

from tests.test_formats import DATA, RECORD, needs_data
from wslabel.document import Document, Span, Tokens
from wslabel.errors import WslabelError
from wslabel.formats import (
    FORMATS,
    from_record,
    read_documents,
    to_record,
    write_documents,
    writer_for,
)

WORDS = [
    *[
        "oak",
        "Zürich",
        "cafe\u0301",
        "😀",
        "👩‍🔬x",
        "𝒜",
        "樫の木",
        "co\xadop",
        "\u200b",
        "#",
        "_",
        "O",
    ],
    *["=1+1", "'=A1", "-", "@a", '"', "'", ",", ";", "a|t|b", "\\n", "_x000D_", "<a&b>", "\x07"],
]
GAPS = [" "] * 8 + ["", "  ", "\n", "\n\n", " \t", "\r\n", "\r", "\xa0", "\u2028", "\x0c", "\u3000"]
IDS = ["{}", "a/{}.txt", "../{}", "/{}", "É é:{}#", "={}", "A{}", "README/{}", "x" * 300 + "{}"]

EXACT = ["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "labelstudio", "doccano", "prodigy"]
EXACT += ["docbin"]
TAGGED = ["conll", "iob1", "iob2", "bilou", "iobes", "conllu"]


def random_documents(seed, on_tokens):
    """Spans lie anywhere and overlap, or with `on_tokens`, lie apart on whole tokens."""
    generator = random.Random(seed)
    for number in range(120):
        text, starts, ends = generator.choice(["", "", " ", "\n "]), [], []
        for word in generator.choices(WORDS, k=number % 9 + on_tokens):
            starts.append(len(text))
            ends.append(len(text + word))
            text += word + generator.choice(GAPS)
        if on_tokens:
            cuts = sorted(generator.sample(range(len(starts) + 1), min(len(starts) + 1, 5)))
            bounds = [(starts[a], ends[b - 1]) for a, b in pairwise(cuts)]
        else:
            bounds = [sorted(generator.sample(range(len(text) + 1), 2)) for _ in text[:5]]
        spans = [Span(*pair, generator.choice(["A", "B-é"])) for pair in bounds]
        spans = [span for span in dict.fromkeys(spans) if generator.random() < 0.7]
        id = generator.choice(IDS).format(number)
        yield Document(id, text, spans if number % 11 else None, Tokens(text, starts, ends))


def round_trip(documents, folder, format, name=None):
    """As `label` writes: batches are encoded apart, as if in other processes."""
    path = folder / (name or "out" + (*FORMATS[format].suffixes, ".jsonl")[0].replace(".ann", ""))
    writer = pickle.loads(pickle.dumps(writer_for(path, format)))
    with writer.open() as add:
        for part in (documents[:50], [], documents[50:]):
            add(pickle.loads(pickle.dumps(writer.encode(part))))
    return list(read_documents(path))


def plain(documents):
    return [(document.id, document.text, document.spans) for document in documents]


def characters(document):
    """Each span as a range of the characters that are not white space."""

    def count(offset):
        return len("".join(document.text[:offset].split()))

    spans = document.spans
    return spans and [(count(span.start), count(span.end), span.label) for span in spans]


def test_every_written_format_is_tested():
    written = {name for name, format in FORMATS.items() if format.output}
    assert written == {*EXACT, *TAGGED, "io", "brat", "pubtator"}


@pytest.mark.parametrize("format", EXACT)
def test_any_span_comes_back_exactly(tmp_path, format):
    documents = list(random_documents(0, on_tokens=False))
    assert plain(round_trip(documents, tmp_path, format)) == plain(documents)


@pytest.mark.parametrize("format", TAGGED)
def test_spans_on_tokens_come_back_from_tags(tmp_path, format, caplog):
    documents = list(random_documents(1, on_tokens=True))
    again = round_trip(documents, tmp_path, format)
    assert [(d.id, characters(d)) for d in again] == [(d.id, characters(d)) for d in documents]
    assert not caplog.text
    if format == "conllu":
        assert plain(again) == plain(documents)


@pytest.mark.parametrize("format", [*TAGGED, "io"])
def test_tags_count_each_span_that_they_lose(tmp_path, format, caplog):
    documents = list(random_documents(2, on_tokens=False))
    again = round_trip(documents, tmp_path, format)
    kept_ids = {document.id for document in again}
    before = sum(len(d.spans or ()) for d in documents if d.id in kept_ids)
    counted = sum(map(int, re.findall(r"spans (?:left out|fused).*: (\d+)", caplog.text)))
    assert 0 < counted == before - sum(len(document.spans or ()) for document in again)
    empty = sum(map(int, re.findall(r"no words: (\d+)", caplog.text)))
    assert empty == len(documents) - len(again)


def test_brat_changes_only_line_breaks_at_the_ends_of_spans(tmp_path, caplog):
    documents = list(random_documents(3, on_tokens=False))
    again = round_trip(documents, tmp_path, "brat")
    changed = 0
    for document in documents:
        for span in [*(document.spans or ())]:
            own = document.text[span.start : span.end]
            if (trimmed := own.strip("\n\r\x0c\u2028")) != own:
                start, at = span.start + own.index(trimmed), document.spans.index(span)
                moved = replace(span, start=start, end=start + len(trimmed))
                document.spans[at : at + 1] = [moved] * bool(trimmed)
                changed += 1
    assert plain(again) == plain(documents)
    assert 0 < changed == sum(map(int, re.findall(r"line breaks.*: (\d+)", caplog.text)))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_pubtator_changes_only_line_breaks(tmp_path, caplog):
    documents = list(random_documents(4, on_tokens=False))
    assert plain(round_trip(documents, tmp_path, "pubtator")) == [
        (d.id, re.sub("[\r\n]", " ", d.text), d.spans or []) for d in documents
    ]
    assert "line breaks became spaces" in caplog.text and "never annotated" in caplog.text


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.json.gz", "a.csv.gz", "a.conllu.gz"])
def test_gzip(tmp_path, name):
    documents = list(random_documents(5, on_tokens=True))
    assert plain(round_trip(documents, tmp_path, None, name)) == plain(documents)
    assert (tmp_path / name).read_bytes()[:2] == b"\x1f\x8b"


@pytest.mark.parametrize("format", [*EXACT, *TAGGED, "pubtator"])
def test_no_documents_make_a_file_that_opens(tmp_path, format):
    assert round_trip([], tmp_path, format) == []


@pytest.mark.parametrize("format", [*EXACT, *TAGGED, "brat", "pubtator"])
def test_a_label_with_a_space_survives_or_is_refused_by_name(tmp_path, format):
    documents = [
        *read_documents([{"text": "oak", "tokens": ["oak"], "spans": [[0, 3, "TREE NAME"]]}])
    ]
    if format in (*TAGGED, "brat"):
        with pytest.raises(WslabelError, match="'TREE NAME'"):
            round_trip(documents, tmp_path, format)
        assert not [*tmp_path.iterdir()]
    else:
        assert plain(round_trip(documents, tmp_path, format)) == plain(documents)


@pytest.mark.parametrize("format", [name for name in EXACT if name != "doccano"])
def test_results_keep_their_sources_and_fields(tmp_path, format):
    span = {"start": 3, "end": 6, "label": "TREE", "sources": ["a, b", "model"], "confidence": 0.5}
    record = {"id": "a", "text": "an oak", "spans": [span], "writer": "Ana"}
    document = from_record({**record, "tokens": ["an", "oak"]}, "", "")
    [again] = round_trip([document], tmp_path, format)
    assert to_record(replace(again, tokens=None, sentences=None)) == record


@pytest.mark.parametrize("format", [*EXACT, "conll", "conllu", "brat", "pubtator"])
def test_each_other_part_comes_back_or_is_named(tmp_path, format, caplog):
    document = from_record(RECORD, "", "")
    [again] = round_trip([document], tmp_path, format)
    for part, name in [("votes", "votes"), ("context", "context"), ("extra", "other fields")]:
        kept = getattr(again, part) == getattr(document, part) or "meta" in getattr(again, part)
        assert kept != (f"whose {name}" in caplog.text)
    assert bool(again.relations) != ("relations" in caplog.text)


@needs_data
@pytest.mark.parametrize(
    ("name", "options", "formats"),
    [
        ("because-brat", {}, ["brat", "parquet"]),
        ("bc5cdr/CDR_TrainingSet.PubTator.txt", {}, ["pubtator", "labelstudio"]),
        ("substanreview/annotation_final/test.jsonl", {"text_column": "review"}, ["doccano"]),
        ("prodigy-fashion/fashion_brands_eval.jsonl", {}, ["prodigy"]),
    ],
)
def test_public_files(tmp_path, name, options, formats):
    documents = list(read_documents(DATA / name, **options))[:50]
    for format in formats:
        again = round_trip(documents, tmp_path, format)
        assert plain(again) == plain(documents)
        assert [d.relations for d in again] == [d.relations for d in documents]


@needs_data
@pytest.mark.parametrize("name", ["a.conllu", "a.spacy"])
def test_a_treebank_keeps_its_layers_and_edges(tmp_path, name):
    documents = list(islice(read_documents(DATA / "ud-ewt"), 15))
    for document in documents if name == "a.spacy" else ():
        del document.tokens.layers["morph"]  # spaCy sorts the features
    write_documents(documents, tmp_path / name)
    assert [*map(to_record, read_documents(tmp_path / name))] == [*map(to_record, documents)]
