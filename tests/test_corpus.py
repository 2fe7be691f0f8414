"""Tokens, sentences, and corpora on disk."""

import random
import re
from itertools import product
from pathlib import Path

import pytest
import spacy
from support import annotated, needs_pipeline, read_jsonl, run, write_jsonl

import wslabel
from wslabel.corpus import parallel
from wslabel.formats import to_record

SAVED = Path(__file__).parent / "fixtures" / "corpus-format-1"


def tokens(text):
    return [match.text for match in wslabel.read([text]).search("[]")]


def test_prose_is_tokenized_as_spacy_does():
    letters = read_jsonl(Path(__file__).parents[1] / "data" / "letters" / "train.jsonl")
    text = (
        " ".join(letter["text"] for letter in letters) + " I cannot, e.g. (don't) pay $5, Dr. Li."
    )
    assert tokens(text) == [token.text for token in spacy.blank("en")(text) if not token.is_space]


def test_marks_around_a_word_are_split_as_spacy_does():
    words = ["oak", "Oak", "Dr", "vs", "it", "cannot", "ok", "10", "1990", "km", "US", "he"]
    parts = ["", "(", '"'], words, ["", "'s"], ["", ")", '"'], ["", *".,;"], ["", '"']
    text = "\n".join(map("".join, product(*parts)))
    assert tokens(text) == [token.text for token in spacy.blank("en")(text) if not token.is_space]


def test_tokens_are_every_visible_character_in_place():
    rng = random.Random(0)
    pieces = [*"ab1.,'(-/ \n\t\u00a0\u2028\x1f\u200b\u0301😀é\0", "can't", "e.g.", "x" * 150]
    texts = ["".join(rng.choices(pieces, k=rng.randint(0, 30))) for _ in range(500)]
    spelled = [""] * len(texts)
    for match in wslabel.read(texts).search("[]"):
        assert match.text.split() == [match.text]
        spelled[int(match.id)] += match.text
    assert spelled == ["".join(text.split()) for text in texts]


def test_a_long_run_is_tokenized_in_linear_time():
    assert len(tokens("q." * 20_000)) == 40_000


@pytest.mark.parametrize(
    "sentences",
    [
        ["It fell. ", "Dr. Li\nsaw it."],
        ['He said "Go." ', '"No," I said.'],
        ["Dear committee,\n\n", "I write (briefly!) ", "Thanks"],
    ],
)
def test_sentences(sentences):
    found = wslabel.read(["".join(sentences)]).search("[]+")
    assert [match.text for match in found] == [sentence.strip() for sentence in sentences]


def test_given_tokens_and_sentences_are_used_as_they_are():
    corpus = wslabel.read([{"text": "x y"}, annotated("a-b . c"), {"text": "a-b"}])
    assert [match.text for match in corpus.search("[]+")] == ["x y", "a-b . c", "a-b"]
    assert [match.id for match in corpus.search('"a-b"')] == ["1"]


RECORDS = [
    {"id": "a", "text": "an oak", "spans": [{"start": 3, "end": 6, "label": "TREE"}], "year": 1},
    {"id": "b", "text": ""},
    {"id": "c", **annotated("😀 oak grows", [(2, 1, "nsubj")], tag="SYM NN VBZ")},
    {"id": "d", "text": "elm", "votes": [{"start": 0, "end": 3, "label": "TREE", "source": "s"}]},
]


def assert_holds_the_records(corpus):
    assert [*map(to_record, corpus)] == [*map(to_record, wslabel.read(RECORDS))]
    assert [(match.id, match.start) for match in corpus.search("oak")] == [("a", 3), ("c", 2)]
    assert [(vote.id, vote.source) for vote in wslabel.load_rules([]).apply(corpus)] == [("d", "s")]


def test_a_saved_corpus_opens_whole(tmp_path):
    wslabel.read(RECORDS).save(tmp_path / "corpus")
    assert_holds_the_records(wslabel.read(tmp_path / "corpus"))


def test_a_corpus_of_format_1_opens_whole():
    assert_holds_the_records(wslabel.read(SAVED))


@pytest.mark.parametrize("texts", [[], [""], [" ", "\n"]])
def test_a_corpus_without_tokens(texts, tmp_path):
    corpus = wslabel.index(texts, tmp_path / "corpus", pipeline="en_absent")
    assert (len(corpus), len(corpus.search("[tag=NN]* >> []"))) == (len(texts), 0)
    assert corpus.search("[]*").most_common() == []


