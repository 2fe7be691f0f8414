"""Rules and votes in Snorkel, and its labeling functions as rules."""

import pickle
import random

import pandas as pd
import pytest
from snorkel.labeling import LFAnalysis, LFApplier, PandasLFApplier, labeling_function
from snorkel.labeling.model import LabelModel
from snorkel.preprocess import preprocessor

import wslabel
from wslabel.plugins import snorkel

RULES = wslabel.parse_rules("""
- {name: birds, label: BIRD, terms: [turkey, sea eagle]}
- {name: places, label: PLACE, pattern: 'in (?<arg> [])'}
- {name: roast, label: BIRD, pattern: 'roast (?<arg> [])'}
- {name: idiom, label: BIRD, pattern: cold turkey, veto: true}
""")
TEXTS = ["Hi. We roast turkey in Turkey now.", "", "I quit cold turkey"]


def test_candidates_and_their_label_matrix():
    votes = RULES.apply(TEXTS)
    rows = snorkel.candidates(votes)
    assert rows[["id", "start", "left", "text", "right"]].values.tolist() == [
        ["0", 13, "We roast ", "turkey", " in Turkey now."],
        ["0", 23, "We roast turkey in ", "Turkey", " now."],
        ["2", 12, "I quit cold ", "turkey", ""],
    ]
    assert snorkel.classes(votes) == ["O", "BIRD", "PLACE"]
    matrix = snorkel.label_matrix(votes)
    assert matrix.tolist() == [[1, -1, 1, -1], [1, 2, -1, -1], [1, -1, -1, 0]]
    summary = LFAnalysis(matrix, snorkel.labeling_functions(RULES)).lf_summary()
    assert summary.loc["birds", ["Coverage", "Conflicts"]].tolist() == pytest.approx([1, 2 / 3])


def test_snorkels_appliers_give_the_same_matrix():
    choose = random.Random(0)
    words = ["turkey", "sea", "eagle", "in", "roast", "cold", ".", "\n\n"]
    votes = RULES.apply(
        [" ".join(choose.choices(words, k=choose.randrange(15))) for _ in range(60)]
    )
    rows, matrix = snorkel.candidates(votes), snorkel.label_matrix(votes)
    functions = pickle.loads(pickle.dumps(snorkel.labeling_functions(RULES)))
    assert set(matrix.ravel()) == {-1, 0, 1, 2}
    assert (PandasLFApplier(functions).apply(rows, progress_bar=False) == matrix).all()
    looking_up = PandasLFApplier(snorkel.labeling_functions(votes))
    assert (looking_up.apply(rows, progress_bar=False) == matrix).all()
    backwards = [*rows.itertuples()][::-1]
    assert (LFApplier(functions).apply(backwards, progress_bar=False)[::-1] == matrix).all()


def test_whole_texts_and_other_spans_can_be_judged():
    applier = PandasLFApplier(snorkel.labeling_functions(RULES))
    whole = applier.apply(pd.DataFrame({"text": TEXTS}), progress_bar=False)
    assert whole.tolist() == [[1, 2, 1, -1], [-1] * 4, [-1, -1, -1, 0]]
    spans = pd.DataFrame({"document": TEXTS[2], "start": [0, 7], "end": [1, 11]})
    assert applier.apply(spans, progress_bar=False).tolist() == [[-1] * 4, [-1, -1, -1, 0]]


def test_a_label_models_answers_come_back_as_votes():
    votes = RULES.apply(["roast turkey", "a sea eagle in Lyon"] * 20)
    matrix = snorkel.label_matrix(votes)
    model = LabelModel(cardinality=3, verbose=False)
    model.fit(matrix, seed=0, progress_bar=False)
    documents = wslabel.label(snorkel.to_documents(votes, model.predict(matrix)))
    assert [(s.start, s.label, s.sources) for s in documents[-1].spans] == [
        (2, "BIRD", ("snorkel",)),
        (15, "PLACE", ("snorkel",)),
    ]
    with pytest.raises(wslabel.WslabelError, match="each of the 60 candidates"):
        snorkel.to_documents(votes, model.predict_proba(matrix))


def test_no_votes_give_an_empty_matrix():
    votes = RULES.apply(["nothing here"])
    assert (snorkel.label_matrix(votes).shape, len(snorkel.candidates(votes))) == ((0, 4), 0)


def test_snorkels_functions_vote_on_sentences_or_candidates():
    @preprocessor(memoize=True)
    def lowered(x):
        x.lower = x.text.lower()
        return x

    @labeling_function(pre=[lowered], resources={"word": "best"})
    def praise(x, word):
        return 1 if word in x.lower and x["stars"] > 3 else -1

    @labeling_function()
    def after_in(x):
        return {"in ": 1, "Dr ": 0}.get(x.left[-3:], -1)

    records = [{"text": "Hi. The BEST in Lyon, says Dr Paris.", "stars": 5}]
    [vote] = snorkel.from_labeling_functions([praise], {1: "EVAL"}).apply(records)
    assert (vote.start, vote.end, vote.label, vote.source) == (4, 36, "EVAL", "praise")
    rules = snorkel.from_labeling_functions(
        [after_in], {1: "CITY"}, candidates="[word=/[A-Z][a-z]+/]", vetoes={0: "CITY"}
    )
    rules += wslabel.load_rules({"name": "known", "label": "CITY", "terms": ["Paris"]})
    assert [(s.start, s.end) for s in wslabel.label(records, rules)[0].spans] == [(16, 20)]
