import json
import random
import tracemalloc
import unicodedata

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from seqeval.metrics import classification_report
from support import run, write_jsonl

import wslabel
from wslabel.corpus import as_corpus
from wslabel.document import Document, Span
from wslabel.errors import WslabelError
from wslabel.formats import tokenized_document, write_documents
from wslabel.scoring import evaluate
from wslabel.spans import tags_to_spans

TEXT = "elm ash fir oak yew"


def document(*spans, id="a", text=TEXT):
    return Document(
        id, text, [Span(*span) if len(span) > 2 else Span(*span, "T") for span in spans]
    )


def tagged(sequences):
    return [
        tokenized_document(str(number), [["oak"] * len(tags)], spans=tags_to_spans(tags))
        for number, tags in enumerate(sequences)
    ]


@pytest.mark.parametrize(
    ("gold", "predicted", "relaxed", "exact"),
    [
        ([(0, 7)], [(0, 7)], 1, 1),
        ([(0, 7)], [(0, 7, "OTHER")], 0, 0),
        ([(0, 11)], [(4, 15)], 1, 0),  # two shared tokens
        ([(0, 11)], [(8, 15)], 0, 0),  # one is too few
        ([(4, 7)], [(0, 11)], 1, 0),  # unless the gold has no more
        ([(0, 2)], [(0, 3)], 1, 0),
        ([(3, 8)], [(4, 7)], 1, 1),  # white space at the edges
        ([(0, 3), (4, 7)], [(0, 7)], 1, 0),  # one to one
        ([(0, 3), (4, 7)], [(0, 7), (0, 3)], 2, 1),  # the first fit would find only one
    ],
)
def test_matches(gold, predicted, relaxed, exact):
    report = evaluate([document(*gold)], [document(*predicted)])
    assert (report.relaxed.correct, report.exact.correct) == (relaxed, exact)


def test_the_tokens_are_the_golds():
    predicted = [document((0, 3))]
    assert evaluate([document((0, 7))], predicted).relaxed.correct == 0
    gold = {"id": "a", "text": TEXT, "spans": [[0, 7, "T"]], "tokens": [[0, 7], [8, 19]]}
    assert evaluate([gold], predicted).relaxed.correct == 1


def test_no_documents():
    assert evaluate([], []).documents == 0


def test_exact_match_agrees_with_seqeval():
    generator = random.Random(0)
    tags = ["O", "O", "O", "B-A", "I-A", "B-B", "I-B"]
    gold = [generator.choices(tags, k=generator.randint(1, 15)) for _ in range(300)]
    predicted = [[generator.choice([t, t, generator.choice(tags)]) for t in row] for row in gold]
    report = evaluate(tagged(gold), tagged(predicted))
    theirs = classification_report(gold, predicted, output_dict=True)
    for name, scores in {"micro avg": report, **report.labels}.items():
        ours = scores.exact.precision, scores.exact.recall, scores.exact.f1, scores.exact.gold
        assert ours == pytest.approx(tuple(theirs[name].values()))


