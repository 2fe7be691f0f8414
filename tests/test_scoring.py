import json
import random
from functools import cache

import numpy as np
import pytest
from seqeval.metrics import classification_report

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
        ([(0, 3)], [(3, 7)], 0, 0),  # touching is not overlapping
        ([(0, 1)], [(1, 3)], 0, 0),  # not inside a token either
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


@pytest.mark.parametrize(("gold", "predicted"), [([], []), ([(0, 3)], []), ([], [(0, 3)])])
def test_nothing_to_divide_by_gives_zero(gold, predicted):
    other = document(id="b", text="")
    report = evaluate([document(*gold), other], [document(*predicted), other])
    assert (report.exact.gold, report.exact.predicted) == (len(gold), len(predicted))
    assert report.relaxed.precision == report.relaxed.recall == report.relaxed.f1 == 0
    json.dumps(report.to_dict(), allow_nan=False)
    assert "overall" in str(report)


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
    """Try every pairing. Each token of TEXT has three characters and a space."""

    def tokens(span):
        return set(range(span.start // 4, (span.end + 1) // 4))

    @cache
    def best(index, free):
        if index == len(gold):
            return 0
        wanted = tokens(gold[index])
        options = [
            1 + best(index + 1, free - {other})
            for other in free
            if other.label == gold[index].label
            and len(wanted & tokens(other)) >= min(2, len(wanted))
        ]
        return max([best(index + 1, free), *options])

    return best(0, frozenset(predicted))


def test_relaxed_match_agrees_with_brute_force():
    generator = random.Random(0)
    spans = [(4 * a, 4 * b - 1, label) for b in range(6) for a in range(b) for label in "AB"]
    gold, predicted = (
        [document(*generator.sample(spans, generator.randrange(7)), id=str(n)) for n in range(300)]
        for _ in range(2)
    )
    expected = sum(most_relaxed_matches(a.spans, b.spans) for a, b in zip(gold, predicted))
    assert evaluate(gold, predicted[::-1]).relaxed.correct == expected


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
        ([document((0, 3))], [document((0, 3, "t"))], "never uses: t"),
    ],
)
def test_what_may_mislead_is_reported(gold, predicted, message, caplog):
    [warning] = evaluate(gold, predicted).warnings
    assert message in warning
    assert warning in caplog.text
