"""From votes to weak labels, and the table per rule."""

import random

import pytest

import wslabel


def terms(name, label, *words, **more):
    return {"name": name, "label": label, "terms": words, **more}


def spans(text, *rules, aggregator=None):
    [document] = wslabel.label([text], rules, aggregator=aggregator)
    return [(span.start, span.end, span.label) for span in document.spans]


def test_silence_outvotes_no_rule():
    rules = terms("a", "DOSE", "5 mg"), terms("b", "DRUG", "iron"), terms("c", "PER", "Bo")
    assert spans("Ana took 5 mg of zinc", *rules) == [(9, 13, "DOSE")]
    silent = [terms(f"s{n}", "PER", "Bo") for n in range(5)]
    [document] = wslabel.label(
        ["Lyon"], [terms("b", "CITY", "Lyon"), terms("a", "CITY", "Lyon"), *silent]
    )
    assert document.spans == [wslabel.Span(0, 4, "CITY", ("a", "b"))]


def test_a_veto_cancels_only_its_own_label():
    bird, veto = terms("a", "BIRD", "turkey"), terms("v", "BIRD", "cold turkey", veto=True)
    assert spans("quit cold turkey", bird, veto) == []
    assert spans("cold turkey turkey", bird, veto) == [(12, 18, "BIRD")]
    assert spans("cold turkey", bird, veto, terms("b", "FOOD", "turkey")) == [(5, 11, "FOOD")]


def test_touching_spans_stay_apart_and_overlapping_ones_join():
    rules = terms("a", "COLOUR", "red"), terms("b", "ITEM", "kettle", "pot")
    assert spans("red kettle pot", *rules) == [(0, 3, "COLOUR"), (4, 10, "ITEM"), (11, 14, "ITEM")]
    assert spans("a b c", terms("a", "X", "a b"), terms("b", "X", "b c")) == [(0, 5, "X")]


def test_a_tie_goes_to_the_longer_vote():
    rules = terms("a", "CITY", "New Orleans"), terms("b", "TEAM", "New Orleans Saints")
    assert spans("New Orleans Saints", *rules) == [(0, 18, "TEAM")]


def test_a_name_is_not_cut_up_among_its_rivals():
    text = "Lake Erie Savings Bank"
    rules = *(terms(name, "PLACE", "Erie") for name in "abc"), terms("d", "FIRM", text)
    assert spans(text, *rules) == [(0, 22, "FIRM")]
    assert len(spans(text, *rules, aggregator="majority")) == 3


def test_many_rules_outvote_one_on_where_a_span_starts():
    long = terms("long", "FIRM", "the Erie Bank")
    short = [terms(name, "FIRM", "Erie Bank") for name in "abcd"]
    assert spans("the Erie Bank", long, *short) == [(4, 13, "FIRM")]
    assert spans("the Erie Bank", long, *short[:3]) == [(0, 13, "FIRM")]


def random_votes(rng):
    return [
        {"start": 2 * first, "end": 2 * (first + rng.randint(1, 4)) - 1,
         "label": rng.choice("AB"), "source": rng.choice("pqrs")}
        for first in rng.choices(range(95), k=60)
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(5))
def test_the_default_keeps_every_uncontested_vote_whatever_the_order(seed):
    rng = random.Random(seed)
    votes = random_votes(rng)
    result = spans({"text": "x " * 100, "votes": votes})
    assert result == spans({"text": "x " * 100, "votes": rng.sample(votes, len(votes))})
    voted = {(vote["start"], vote["end"], vote["label"]) for vote in votes}
    alone = {a for a in voted if sum(a[0] < b[1] and b[0] < a[1] for b in voted) == 1}
    assert alone and alone <= set(result)


@pytest.mark.parametrize("seed", range(5))
def test_by_majority_each_token_takes_a_most_voted_label_whatever_the_order(seed):
    rng = random.Random(seed)
    votes = random_votes(rng)
    result, shuffled = (
        spans({"text": "x " * 100, "votes": order}, aggregator="majority")
        for order in (votes, rng.sample(votes, len(votes)))
    )
    assert result == shuffled
    for at in range(0, 200, 2):
        here = [(v["label"], v["source"]) for v in votes if v["start"] <= at < v["end"]]
        support = [label for label, _ in set(here)]
        given = [label for start, end, label in result if start <= at < end]
        assert len(given) == bool(support)
        assert all(support.count(label) == max(map(support.count, support)) for label in given)


def test_the_table_per_rule():
    documents = [
        {"text": "red oak , ash , ash tray", "spans": [[0, 7, "TREE"], [10, 14, "TREE"]]},
        {"text": "an oak"},
    ]
    rules = [
        terms("trees", "TREE", "oak", "ash"),
        terms("reds", "COLOUR", "red oak"),
        terms("trays", "TREE", "ash tray", veto=True),
        terms("none", "TREE", "fir"),
    ]
    rows = [
        (r.name, r.matches, r.coverage, r.overlaps, r.conflicts, r.precision, r.exact_precision)
        for r in wslabel.analyze(documents, rules)
    ]
    assert rows[0] == ("trees", 4, 4 / 6, 1 / 4, 2 / 4, 1 / 3, 1 / 3)
    assert rows[1] == ("reds", 1, 2 / 6, 1, 1, None, None)
    assert rows[2] == ("trays", 1, 2 / 6, 1, 1, 1, 1)
    assert rows[3] == ("none", 0, 0, 0, 0, None, None)
