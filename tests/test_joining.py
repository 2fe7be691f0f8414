"""Whole spans from a model that decides word by word."""

import json
import random
from itertools import groupby, product
from math import log
from types import SimpleNamespace

import numpy as np
import pytest

import wslabel
from wslabel.aggregate import Aggregator
from wslabel.extractor.extractor import Extractor
from wslabel.extractor.joining import Joining
from wslabel.extractor.manifest import Manifest
from wslabel.extractor.union import UnionPolicy, place

CLAUSE = "we saw an old oak near the road"
TEXTS = [f"la {'la ' * (n % 4)}, {CLAUSE}, Quillhaven {'today ' * (n % 3)}" for n in range(40)]
RULES = [
    {"name": "clause", "label": "CLAIM", "terms": [CLAUSE]},
    {"name": "city", "label": "CITY", "terms": ["Quillhaven"]},
]


def answering(chances):
    """A tagger that gives each word its chances of the labels, and others next to none."""

    def word_probabilities(sentences):
        own = np.array([chances.get(word, (1e-3, 1e-3)) for words in sentences for word in words])
        own = own.reshape(-1, 2)
        return np.column_stack([1 - own.sum(axis=1), own])

    return SimpleNamespace(labels=["CITY", "CLAIM"], word_probabilities=word_probabilities)


def found(extractor, text, only=None):
    [document] = extractor.predict([text], only)
    return [text[span.start : span.end] for span in document.spans]


@pytest.fixture(scope="module", params=["rules", "gold"])
def saved(request, model, tmp_path_factory):
    if request.param == "rules":
        extractor = wslabel.train(TEXTS, RULES, model=model, epochs=1)
    else:
        labelled = wslabel.label(TEXTS, RULES)
        gold = [{"text": d.text, "spans": [[*place(s)] for s in d.spans]} for d in labelled]
        extractor = wslabel.train(TEXTS, gold=gold, model=model, epochs=1)
    extractor.save(folder := tmp_path_factory.mktemp(request.param))
    return folder


def test_a_clause_stays_whole_where_the_model_wavers(saved):
    extractor = wslabel.load(saved)
    chances = dict.fromkeys(["we", "like", "this", "elm", "by", "road"], (1e-3, 0.95))
    chances |= {"fine": (1e-3, 0.3), "the": (1e-3, 0.4), "stray": (1e-3, 0.7), "Lyon": (0.99, 1e-3)}
    extractor.tagger = answering(chances)
    text = "la stray la, we like this fine elm by the road, Lyon today"
    for only in (None, "model"):
        assert found(extractor, text, only) == ["we like this fine elm by the road", "Lyon"]
    assert [len(d.spans) for d in extractor.predict(["", text, " ", ""])] == [0, 2, 0, 0]
    assert extractor.predict([""])[0].spans == []


def test_one_word_is_still_found_where_most_spans_are_long(model):
    long = " ".join([CLAUSE] * 3)
    gold = [
        {"text": f"la {s} la", "spans": [[3, 3 + len(s), "CLAIM"]]} for s in (long, long, "elm")
    ]
    gold.append({"text": "Lyon", "spans": [[0, 4, "CITY"]]})
    extractor = wslabel.train(TEXTS, gold=gold * 5, model=model, epochs=1)
    extractor.tagger = answering({"superb": (1e-3, 0.995)})
    assert found(extractor, "la superb la") == ["superb"]


def test_short_spans_are_joined_only_after_a_little_gold(saved):
    strengths = {name: own.strength for name, own in wslabel.load(saved).policy.joinings.items()}
    assert strengths == {"CLAIM": 1.42} | ({"CITY": 0.3} if "gold" in saved.name else {})


def test_edges_are_learned_from_common_words_and_no_others_are_stored(saved):
    joining = wslabel.load(saved).policy.joinings["CLAIM"]
    assert joining.before_start[","] > 0 > joining.before_start["the"]
    assert joining.after_start["we"] > 0 > joining.after_start["an"]
    stored = (saved / "wslabel-extractor.json").read_text().lower()
    assert not any(f'"{word}"' in stored for word in ("quillhaven", "oak", "road"))


@pytest.mark.parametrize("edit", [{"strength": -1}, {"after_end": {",": "high"}}, {"other": 1}])
def test_a_badly_edited_joining_is_named(saved, tmp_path, edit):
    stored = json.loads((saved / "wslabel-extractor.json").read_bytes())
    stored["policy"]["joinings"]["CLAIM"] |= edit
    (tmp_path / "wslabel-extractor.json").write_text(json.dumps(stored))
    with pytest.raises(wslabel.WslabelError, match=r"wslabel-extractor\.json is damaged"):
        wslabel.load(tmp_path)


def test_ample_gold_leaves_short_spans_to_the_model(model):
    gold = [{"text": "oak, " * 10, "spans": [[5 * n, 5 * n + 3, "TREE"] for n in range(10)]}] * 100
    assert not wslabel.train(TEXTS, gold=gold, model=model, epochs=1).policy.joinings


def test_the_poster_joins_nothing(model):
    assert not wslabel.train(TEXTS, RULES, model=model, epochs=1, recipe="poster").policy.joinings


def test_each_sentence_gets_the_best_of_all_its_taggings():
    draw, vocabulary = random.Random(0), [*"abcdef"]

    def runs(tags):
        ends = np.cumsum([len([*run]) for _, run in groupby(tags)]).tolist()
        return [(start, end, tags[start]) for start, end in zip([0, *ends], ends) if tags[start]]

    def worth(words, tags):
        total = sum(log(p[tag]) for p, tag in zip(tagger.word_probabilities([words]), tags))
        edged = ["", *words, ""]
        for start, end, tag in runs(tags):
            if tag == 2:
                opening = own.before_start[edged[start]] + own.after_start[edged[start + 1]]
                closing = own.before_end[edged[end]] + own.after_end[edged[end + 1]]
                costs = max(4 - opening, 0) + max(4 - closing, 0)
                total += end - start - own.strength * costs
        return total

    for _ in range(25):
        tagger = answering({w: (draw.random() / 3, draw.random() * 2 / 3) for w in vocabulary})
        tables = [{word: draw.uniform(0, 2) for word in ["", *vocabulary]} for _ in range(4)]
        own = Joining(draw.uniform(0.1, 2), *tables)
        policy = UnionPolicy(joinings={"CLAIM": own})
        manifest = Manifest(tagger.labels, Aggregator(), "en", policy, False, False)
        sentences = [draw.sample(vocabulary, draw.randint(1, 5)) for _ in range(3)]
        extractor = Extractor(wslabel.load_rules(()), tagger, manifest)
        for words, document in zip(sentences, extractor.predict([*map(" ".join, sentences)])):
            best = max(product(range(3), repeat=len(words)), key=lambda tags: worth(words, tags))
            expected = [(2 * a, 2 * b - 1, tagger.labels[tag - 1]) for a, b, tag in runs(best)]
            assert [*map(place, document.spans)] == expected
