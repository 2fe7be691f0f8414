"""A rule set from annotated texts, through `wslabel.synthesize` and the command."""

from random import Random

import pytest

import wslabel
from tests.learning_support import record
from tests.support import read_jsonl, run, write_jsonl
from wslabel.synthesis.induction import learn_rule_set

INSTRUMENTS = "violin piano guitar flute trumpet harp drum oboe viola banjo trombone organ"
THINGS = "car road desk wall lamp door coat boat pen cup shoe bag"


def made_up(random):
    return "".join(random.choices("bcdfgklmnprstvz", k=7)).title()


def letters(count, seed):
    """Every name is new. What it is shows only in the word before it."""
    random = Random(seed)
    frames = [
        "we met [{}|PER] today .",
        "she met [{}|PER] near the road .",
        "a desk rests in [{}|CITY] .",
        "we left in [{}|CITY] again .",
        "the lamp by {} rests .",
    ]
    return [
        record(frames[n % 5 if n % 3 else 4 - n % 5].format(made_up(random))) for n in range(count)
    ]


def marked(rules, *sentences):
    documents = wslabel.label([*map(record, sentences)], rules)
    return [(d.text[span.start : span.end], span.label) for d in documents for span in d.spans]


def learned(examples, corpus=()):
    return learn_rule_set(wslabel.read(corpus), list(wslabel.read(examples)))


@pytest.fixture(scope="module")
def names():
    return learned(letters(30, seed=0))


def test_the_command_writes_a_few_rules_that_find_names_it_never_saw(tmp_path):
    examples = write_jsonl(tmp_path / "examples.jsonl", letters(60, seed=0))
    texts = write_jsonl(tmp_path / "texts.jsonl", gold := letters(30, seed=1))
    rules, result = tmp_path / "rules.yml", tmp_path / "result.jsonl"
    assert run("synthesize", texts, "--examples", examples, "-o", rules) == 0
    assert run("label", texts, "--rules", rules, "-o", result) == 0
    assert wslabel.evaluate(gold, read_jsonl(result)).exact.f1 == 1
    loaded = wslabel.load_rules(rules)
    assert len(loaded) == len({rule.name for rule in loaded}) <= 4
    for rule in loaded:
        assert rule.name in {vote.source for vote in loaded.apply([record(rule.notes["example"])])}


def test_the_same_examples_give_the_same_file(names, caplog):
    assert learned(letters(30, seed=0)).to_yaml() == names.to_yaml()
    assert "will find little" not in caplog.text


def test_a_list_reaches_the_corpus_words_that_mean_something_alike():
    examples = [record(f"we took a [{word}|MUSIC] .") for word in INSTRUMENTS.split()]
    examples += [record(f"we took a {word} .") for word in THINGS.split()] * 4
    unmarked = [f"we took a {word} ." for word in ("cello", "clarinet", "rope", "tent")]
    rules = wslabel.synthesize([*examples, *examples, *map(record, unmarked)] * 5, examples)
    assert marked(rules, "the cello rests near a rope , a clarinet , a tent") == [
        ("cello", "MUSIC"),
        ("clarinet", "MUSIC"),
    ]


def test_what_a_pattern_keeps_getting_wrong_is_not_marked():
    random = Random(0)
    examples = [record(f"we saw [{made_up(random)}|PER] today") for _ in range(60)]
    examples += [record(f"we saw {day} today") for day in ("Monday", "Easter", "June") * 4]
    Random(0).shuffle(examples)
    rules = wslabel.synthesize([], examples)
    assert any(rule.veto for rule in rules)
    sentences = (f"we saw {name} today" for name in ("Monday", "Easter", "June", "Zrt"))
    assert marked(rules, *sentences) == [("Zrt", "PER")]


@pytest.mark.parametrize("share", [0.6, 0.9])
def test_a_stated_precision_is_near_the_true_one(share):
    random = Random(0)
    frames = ["we met [{}|PER]"] * round(share * 100) + ["we met {}"] * round(100 - share * 100)
    random.shuffle(frames)
    rules = wslabel.synthesize([], [record(frame.format(made_up(random))) for frame in frames])
    [vote] = rules.apply([record("we met Zrtplmk")])
    [rule] = (rule for rule in rules if rule.name == vote.source)
    assert float(rule.notes["precision"]) == pytest.approx(share, abs=0.07)


def test_a_list_gets_no_credit_for_its_own_examples(names):
    [listed] = (r for r in names if r.name == "per-annotated-terms")
    assert float(listed.notes["precision"]) == 0.5  # it never matched another example


@pytest.mark.parametrize("word", ['"', "\\", "${x}", "東京"])
def test_any_word_survives_the_rule_file(word):
    random = Random(0)
    examples = [record(f"{word} [{made_up(random)}|A b] {made_up(random)}") for _ in range(8)]
    examples += [record(f"{made_up(random)} {made_up(random)}") for _ in range(20)]
    rules = wslabel.parse_rules(learned(examples).to_yaml())
    assert marked(rules, f"Bcd {word} Zrtplmk Fgk") == [("Zrtplmk", "A b")]


def test_one_example_gives_its_own_phrase_and_says_that_this_is_little(caplog):
    rules = learned([record("we met [Ana Ruiz|PER]")])
    assert marked(rules, "Ana Ruiz left") == [("Ana Ruiz", "PER")]
    assert "PER will find little" in caplog.text


def test_chosen_labels_are_learned_as_spans_even_beside_relations(caplog):
    random = Random(0)
    examples = [record(f"[{made_up(random)}|PER] left [because|CUE] it rained") for _ in range(12)]
    for example in examples:
        person, cue = example["spans"]
        arguments = [person | {"name": "who"}, cue | {"name": "trigger"}]
        example["relations"] = [{"label": "WHY", "arguments": arguments}]
    for some in (examples, examples[:2]):
        assert {rule.label for rule in wslabel.synthesize(some, some, labels=["CUE"])} == {"CUE"}
    with pytest.raises(wslabel.WslabelError, match="two arguments"):
        wslabel.synthesize([], examples[:1])
    assert "give --labels CUE." in caplog.text
    with pytest.raises(wslabel.WslabelError, match=r"labelled 'cue'.*: CUE, PER"):
        wslabel.synthesize([], examples, labels=["cue"])


def test_examples_without_spans_are_refused():
    with pytest.raises(wslabel.WslabelError, match="no `spans`"):
        learned([record("we left")])
