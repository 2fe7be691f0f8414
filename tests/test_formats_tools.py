"""Files as the annotation tools and spaCy write them, and ours as those read them."""

import json

import pytest

import wslabel
from tests.support import read_jsonl, run, write_jsonl
from tests.test_formats import DATA, marked, needs_data
from wslabel.document import Span
from wslabel.errors import WslabelError
from wslabel.formats import read_documents, write_documents


def arrows(document):
    return [
        (
            relation.label,
            *(f"{a.name}:{document.text[a.start : a.end]}" for a in relation.arguments),
        )
        for relation in document.relations
    ]


@pytest.fixture
def read(tmp_path):
    def read(records, **options):
        return list(read_documents(write_jsonl(tmp_path / "a.jsonl", records), **options))

    return read


def brat(folder, text, annotations):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    [document] = read_documents(folder)
    return document


def test_brat_events_relations_and_discontinuous_spans(tmp_path, caplog):
    lines = [
        "T1\tCause 0 2;7 11\tSo that",
        "T2\tPart 3 6\twet",
        "T3\tPart 12 14;15 19\tit fell",
        "E1\tCause:T1 Why:T2 What:T3",
        "R1\tSame Arg1:E1 Arg2:T2\t",
        "*\tEquiv T2 T3",
        "A1\tSure E1",
    ]
    document = brat(tmp_path, "So wet that it\nfell", "\n".join(lines))
    assert document.id == "a.txt"
    assert [text for text, _ in marked(document)] == ["So", "that", "wet", "it\nfell"]
    assert arrows(document) == [
        ("Cause", "trigger:So", "trigger:that", "Why:wet", "What:it\nfell"),
        ("Same", "Arg1:So", "Arg1:that", "Arg2:wet"),
        ("Equiv", "member:wet", "member:it\nfell"),
    ]
    assert "each part: 1" in caplog.text and "notes left out: 1" in caplog.text
    write_documents([document], tmp_path / "out", "brat")
    assert (tmp_path / "out/a.ann").read_text().split("\n")[:3] == lines[:3]
    assert (
        "[events]\nCause\tWhat*:<ANY>, Why*:<ANY>" in (tmp_path / "out/annotation.conf").read_text()
    )


def test_brat_keeps_a_span_across_a_line_break(tmp_path):
    document = {"text": "sea\n salt", "spans": [[0, 9, "FOOD"]]}
    wslabel.write([document], tmp_path / "out", format="brat")
    assert (tmp_path / "out/0.ann").read_text() == "T1\tFOOD 0 3;4 9\tsea  salt\n"
    assert [(d.id, d.spans) for d in read_documents(tmp_path / "out")] == [
        ("0", [Span(0, 9, "FOOD")])
    ]


@pytest.mark.parametrize(
    ("saved", "start"),
    [
        ("é😀\n\nan oak", 7),
        ("é😀\n\nan oak", 8),  # UTF-16 units
        ("é😀\n\nan oak", 11),  # bytes
        ("é😀\n\nan oak", 9),  # annotated with CRLF, and converted since
        ("é😀\r\n\r\nan oak", 9),
        ("é😀\r\n\r\nan oak", 7),  # the other way
        ("\ufeffé😀\r\n\r\nan oak", 10),
    ],
)
def test_brat_offsets_however_they_were_counted(tmp_path, saved, start):
    document = brat(tmp_path, saved, f"T1\tTREE {start} {start + 3}\toak\r\n")
    assert (document.text, document.spans) == ("é😀\n\nan oak", [Span(7, 10, "TREE")])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T1\tX 5 11\tsecret", r"\(5, 11\) is not on the text"),
        ("T1\tX 0 1;5 11\ta secret", r"\(0, 11\) is not on the text"),
        ("T1\tX 0 1;5 11\ta  secret", r"is not on the text"),
        ("T1\tX two 8\tsecret", "line 1: not a brat annotation"),
        ("R1\tX Arg1:T1 Arg2:T2", "line 1: an argument"),
    ],
)
def test_brat_never_shifts_a_span(tmp_path, line, message):
    with pytest.raises(WslabelError, match=rf"a\.ann.*{message}") as raised:
        brat(tmp_path, "a secret letter", line)
    assert "secret" not in str(raised.value)


