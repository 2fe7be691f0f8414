"""skweak's HMM and Snorkel's label model as aggregators."""

import json
import random
from functools import cache

import numpy as np
import pytest

import wslabel
from wslabel.aggregate import skweak_hmm, snorkel_model
from wslabel.aggregate.majority import majority_vote

LABELS = ["BIRD", "CITY", "TREE"]
ACCURACIES = {"sharp": 0.95, "good": 0.8, "fair": 0.6, "weak": 0.45, "poor": 0.4}
RECALL = 0.8
both = pytest.mark.parametrize("aggregator", [skweak_hmm, snorkel_model], ids=["hmm", "snorkel"])


@cache
def simulated():
    """Every fifth word starts an entity, which each rule finds and then names right or wrongly."""
    choose, records = random.Random(0), []
    for _ in range(12):
        gold = [[15 * n, 15 * n + choose.choice([2, 5]), choose.choice(LABELS)] for n in range(80)]
        votes = []
        for start, end, label in gold:
            for source, accuracy in ACCURACIES.items():
                wrong = choose.choice([other for other in LABELS if other != label])
                said = label if choose.random() < accuracy else wrong
                if choose.random() < RECALL:
                    votes.append({"start": start, "end": end, "label": said, "source": source})
        records.append({"text": "la " * 400, "spans": gold, "votes": votes})
    [votes] = wslabel.Rules().apply(records).parts
    return records, votes


@cache
def learned(aggregator):
    return json.loads(json.dumps(aggregator.fit([simulated()[1]]), allow_nan=False))


def spans_of(aggregator, texts, rules, parameters=None):
    [votes] = wslabel.load_rules(rules).apply(texts).parts
    weak = aggregator.aggregate(parameters or aggregator.fit([votes]), votes)
    return [[(s.start, s.end, s.label) for s in document.spans] for document in weak.documents()]


def terms(name, label, *listed, **more):
    return {"name": name, "label": label, "terms": listed, **more}


def test_the_hmm_recovers_known_accuracies():
    for source, accuracy in ACCURACIES.items():
        begins = np.array(learned(skweak_hmm)["emissions"][source])[1::2, 1::2]
        assert begins.sum(axis=1).mean() == pytest.approx(RECALL, abs=0.05)
        assert begins.trace() / begins.sum() == pytest.approx(accuracy, abs=0.07)


def test_snorkel_recovers_known_accuracies():
    for source, accuracy in ACCURACIES.items():
        named = np.array(learned(snorkel_model)["confusions"][source])[1:, 1:]
        assert named.trace() / named.sum() == pytest.approx(accuracy, abs=0.07)


@both
def test_learned_accuracies_beat_majority_vote(aggregator):
    records, votes = simulated()
    scores = [
        wslabel.evaluate(records, list(weak.documents())).exact.f1
        for weak in (aggregator.aggregate(learned(aggregator), votes), majority_vote(votes))
    ]
    assert scores[0] > scores[1] + 0.03


def test_the_hmm_gives_what_skweak_gives_on_spacy_documents(capsys):
    import spacy
    from skweak.generative import HMM

    (records, votes), nlp, docs = simulated(), spacy.blank("en"), []
    for record in records:
        docs.append(doc := nlp(record["text"]))
        for source in ACCURACIES:
            own = [vote for vote in record["votes"] if vote["source"] == source]
            doc.spans[source] = [doc.char_span(v["start"], v["end"], v["label"]) for v in own]
    theirs = HMM("hmm", LABELS).fit_and_aggregate(docs)
    ours = skweak_hmm.aggregate(learned(skweak_hmm), votes).documents()
    for doc, document in zip(theirs, ours, strict=True):
        expected = [(span.start_char, span.end_char, span.label_) for span in doc.spans["hmm"]]
        assert [(span.start, span.end, span.label) for span in document.spans] == expected


@both
def test_fitting_is_silent_repeatable_and_leaves_random_state_alone(aggregator, capsys):
    import torch

    def draws():
        return random.random(), np.random.random(), torch.rand(1).item()

    def reseed():
        random.seed(5), np.random.seed(5), torch.manual_seed(5)

    first = learned(aggregator)
    reseed()
    expected = draws()
    reseed()
    assert aggregator.fit([simulated()[1]]) == first
    assert draws() == expected
    assert capsys.readouterr() == ("", "")


@both
def test_a_lone_vote_stands_and_touching_spans_stay_apart(aggregator):
    rules = [terms("a", "B-DOSE", "5 mg"), terms("b", "CITY", "Lyon"), terms("c", "TREE", "oak")]
    texts = ["Ana took 5 mg 5 mg of zinc", "nothing here", ""]
    assert spans_of(aggregator, texts, rules) == [[(9, 13, "B-DOSE"), (14, 18, "B-DOSE")], [], []]
    assert spans_of(aggregator, texts[1:], rules) == [[], []]


@both
def test_vetoes_hold_and_unseen_voters_count(aggregator):
    rules = [terms(source, "BIRD", "turkey") for source in ACCURACIES]
    rules += [terms("not", "BIRD", "cold turkey", veto=True), terms("new", "FISH", "cod")]
    rules += [terms("sharp", "ANT", "quit")]
    found = spans_of(aggregator, ["quit cold turkey", "cod or turkey"], rules, learned(aggregator))
    assert found == [[(0, 4, "ANT")], [(0, 3, "FISH"), (7, 13, "BIRD")]]


@both
def test_a_rules_own_overlapping_votes_count_once(aggregator):
    rules = [terms("a", "TREE", "old oak tree"), terms("a", "CITY", "oak")]
    rules += [terms("b", "TREE", "elm"), terms("c", "TREE", "ash")]
    assert spans_of(aggregator, ["an old oak tree"], rules) == [[(3, 15, "TREE")]]


def test_a_large_corpus_is_sampled(monkeypatch):
    records, votes = simulated()
    monkeypatch.setattr(skweak_hmm, "MOST_TOKENS", 1500)
    sampled = skweak_hmm.fit([votes])
    assert sampled != learned(skweak_hmm)
    weak = skweak_hmm.aggregate(sampled, votes)
    assert wslabel.evaluate(records, list(weak.documents())).exact.f1 > 0.8


def test_snorkel_names_its_minimum():
    with pytest.raises(wslabel.WslabelError, match="at least 3 rules"):
        spans_of(snorkel_model, ["an oak"], [terms("a", "TREE", "oak")])
    assert spans_of(skweak_hmm, ["an oak"], [terms("a", "TREE", "oak")]) == [[(3, 6, "TREE")]]
