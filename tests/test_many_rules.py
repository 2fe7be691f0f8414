"""Rules that run together vote as each does alone, and regexes as Python's do."""

import pickle
import random
import re

import pytest
from support import annotated

import wslabel

WORDS = ["oak", "Oak", "elm", "é", "É", "ÿ", "жук", "Жук", "٣", "12", "-", ".", ".", "a_b", "東京"]
STEPS = [r"\w+", r"\w", r"\d+", r"\W", r"[\W_]", r"[^\W\d_]+", r"[\w-]+", r"\S+", r"[x\D]", "."]
STEPS += ["oak", "oaks?", "ж", "é", r"\.", r"\056", r"\s", r"\b", "^", r"\Z", "(oak|elm)"]


def any_entry(rng):
    words, regex = rng.choices(WORDS, k=3), "".join(rng.choices(STEPS[:14], k=2))
    return rng.choice(
        [
            {"terms": [words[0], " ".join(words[1:]), " ".join(words)]},
            {"terms": [" ".join(words[:2]), words[2]], "case_sensitive": True},
            {"regex": regex},
            {"pattern": f"[word=/{regex}/] | elms~"},
            {"pattern": '"{}" (>x | <x) [!word="{}"]'.format(*words)},
            {"pattern": 'trigger = "{}"\nown? = >x "{}"\nother = <<'.format(*words)},
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_rules_vote_together_as_each_does_alone(seed):
    rng = random.Random(seed)
    records = []
    for _ in range(60):  # so many words that a lone test is put to all of them at once
        words = [*rng.choices(WORDS, k=6), *(f"w{rng.random()}" for _ in range(4))]
        records.append(annotated(" ".join(words), [(n, n + 1, "x") for n in range(9)]))
    corpus = wslabel.read(records)
    rules = wslabel.load_rules({"name": f"r{n}", "label": "X", **any_entry(rng)} for n in range(60))
    alone = {vote for rule in rules for vote in wslabel.load_rules(rule).apply(corpus)}
    assert set(rules.apply(corpus)) == alone
    assert set(pickle.loads(pickle.dumps(rules)).apply(corpus)) == alone
    assert len({vote.source for vote in alone}) > 30


@pytest.mark.parametrize("seed", range(3))
def test_regexes_find_what_pythons_find_in_a_long_text(seed):
    rng = random.Random(seed)
    # Stretches of ASCII, of Latin-1, and of all of Unicode.
    kinds = [["oak", "elm", "."], [*WORDS[:6], "."], WORDS]
    text = " ".join(word for kind in kinds for word in rng.choices(kind, k=350))
    visible = [{"start": at, "end": at + 1} for at in range(len(text)) if text[at] != " "]
    regexes = ["".join(rng.choices(STEPS, k=2)) + rng.choice(STEPS[:2]) for _ in range(40)]
    regexes = [regex for regex in regexes if not re.search(r"\\b(\\b|\^)", regex)]
    rules = wslabel.load_rules({"name": regex, "label": "X", "regex": regex} for regex in regexes)
    found = {(v.source, v.start, v.end) for v in rules.apply([{"text": text, "tokens": visible}])}
    assert found == {
        (regex, match.end() - len(match[0].lstrip()), match.end())
        for regex in regexes
        for match in re.finditer(regex, text)
    }


def test_a_pattern_with_hops_is_skipped_only_where_it_cannot_match():
    rules = wslabel.parse_rules("""
        - {name: either, label: X, pattern: '(fir | oak) >x (ash | elm)'}
        - {name: optional, label: X, pattern: 'fir? oak (>x ash)* >x [!word=ash]'}
        - {name: absent, label: X, pattern: 'oak >x ash'}
        - {name: mention, label: Y, pattern: '(?<! fir) oak (@X | ash)'}
    """)
    votes = rules.apply([annotated("oak elm", [(0, 1, "x")])])
    assert {vote.source for vote in votes} == {"either", "optional", "mention"}


def test_regexes_with_very_many_words_are_all_found():
    rng = random.Random(0)
    lists = [[f"{rng.getrandbits(200):x}" for _ in range(n)] for n in [100, *[50] * 35]]
    entries = [{"name": "r", "label": "X", "regex": "|".join(words)} for words in lists]
    assert len(wslabel.load_rules(entries).apply([words[-1] for words in lists])) == len(lists)


def test_a_label_is_no_longer_marked_as_trained_on():
    [document] = wslabel.label([{"text": "oak", "trained_on": True, "year": 1}])
    assert document.extra == {"year": 1}


@pytest.mark.parametrize("aggregator", ["hmm", "snorkel"])
def test_a_label_model_refuses_more_than_it_can_learn(aggregator):
    entries = [{"name": f"r{n}", "label": f"L{n % 50}", "terms": ["oak"]} for n in range(1000)]
    with pytest.raises(wslabel.WslabelError, match="1,000 rules with 50 labels are too many"):
        wslabel.label(["oak"], entries, aggregator=aggregator)