def test_brat_texts_become_gold_as_they_are_annotated(tmp_path):
    wslabel.write(["an oak", "an ash"], tmp_path / "out.brat")
    (tmp_path / "out.brat/1.ann").write_text("T1\tTREE 3 6\tash\n")
    assert [d.spans for d in read_documents(tmp_path / "out.brat")] == [None, [Span(3, 6, "TREE")]]
    assert marked(*read_documents(tmp_path / "out.brat/1.ann")) == [("ash", "TREE")]
    assert [d.spans for d in read_documents(tmp_path / "out.brat", format="text")] == [None, None]


def test_brat_replaces_no_annotators_work(tmp_path):
    brat(tmp_path, "an oak", "T1\tTREE 3 6\toak\n")
    with pytest.raises(WslabelError, match="holds other files"):
        wslabel.write(["an ash"], tmp_path, format="brat")
    for _ in range(2):
        wslabel.write(["an ash"], tmp_path / "out.brat")
    (tmp_path / "out.brat/0.ann").write_text("T1\tTREE 3 6\tash\n")
    with pytest.raises(WslabelError, match="changed since"):
        wslabel.write(["an ash"], tmp_path / "out.brat")


@needs_data
def test_because():
    documents = list(read_documents(DATA / "because-brat"))
    whole = {
        (document.id, span.extra.get("part_of", number))
        for document in documents
        for number, span in enumerate(document.spans)
    }
    assert (len(documents), len(whole)) == (15, 2181)


