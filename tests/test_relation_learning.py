"""Rules with two arguments, through `wslabel.synthesize` and the command."""

import logging

import pytest

import wslabel
from experiments.relation_scoring import macro_average
from tests.learning_support import record
from tests.support import read_jsonl, run, write_jsonl

ACTIVE = [(1, 0, "nsubj"), (1, 2, "dobj")]


def related(marked, label=None, roles=("who", "what"), edges=(), entities=False):
    """The first two spans fill the roles."""
    own = record(marked, edges, entities)
    arguments = [
        {"name": r, "start": s["start"], "end": s["end"]} for r, s in zip(roles, own["spans"])
    ]
    return own | {"relations": [{"label": label, "arguments": arguments}] if label else []}


def found(rules, own):
    [document] = wslabel.label([own], rules)
    return {
        (
            relation.label,
            *sorted((a.name, own["text"][a.start : a.end]) for a in relation.arguments),
        )
        for relation in document.relations
    }


def founders(roles=("who", "what")):
    return [
        related("[Ana|PER] founded [Acme|ORG]", "FOUNDED", roles, ACTIVE, entities=True),
        related("[Bo|PER] founded [Zeta|ORG]", "FOUNDED", roles, ACTIVE, entities=True),
        related("[Cy|PER] sued [Acme|ORG]", edges=ACTIVE, entities=True),
    ]


def test_a_path_reaches_over_words_that_no_example_had(tmp_path):
    edges = [(1, 0, "compound"), (6, 1, "nsubj"), (1, 4, "appos"), (6, 8, "dobj"), (8, 7, "amod")]
    texts = [
        record("[Di Lee|PER] , near [Eve|PER] , founded [Big Sky|ORG]", edges, entities=True),
        record("[Di|PER] sued [Sky|ORG]", ACTIVE, entities=True),
    ]
    corpus, examples = write_jsonl(tmp_path / "texts.jsonl", texts), tmp_path / "examples.jsonl"
    rules, result = tmp_path / "rules.yml", tmp_path / "result.jsonl"
    assert (
        run("synthesize", corpus, "--examples", write_jsonl(examples, founders()), "-o", rules) == 0
    )
    assert run("label", corpus, "--rules", rules, "-o", result) == 0
    first, second = read_jsonl(result)
    [relation] = first["relations"]
    arguments = {a["name"]: first["text"][a["start"] : a["end"]] for a in relation["arguments"]}
    assert (relation["label"], arguments) == ("FOUNDED", {"who": "Di Lee", "what": "Big Sky"})
    assert "relations" not in second


def test_one_example_is_enough():
    rules = wslabel.synthesize([], founders()[:1])
    new = record("[Di|PER] founded [Sky|ORG]", ACTIVE, entities=True)
    assert found(rules, new) == {("FOUNDED", ("what", "Sky"), ("who", "Di"))}


def test_each_direction_gets_its_own_rule():
    examples = [related("[rain|X] causes [mud|X]", "CAUSE", ("cause", "effect"))] * 2
    examples += [related("[smoke|X] follows [fire|X]", "CAUSE", ("effect", "cause"))] * 2
    rules = wslabel.synthesize([], examples)
    expected = {("CAUSE", ("cause", "wind"), ("effect", "waves"))}
    assert found(rules, record("wind causes waves")) == expected
    assert found(rules, record("waves follows wind")) == expected


def test_examples_that_mean_the_same_share_a_rule():
    examples = [
        related(f"[cat|X] {verb} [mouse|X]", label, edges=ACTIVE)
        for verb, label in [("bought", "R"), ("purchased", "R"), ("saw", None), ("left", None)] * 10
    ]
    patterns = [rule.pattern.text for rule in wslabel.synthesize([], examples) if rule.label == "R"]
    assert patterns and all("[lemma=bought | lemma=purchased]" in pattern for pattern in patterns)


def test_word_lists_tell_relations_apart_that_read_the_same():
    groups = ["brigade", "army", "regiment", "battalion", "squadron", "platoon", "corps", "fleet"]
    parts = ["knee", "leg", "arm", "neck", "elbow", "ankle", "shoulder", "wrist"]
    examples = [related(f"[{w}|X] of [cats|X]", "MEMBER", ("group", "member")) for w in groups[1:]]
    examples += [related(f"[{w}|X] of [cats|X]", "PART", ("part", "whole")) for w in parts[1:]]
    texts = [record(f"{groups[0]} of cats"), record(f"{parts[0]} of cats")]
    rules = wslabel.parse_rules(wslabel.synthesize(texts, examples * 3).to_yaml())
    assert [[label for label, *_ in found(rules, own)] for own in texts] == [["MEMBER"], ["PART"]]


@pytest.mark.parametrize(
    ("roles", "captures"),
    [
        (("the founder", "2nd-party"), ["_2nd_party", "the_founder"]),
        (("Arg", "Arg"), ["Arg1", "Arg2"]),
        (("Gründer", "arg"), ["Gründer", "arg"]),
    ],
)
def test_any_names_of_roles_become_captures(roles, captures):
    examples = founders(roles)
    [(_, *arguments)] = found(wslabel.synthesize([], examples), examples[0])
    assert [name for name, _ in arguments] == captures


def test_relations_without_two_arguments_are_named_and_left_out(caplog):
    lone = related("[Ana|PER] left", "LEFT") | {"id": "lone"}
    with caplog.at_level(logging.WARNING):
        assert {rule.label for rule in wslabel.synthesize([], [*founders(), lone])} == {"FOUNDED"}
    assert "document lone" in caplog.text
    with pytest.raises(wslabel.WslabelError, match="two arguments in one sentence"):
        wslabel.synthesize([], [lone])


def test_examples_that_contradict_each_other_are_refused():
    examples = [related("[cat|X] saw [mouse|X]", label) for label in ("R", None, None)]
    with pytest.raises(wslabel.WslabelError, match="no rule"):
        wslabel.synthesize([], examples)


def test_the_score_counts_direction_and_leaves_out_other():
    gold = [("A", "x"), ("A", "x"), ("B", "x"), None, None]
    predicted = [("A", "x"), ("A", "y"), ("B", "x"), ("A", "x"), None]
    assert macro_average(gold, predicted) == pytest.approx((200 / 3, 75, 70))
