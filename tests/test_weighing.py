"""The union that weighs each candidate, under a model whose every answer is set here."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import wslabel
from wslabel.aggregate import Aggregator
from wslabel.corpus import Reading
from wslabel.extractor.dev_tuning import dev_policy
from wslabel.extractor.extractor import Extractor
from wslabel.extractor.gold import read_gold
from wslabel.extractor.joining import Joining
from wslabel.extractor.manifest import Manifest
from wslabel.extractor.sentences import Sentence
from wslabel.extractor.tuning import gold_policy, weak_policy, with_joinings
from wslabel.extractor.union import UnionPolicy


def rule(name, *terms, label="TREE", **more):
    return {"name": name, "label": label, "terms": list(terms), **more}


def extractor(rules, chances, missed=0.4):
    """The model gives each word its chance of being a tree, and other words next to none."""

    def word_probabilities(sentences):
        tree = np.array([chances.get(word, 1e-4) for words in sentences for word in words])
        return np.column_stack([1 - tree, tree])

    tagger = SimpleNamespace(labels=["TREE"], word_probabilities=word_probabilities)
    policy = weak_policy({"TREE": missed}, [Sentence([], [wslabel.Span(0, 1, "TREE")], [], [])])
    manifest = Manifest(["TREE"], Aggregator(), "en_core_web_sm", policy, True, False)
    return Extractor(wslabel.load_rules(rules), tagger, manifest)


def found(extractor, text):
    [document] = extractor.predict([text])
    return [text[span.start : span.end] for span in document.spans]


def annotated(extractor, text, *phrases, copies=20):
    spans = [[text.index(phrase), text.index(phrase) + len(phrase), "TREE"] for phrase in phrases]
    documents = [{"text": text, "spans": spans}] * copies
    return read_gold(documents, "gold", Reading(), lambda s: Aggregator()(extractor.rules.vote(s)))


def test_without_gold_no_weak_label_is_lost():
    rules = [rule("trees", "oak"), rule("birds", "wren", label="BIRD")]
    rules.append({"name": "long", "label": "TREE", "regex": r"ash\. Then elm"})
    text = "an oak and a wren by an ash. Then elm too"
    assert found(extractor(rules, {}), text) == ["oak", "wren", "ash. Then elm"]


def test_the_more_the_rules_miss_the_less_sure_the_model_must_be():
    chances = {"oak": 0.999, "elm": 0.7}
    assert found(extractor([rule("r", "oak")], chances, 0.05), "an oak, an elm") == ["oak"]
    assert found(extractor([rule("r", "oak")], chances, 2), "an oak, an elm") == ["oak", "elm"]


def test_a_short_form_has_the_label_of_its_long_form_within_its_document():
    trees = extractor([rule("r", "black locust")], {"black": 0.99, "locust": 0.99, "BL": 0.1})
    text = "BL is tall. The black locust (BL) and the big lake (BK) are near. We cut BL by BK."
    assert found(trees, text) == ["BL", "black locust", "BL", "BL"]
    assert [len(d.spans) for d in trees.predict([text, "We cut BL."])] == [4, 0]
    assert found(trees, "The black locust (XY) is tall.") == ["black locust"]


def test_dev_drops_a_poor_rule_and_takes_the_better_rules_bounds():
    rules = [rule("good", "oak"), rule("wide", "the old oak"), rule("poor", "road")]
    trees, text = extractor(rules, {"oak": 0.9, "elm": 0.4}), "the old oak by a road, and an elm"
    assert found(trees, text) == ["the old oak", "road"]
    trees.policy = dev_policy(annotated(trees, text, "oak", "elm"), trees.tagger, trees.policy)
    assert found(trees, text) == ["oak", "elm"]


def test_a_dev_set_with_nothing_right_does_not_let_everything_in():
    trees = extractor([rule("poor", "road")], {})
    trees.policy = dev_policy(annotated(trees, "a yew", "yew"), trees.tagger, trees.policy)
    assert found(trees, "a big lake (BL)") == []


def test_a_small_dev_set_judges_a_rule_but_leaves_the_rest_as_it_was():
    trees = extractor([rule("r", "oak")], {"oak": 0.99, "elm": 0.97, "bush": 0.97})
    before = trees.policy
    dev = annotated(trees, "an oak by a bush", "oak", copies=3)
    trees.policy = dev_policy(dev, trees.tagger, trees.policy)
    assert found(trees, "an oak, an elm") == ["oak", "elm"]
    assert trees.policy.threshold == pytest.approx(before.threshold, abs=0.011)
    assert trees.policy.weights["model"] == pytest.approx(before.weights["model"], abs=0.02)


def test_dev_keeps_clauses_that_end_a_word_from_its_own():
    clause = "we like this fine old tall tree a lot"
    trees = extractor([], dict.fromkeys(clause.split(), 0.99))
    joinings = {"TREE": Joining(1.5, {}, {}, {}, {})}
    dev = annotated(trees, f"so {clause} indeed then", f"{clause} indeed", copies=300)
    trees.policy = dev_policy(dev, trees.tagger, with_joinings(trees.policy, joinings))
    assert found(trees, f"so {clause} then") == [clause]


def test_dev_is_silent_on_a_label_that_it_lacks():
    trees = extractor([rule("trees", "oak"), rule("birds", "wren", label="BIRD")], {"oak": 0.99})
    dev = annotated(trees, "a wren in an oak", "oak")
    trees.policy = dev_policy(dev, trees.tagger, trees.policy)
    assert found(trees, "a wren in an oak") == ["wren", "oak"]


def test_rules_that_know_the_gold_by_heart_do_not_silence_the_model():
    trees = extractor(
        [rule("own", "oak", precision=0.9), rule("poor", "road")], {"oak": 0.4, "elm": 0.8}
    )
    trees.policy = gold_policy(
        annotated(trees, "an oak by a road", "oak"), ["TREE"], trees.rules, []
    )
    assert found(trees, "an oak, a road, an elm") == ["oak", "elm"]


@pytest.mark.parametrize("copies", [1, 20])
def test_a_rule_is_trusted_until_the_gold_shows_it_wrong(copies):
    rules = [rule("seen", "oak"), rule("unseen", "fir"), rule("poor", "road")]
    trees = extractor(rules, dict.fromkeys(["oak", "fir", "road"], 0.1))
    gold = annotated(trees, "an oak by a road", "oak", copies=copies)
    trees.policy = gold_policy(gold, ["TREE"], trees.rules, [])
    assert found(trees, "an oak, a fir, a road") == ["oak", "fir", *["road"] * (copies == 1)]


@pytest.mark.parametrize(("text", "expected"), [("oak or yew", ["elm"]), ("oak", [])])
def test_only_rules_that_find_most_gold_hold_back_the_model(text, expected):
    trees = extractor([rule("r", "oak")], {"elm": 0.75})
    gold = annotated(trees, text, *text.split(" or "))
    trees.policy = gold_policy(gold, ["TREE"], trees.rules, [])
    assert found(trees, "an elm") == expected


def test_votes_are_trusted_where_the_gold_has_none():
    trees, weak = extractor([], {}), [Sentence([], [wslabel.Span(0, 1, "TREE", ("list",))], [], [])]
    trees.policy = gold_policy(annotated(trees, "an oak", "oak"), ["TREE"], trees.rules, weak)
    vote = {"start": 2, "end": 5, "label": "TREE", "source": "list"}
    assert trees.predict([{"text": "a fir", "votes": [vote]}])[0].spans


@pytest.mark.parametrize(("notes", "expected"), [({}, ["oak"]), ({"precision": 0.9}, [])])
def test_a_rule_that_gold_bears_out_overrules_the_model_unless_it_was_learned(notes, expected):
    trees = extractor([rule("r", "oak", **notes)], {"oak": 0.05})
    trees.policy = gold_policy(annotated(trees, "an oak", "oak"), ["TREE"], trees.rules, [])
    assert found(trees, "an oak") == expected


@pytest.mark.parametrize(("standing", "expected"), [("wins", ["oak"]), ("dropped", [])])
def test_a_standing_overrules_the_weights(standing, expected):
    trees = extractor([rule("r", "oak")], {})
    weight = -9 if standing == "wins" else 9
    trees.policy = UnionPolicy(0.5, "weighed", {"r": standing}, {"rule r": weight, "model": -9})
    assert found(trees, "an oak") == expected


def test_any_answers_give_ordered_spans_that_no_veto_forbids_whatever_their_batch():
    draw = random.Random(0)
    words = ["oak", "old", "tray", "(", ")", "OO", ".", "\u200b", "la"]
    rules = [rule("a", "oak", "old oak"), rule("b", "oak old", label="BIRD")]
    for _ in range(20):
        chances = {word: draw.random() for word in words}
        trees = extractor([*rules, rule("no", "tray", veto=True)], chances, 3 * draw.random())
        texts = [" ".join(draw.choices(words, k=draw.randint(0, 25))) for _ in range(5)]
        for text, document in zip(texts, trees.predict(texts)):
            edges = [edge for span in document.spans for edge in (span.start, span.end)]
            assert edges == sorted(edges)
            assert found(trees, text) == [text[s.start : s.end] for s in document.spans]
            assert not any("tray" in text[s.start : s.end] for s in document.spans)