def most_relaxed_matches(gold, predicted):
    """From every pair of spans. Each token of TEXT has three characters and a space."""

    def is_match(wanted, found):
        characters = [{at for at in range(s.start, s.end) if at % 4 < 3} for s in (wanted, found)]
        own, other = ({at // 4 for at in held} for held in characters)
        overlap = wanted.label == found.label and bool(set.intersection(*characters))
        return overlap and len(own & other) >= min(2, len(own))

    graph = csr_array([[is_match(wanted, found) for found in predicted] for wanted in gold])
    return (maximum_bipartite_matching(graph) >= 0).sum()


@pytest.mark.parametrize("places", [range(0, 20, 4), [n for n in range(11) if n % 4 < 3]])
def test_relaxed_match_pairs_as_many_as_can_be(places):
    """On whole tokens, and on spans that start and end inside them."""
    generator, last = random.Random(0), 3 if 12 in places else 1
    spans = [(a, b + last, label) for a in places for b in places if a <= b for label in "AB"]
    weights = [(end - start) ** -1.5 * (1 + 4 * (label == "A")) for start, end, label in spans]

    def some(id):
        chosen = generator.choices(spans, weights, k=generator.randint(1, 9))
        return document(*dict.fromkeys(chosen), id=str(id))

    gold, predicted = ([*map(some, range(500))] for _ in range(2))
    expected = sum(most_relaxed_matches(a.spans, b.spans) for a, b in zip(gold, predicted))
    assert evaluate(gold, predicted[::-1]).relaxed.correct == expected


def test_spans_that_all_overlap_are_never_listed_in_pairs():
    text = "oak " * 40_000
    gold, predicted = (
        [document(*((4 * n + shift, len(text) - 4 * n - 1) for n in range(10_000)), text=text)]
        for shift in (0, 4)
    )
    tracemalloc.start()
    report = evaluate(gold, predicted)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (report.relaxed.correct, report.exact.correct) == (10_000, 0)
    assert peak < 100e6  # the pairs would take 1,600 MB


def test_the_interval_is_that_of_resampling_documents():
    generator = np.random.default_rng(1)
    has_gold, has_prediction = generator.random((2, 300)) < 0.6
    gold, predicted = (
        tagged([["B-A" if has else "O"] for has in side]) for side in (has_gold, has_prediction)
    )
    picks = generator.integers(300, size=(2000, 300))
    spans = has_gold[picks].sum(1) + has_prediction[picks].sum(1)
    f1s = 2 * (has_gold & has_prediction)[picks].sum(1) / spans
    report = evaluate(gold, predicted)
    assert report.exact.f1_interval == pytest.approx(np.quantile(f1s, [0.025, 0.975]), abs=0.01)
    assert evaluate(gold[::-1], predicted) == report != evaluate(gold, predicted, seed=1)
    assert evaluate(gold[:1], predicted[:1]).exact.f1_interval is None


def test_files_and_corpora_score_alike(tmp_path, caplog):
    text = "(pale)  oak\nbench."
    gold = [document((8, 17), (1, 5), id="a b", text=text)]
    corpus = as_corpus(
        [document((8, 17, "T", ("rule",)), (0, 5, "T", ("rule",)), id="a b", text=text)]
    )
    write_documents(gold, tmp_path / "gold.jsonl")
    write_documents([corpus.shards[0].tokenized(0)], tmp_path / "predicted.conll")
    report = evaluate(tmp_path / "gold.jsonl", tmp_path / "predicted.conll")
    assert report == evaluate(as_corpus(gold), corpus)
    assert (report.relaxed.f1, report.to_dict()["labels"]["T"]["exact"]["f1"]) == (1, 0.5)
    assert not caplog.text
    assert "by mistake" in evaluate(tmp_path / "predicted.conll", gold).warnings[0]


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([document()], [document(text="elm secret")], "'a' has different texts.*character 4"),
        ([document(), document(id="b")], [document()], "missing from the predictions: id 'b'"),
        ([Document("a", TEXT)], [document()], 'the gold has "spans"'),
        ([document()], [Document("a", TEXT)], 'the predictions has "spans"'),
        ([document()], [document(), document()], "already used"),
        ([document(), document()], [document()], "already used"),
        (
            [document(id=""), document(id="", text="secret")],
            [{"text": "secret", "spans": []}, {"text": TEXT, "spans": []}],
            "different texts.*keep their order",
        ),
        ([document()], [document(id="")], "missing from the predictions.*by position"),
        ([document()], [document((0, 99))], "outside the text"),
    ],
)
def test_what_cannot_be_scored_is_refused(gold, predicted, message):
    with pytest.raises(WslabelError, match=message) as raised:
        evaluate(gold, predicted)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([document((0, 3, "T", ("rule",)))], [document()], "by mistake"),
        ([document((0, 3)), Document("b", TEXT)], [document()], 'without "spans"'),
        ([document((0, 3))], [document(), document(id="b")], "the gold lacks"),
        ([document((0, 3), (0, 4), (3, 4))], [document()], "left out (2)"),
        ([document((0, 3))], [document((0, 3, "U"))], "never uses: U"),
        ([document((0, 3), (4, 7, "t"))], [document()], "count as different: T and t"),
    ],
)
def test_what_may_mislead_is_reported(gold, predicted, message, caplog):
    [warning] = evaluate(gold, predicted).warnings
    assert message in warning
    assert warning in caplog.text