def test_adding_documents_keeps_the_shards_that_are_there(tmp_path, capsys):
    folder = tmp_path / "corpus"
    assert run("index", write_jsonl(tmp_path / "1.jsonl", RECORDS[:2]), "-o", folder) == 0
    before = {path: path.stat().st_mtime_ns for path in folder.glob("*.arrow")}
    assert run("index", write_jsonl(tmp_path / "2.jsonl", RECORDS[2:]), "-o", folder, "--add") == 0
    assert before.items() < {p: p.stat().st_mtime_ns for p in folder.glob("*.arrow")}.items()
    assert run("index", tmp_path / "2.jsonl", "-o", folder, "--add") == 1
    assert "already has a document with the id 'c'" in capsys.readouterr().err
    assert_holds_the_records(wslabel.read(folder))


def test_added_documents_without_ids_are_numbered_on(tmp_path):
    wslabel.index(["an oak", "an elm"], tmp_path / "corpus")
    corpus = wslabel.index(["an ash"], tmp_path / "corpus", add=True)
    assert [document.id for document in corpus] == ["0", "1", "2"]


@needs_pipeline
def test_added_documents_get_the_stored_layers(tmp_path):
    wslabel.index(["Cats sleep."], tmp_path / "corpus", layers=["tag"])
    wslabel.index([{"id": "new", "text": "Two dogs barked."}], tmp_path / "corpus", add=True)
    corpus = wslabel.read(tmp_path / "corpus", pipeline="en_absent")
    assert [match.text for match in corpus.search("[tag=NNS]")] == ["Cats", "dogs"]


def test_a_huge_text_is_tokenized_in_parts_as_it_would_be_whole(monkeypatch):
    text = "He said: don't (go).\n\nDr. Li went " * 20
    whole = tokens(text)
    monkeypatch.setattr("wslabel.corpus.tokenizer._PART", re.compile(r"(?s).{1,30}\S*|^"))
    assert tokens(text) == whole


def test_a_corpus_is_sliced_like_a_list():
    corpus = wslabel.read(["a", "b", "c"])
    assert [document.text for document in [*corpus[1:], corpus[-3]]] == ["b", "c", "a"]


def test_workers_give_the_same_output_as_one_process(tmp_path, monkeypatch):
    texts = write_jsonl(tmp_path / "t.jsonl", [{"text": f"oak {n}. " * 900} for n in range(90)])
    (rules := tmp_path / "rules").mkdir()
    (rules / "a.yml").write_text("rules: [{name: p, label: A, pattern: 'oak (?<arg> [])'}]")
    (rules / "b.py").write_text(
        "import os, wslabel\n@wslabel.labeling_function(label='B')\ndef first(doc):\n"
        f"    open({str(tmp_path)!r} + f'/{{os.getpid()}}.pid', 'w').close()\n"
        "    yield doc.tokens[0]"
    )
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    for name, start_up in (("alone", 1e9), ("shared", 0)):
        monkeypatch.setattr(parallel, "_WORKER_START_SECONDS", start_up)
        assert run("label", texts, "--rules", rules, "-o", tmp_path / f"{name}.jsonl") == 0
    assert len([*tmp_path.glob("*.pid")]) > 1
    assert (tmp_path / "alone.jsonl").read_bytes() == (tmp_path / "shared.jsonl").read_bytes()
    assert len(wslabel.read(texts).search("oak []")) == 81_000


def test_a_corpus_matched_in_threads_gives_what_its_shards_do_in_turn(monkeypatch):
    monkeypatch.setattr("wslabel.corpus.threads._WORTH_A_THREAD", 0)
    texts = [f"an oak {n} " + "la " * 5000 + "an old oak" for n in range(40)]
    corpus, pattern = wslabel.read(texts), "an [word=old]? (?<arg> oak)"
    in_turn = [(match.id, match.start) for match in corpus.search(pattern, limit=1000)]
    assert len(corpus.shards) > 3 and len(in_turn) == 80
    assert [(match.id, match.start) for match in corpus.search(pattern)] == in_turn
    votes = wslabel.load_rules({"name": "oaks", "label": "TREE", "pattern": pattern}).apply(corpus)
    assert [vote.id for vote in votes] == [id_ for id_, _ in in_turn]


def test_a_documents_sentences_do_not_depend_on_the_one_before():
    alone, after = (wslabel.read([*before, ") an oak"]) for before in ([], ["The end."]))
    sentences = [[*c.shards[0].tokenized_documents()][-1].sentences for c in (alone, after)]
    assert sentences[0] == sentences[1] == [(0, 8)]