def region(id, start, end, text, *labels):
    value = {"start": start, "end": end, "text": text, "labels": labels}
    return {"id": id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


@pytest.mark.parametrize("shift", [0, 1])  # before version 1.4 it counted UTF-16 units
def test_label_studio(read, shift, caplog):
    result = [
        region("a", 2 + shift, 10 + shift, "sea\\nsalt", "FOOD", "MINERAL"),
        region("b", 11 + shift, 14 + shift, "oak", "TREE"),
        {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left", "labels": ["near"]},
        {"type": "choices", "value": {"choices": ["Good"]}},
    ]
    data = {"body": "😀 sea\nsalt oak"}
    done, skipped, unseen = read(
        [
            {
                "id": 1,
                "data": data,
                "annotations": [{"result": result, "ground_truth": True}, {"result": []}],
            },
            {"id": 2, "data": data, "annotations": [{"result": [], "was_cancelled": True}]},
            {
                "id": 3,
                "data": {**data, "id": "c"},
                "annotations": [],
                "predictions": [{"result": result}],
            },
        ]
    )
    assert marked(done) == [("sea\nsalt", "FOOD"), ("sea\nsalt", "MINERAL"), ("oak", "TREE")]
    assert arrows(done) == [("near", "head:oak", "child:sea\nsalt")]
    assert [(d.id, d.spans) for d in (skipped, unseen)] == [("2", None), ("c", None)]
    assert "nor relations: 1" in caplog.text


def test_label_studios_flat_exports(tmp_path, read):
    label = [region("a", 3, 6, "oak", "TREE")["value"]]
    task = {"annotator": 1, "annotation_id": 4}
    found = read([{"text": "😀 oak", "ner": label, **task}, {"text": "hi", **task}])
    cell = json.dumps(label).replace('"', '""')
    table = f'annotation_id,annotator,id,label,text\n4,1,1,"{cell}",😀 oak\n5,1,2,,hi\n,,3,,ho\n'
    (tmp_path / "a.csv").write_text(table, "utf-8")
    found += read_documents(tmp_path / "a.csv")
    assert [d.spans for d in found] == [[Span(2, 5, "TREE")], []] * 2 + [None]


def test_label_studio_gets_results_as_predictions(tmp_path):
    gold, result = Span(2, 5, "TREE"), Span(2, 5, "TREE", ("trees",))
    documents = [wslabel.Document(id, "😀 oak", [span]) for id, span in zip("ab", (gold, result))]
    wslabel.write(documents, tmp_path / "a.json", format="label-studio")
    first, second = json.loads((tmp_path / "a.json").read_bytes())
    [written] = first["annotations"][0]["result"]
    assert written == json.loads(json.dumps(region("s0", 2, 5, "oak", "TREE")))
    assert [*second] == ["data", "predictions"]


def test_doccano(read):
    entities = [
        {"id": 7, "label": "TREE", "start_offset": 0, "end_offset": 3},
        {"id": 9, "label": "BIRD", "start_offset": 4, "end_offset": 7},
    ]
    relations = [{"id": 1, "from_id": 9, "to_id": 7, "type": "in"}]
    empty, listed, old, linked = read(
        [
            {"text": "hi", "label": []},
            {"text": "an oak", "label": [[3, 6, "TREE"]]},
            {"data": "an oak", "label": [[3, 6, "TREE"]]},
            {"text": "oak owl", "entities": entities, "relations": relations},
        ]
    )
    assert (empty.spans, marked(listed), marked(old)) == ([], [("oak", "TREE")], [("oak", "TREE")])
    assert arrows(linked) == [("in", "head:owl", "child:oak")]


def test_doccano_counts_utf16_units_and_scripts_do_not(tmp_path, read, caplog):
    text = "😀😀 birch trees"
    assert marked(*read([{"text": text, "label": [[5, 10, "T"]]}])) == [("birch", "T")]
    assert not caplog.text
    [document] = read([{"text": text, "label": [[3, 8, "T"]]}])
    assert marked(document) == [("birch", "T")] and "other units" in caplog.text
    wslabel.write([document], tmp_path / "out.jsonl", format="doccano")
    assert read_jsonl(tmp_path / "out.jsonl")[0]["label"] == [[5, 10, "T"]]


def test_accents_that_were_decomposed_since_shift_no_span(tmp_path, read):
    text, name = "Zoe\u0308 in Zu\u0308rich", "Zu\u0308rich"
    assert marked(*read([{"text": text, "label": [[7, 13, "CITY"]]}])) == [(name, "CITY")]
    (tmp_path / "in").mkdir()
    assert marked(brat(tmp_path / "in", text, "T1\tCITY 7 13\tZ\xfcrich")) == [(name, "CITY")]


def test_a_list_of_classes_is_not_doccanos_spans(read):
    documents = read([{"text": "a", "labels": []}, {"text": "b", "labels": ["good"]}])
    assert [(d.spans, d.extra["labels"]) for d in documents] == [(None, []), (None, ["good"])]


def test_prodigy_answers(read):
    oak, owl = ({"start": at, "end": at + 3, "label": "X"} for at in (0, 4))
    task = {"text": "oak owl", "_input_hash": 1, "_view_id": "ner_manual"}
    relations = [{"head": 0, "child": 1, "head_span": oak, "child_span": owl, "label": "has"}]
    accepted, empty, rejected, ignored = read(
        [
            {
                **task,
                "answer": "accept",
                "spans": [oak, {**owl, "answer": "reject"}],
                "relations": relations,
            },
            {**task, "answer": "accept"},
            {**task, "answer": "reject", "spans": [oak]},
            {**task, "answer": "ignore", "spans": []},
        ]
    )
    assert (marked(accepted), arrows(accepted)) == (
        [("oak", "X")],
        [("has", "head:oak", "child:owl")],
    )
    assert (empty.spans, rejected.spans, ignored.spans) == ([], None, None)


def test_prodigy_gets_tokens_that_fit_the_spans(tmp_path):
    record = {"text": "two\noaks here", "spans": [[0, 7, "X"]]}
    wslabel.write([record], tmp_path / "a.jsonl", format="prodigy")
    [task] = read_jsonl(tmp_path / "a.jsonl")
    words = [token["text"] + " " * token["ws"] for token in task["tokens"]]
    assert words == ["two", "\n", "oak", "s ", "here"]
    assert task["spans"] == [{"start": 0, "end": 7, "label": "X", "token_start": 0, "token_end": 2}]


def test_spacy_reads_our_docbin_and_conllu(tmp_path):
    import spacy
    from spacy.training import Corpus
    from spacy.training.converters import conllu_to_docs

    record = {"text": "An old oak.  It fell.", "spans": [[2, 10, "TREE"], [7, 10, "WOOD"]]}
    for name in ("a.spacy", "a.conllu"):
        wslabel.write([record], tmp_path / name)
    [example] = Corpus(tmp_path / "a.spacy")(spacy.blank("en"))
    assert example.get_aligned_ner()[:4] == ["O", "B-TREE", "L-TREE", "O"]
    assert [span.text for span in example.reference.spans["sc"]] == [" old oak", "oak"]
    [doc] = conllu_to_docs((tmp_path / "a.conllu").read_text(), no_print=True)
    assert [(span.text, span.label_) for span in doc.ents] == [("old oak", "TREE")]


def test_a_docbin_of_spacys_own(tmp_path):
    import spacy

    docs = [*spacy.blank("en").pipe(["an  oak", "an ash", "an elm"])]
    docs[0].ents = [docs[0].char_span(4, 7, "TREE")]
    docs[1].spans["trees"] = [docs[1].char_span(3, 6, "TREE")]
    spacy.tokens.DocBin(docs=docs).to_disk(tmp_path / "a.spacy")
    found = [document.spans for document in read_documents(tmp_path / "a.spacy")]
    assert found == [[Span(4, 7, "TREE")], [Span(3, 6, "TREE")], None]


def test_pubtator_keeps_concepts_and_their_relations(tmp_path):
    lines = "7|t|Oak rot\n7|a|It spreads.\n7\t0\t3\tOak\tTree\tD1\n7\t4\t7\trot\tIll\tD2|D3\ta|b\n"
    (tmp_path / "a.txt").write_text(lines + "7\tCID\tD1\tD2\n\n")
    [document] = read_documents(tmp_path / "a.txt")
    assert (document.text, marked(document)[1]) == ("Oak rot It spreads.", ("rot", "Ill"))
    wslabel.write([document], tmp_path / "b.pubtator")
    assert (tmp_path / "b.pubtator").read_text() == (tmp_path / "a.txt").read_text()


@pytest.mark.parametrize("format", ["brat", "xlsx", "parquet", "docbin", "labelstudio", "bilou"])
def test_commands_read_and_write_other_formats(tmp_path, format, capsys):
    suffix = {"docbin": "spacy", "labelstudio": "json"}.get(format, format)
    records = [{"text": "An oak.", "spans": [[3, 6, "TREE"]]}, {"text": "Hi.", "spans": []}]
    source = write_jsonl(tmp_path / "a.jsonl", records)
    (tmp_path / "r.yml").write_text("rules: [{name: trees, label: TREE, terms: [oak]}]")
    gold, found = tmp_path / f"gold.{suffix}", tmp_path / f"found.{suffix}"
    assert run("convert", source, "-o", gold, "--to", format) == 0
    assert run("label", gold, "--rules", tmp_path / "r.yml", "-o", found, "--to", format) == 0
    capsys.readouterr()
    assert run("evaluate", source, found, "--json") == 0
    assert json.loads(capsys.readouterr().out)["exact"]["f1"] == 1
    assert run("convert", gold, "-o", gold) == 1