@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
def test_decomposed_accents_change_no_score(forms):
    def side(form, gap):
        before, word, label = (unicodedata.normalize(form, s) for s in (f"Zoë{gap}", "café", "É"))
        return [document((len(before), len(before + word), label), text=f"{before}{word} à 한")]

    report = evaluate(side(forms[0], " "), side(forms[1], "\r\n"))
    assert (report.exact.f1, report.warnings) == (1, ())


def test_some_labels_alone(tmp_path, capsys):
    gold = write_jsonl(tmp_path / "g.jsonl", [{"text": TEXT, "spans": [[0, 3, "A"], [4, 7, "B"]]}])
    found = write_jsonl(tmp_path / "p.jsonl", [{"text": TEXT, "spans": [[0, 3, "A"], [8, 9, "C"]]}])
    assert run("evaluate", gold, found, "--labels", "A, C", "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert ([*report["labels"]], report["exact"]["recall"], report["exact"]["precision"]) == (
        ["A", "C"],
        1,
        0.5,
    )
    with pytest.raises(WslabelError, match=r"label 'a'\. Choose from A, B, C"):
        evaluate(gold, found, labels=["a"])


def test_relaxed_match_counts_the_tokens_of_the_golds_language(tmp_path, capsys):
    """`l'oro` is two tokens in Italian, and one in English."""
    gold, found = (
        write_jsonl(tmp_path / f"{start}.jsonl", [{"text": "l'oro", "spans": [[start, 5, "T"]]}])
        for start in (0, 2)
    )
    assert evaluate(gold, found).relaxed.f1 == wslabel.agree(gold, found).relaxed == 1
    wslabel.index(gold, tmp_path / "corpus", pipeline="it")
    assert evaluate(tmp_path / "corpus", found).relaxed.f1 == 0
    for command, expected in [("evaluate", '"f1": 1.0'), ("agree", '"relaxed": 1.0')]:
        assert run(command, gold, found, "--lang", "it", "--json") == 0
        assert expected not in capsys.readouterr().out
    with pytest.raises(WslabelError, match="nor a language"):
        evaluate(gold, gold, pipeline="italian")


def test_the_golds_format_and_column_can_be_named(tmp_path, capsys):
    (gold := tmp_path / "gold.dat").write_text('Review;spans\noak;[[0, 3, "T"]]\n')
    options = "--from", "csv", "--text-column", "review", "--json"
    for key in ("text", "review"):
        found = write_jsonl(tmp_path / "p.jsonl", [{key: "oak", "spans": [[0, 3, "T"]]}])
        assert run("evaluate", gold, found, *options) == 0
        assert json.loads(capsys.readouterr().out)["exact"]["f1"] == 1
    assert run("agree", gold, gold, *options) == 0
    assert json.loads(capsys.readouterr().out)["exact"] == 1


@pytest.mark.parametrize("format", ["jsonl", "csv", "conll", "conllu", "labelstudio"])
def test_documents_that_were_trained_on_are_counted_in_every_form(tmp_path, format, capsys):
    records = [{"text": TEXT, "spans": [[0, 3, "T"]], "trained_on": n > 0} for n in range(3)]
    gold, found = write_jsonl(tmp_path / "g.jsonl", records), tmp_path / "found"
    wslabel.write(records, found, format=format)
    if format == "csv":
        found = found.rename(tmp_path / "found.csv")
    said = "trained or tuned on 2 of the 3 documents"
    assert run("evaluate", gold, found, "--html", tmp_path / "page.html") == 0
    assert said in capsys.readouterr().out and said in (tmp_path / "page.html").read_text("utf-8")
    assert run("evaluate", gold, found, "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert report["trained_on"] == 2 and said in report["warnings"][0]


def test_a_mark_in_the_gold_says_nothing_of_these_predictions():
    gold = [{"id": "a", "text": TEXT, "spans": [[0, 3, "T"]], "trained_on": True}]
    assert evaluate(gold, [document()]).trained_on == 0


def test_a_format_that_loses_the_mark_says_so(tmp_path, caplog):
    wslabel.write([{"text": TEXT, "spans": [], "trained_on": True}], tmp_path / "out.brat")
    assert "trained_on marks are left out: 1" in caplog.text
