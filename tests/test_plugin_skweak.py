"""Rules in skweak's pipeline, and its annotators as rules."""

import pickle
import sys

import pytest
import spacy
from skweak import base, gazetteers, generative, heuristics, voting

import wslabel
from tests.support import needs_pipeline, read_jsonl, run, write_jsonl
from wslabel.plugins import skweak

RULES = wslabel.parse_rules("""
- {name: birds, label: BIRD, terms: [turkey, sea eagle]}
- {name: roast, label: BIRD, pattern: 'roast (?<arg> [])'}
- {name: idiom, label: BIRD, pattern: cold turkey, veto: true}
- {name: off, label: BIRD, terms: [quit], enabled: false}
""")
TEXTS = ["A  sea\neagle ate roast turkey.", "", "I quit cold turkey", " \n"]


def found(doc, source):
    return [(span.start_char, span.end_char, span.label_) for span in doc.spans[source]]


def votes_of(rules, texts):
    corpus = wslabel.read(texts, pipeline="en")
    return [(v.id, v.start, v.end, v.label, v.source) for v in rules.apply(corpus)]


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("kind", [voting.SequentialMajorityVoter, generative.HMM])
def test_rules_run_in_skweaks_pipeline_and_aggregators(kind, piped):
    annotators = pickle.loads(pickle.dumps(skweak.annotators(RULES)))
    assert [annotator.name for annotator in annotators] == ["birds", "roast", "idiom"]
    assert all(isinstance(annotator, base.SpanAnnotator) for annotator in annotators)
    combined = base.CombinedAnnotator().add_annotators(*annotators)
    docs = [*spacy.blank("en").pipe(TEXTS)]
    docs = kind("all", ["BIRD"]).fit_and_aggregate(
        combined.pipe(docs) if piped else map(combined, docs)
    )
    assert [found(doc, "all") for doc in docs] == [[(3, 12, "BIRD"), (23, 29, "BIRD")], [], [], []]
    assert found(docs[0], "roast") == [(23, 29, "BIRD")]
    assert (found(docs[2], "birds"), found(docs[2], "idiom")) == ([], [(7, 18, "BIRD")])


def test_an_annotator_yields_to_incompatible_sources_and_can_run_again():
    birds, roast, _ = skweak.annotators(RULES)
    birds.add_incompatible_sources(["roast"])
    doc = spacy.blank("en")(TEXTS[0])
    assert len(found(birds(doc), "birds")) == 2
    assert found(birds(roast(doc)), "birds") == [(3, 12, "BIRD")]


def test_a_docs_own_tags_and_edges_are_used():
    rule = {"name": "object", "label": "FOOD", "pattern": "[tag=MINE] >eats []"}
    words, heads, deps = ["a", "\n", "b"], [0, 0, 0], ["ROOT", "dep", "eats"]
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab, words, tags=["MINE", "_SP", "X"], heads=heads, deps=deps
    )
    [annotator] = skweak.annotators(rule, pipeline="en")
    assert [*annotator.find_spans(doc)] == [(2, 3, "FOOD")]


def test_skweaks_annotators_vote_and_see_each_other():
    trie = gazetteers.Trie([["sea", "eagle"]])
    theirs = [
        gazetteers.GazetteerAnnotator("known", {"BIRD": trie}, additional_checks=False),
        heuristics.TokenConstraintAnnotator("numbers", lambda token: token.like_num, "NUMBER"),
        heuristics.VicinityAnnotator("counted", {"eagle": "COUNT"}, "numbers"),
    ]
    combined = base.CombinedAnnotator().add_annotators(*theirs)
    rules = skweak.from_annotators(combined, {"BIRD": "ANIMAL", "COUNT": "COUNT"})
    assert votes_of(rules, ["", "\n  twelve sea eagle"]) == [
        ("1", 3, 9, "COUNT", "counted"),
        ("1", 10, 19, "ANIMAL", "known"),
    ]


def test_a_document_beyond_spacys_limit_keeps_its_offsets():
    oaks = heuristics.TokenConstraintAnnotator("oaks", lambda token: token.text == "oak", "TREE")
    nlp = spacy.blank("en")
    nlp.max_length = 70_000
    rules = skweak.from_annotators(oaks, ["TREE"], nlp=nlp)
    assert votes_of(rules, ["la " * 25_000 + "oak"]) == [("0", 75_000, 75_003, "TREE", "oaks")]


@needs_pipeline
def test_annotators_get_tags_by_default():
    nouns = heuristics.TokenConstraintAnnotator("nouns", lambda t: t.pos_ == "NOUN", "THING")
    [vote] = skweak.from_annotators([nouns], ["THING"]).apply(["She ate the turkey."])
    assert (vote.start, vote.end) == (12, 18)


def test_a_rule_file_of_annotators_runs_and_is_saved(tmp_path):
    file, output = tmp_path / "theirs.py", tmp_path / "weak.jsonl"
    file.write_text(
        "import wslabel.plugins.skweak\nfrom skweak.heuristics import FunctionAnnotator\n"
        "first = FunctionAnnotator('first', lambda doc: [(0, 1, 'HEAD')])\n"
        "RULES = wslabel.plugins.skweak.from_annotators([first], ['HEAD'])\n"
    )
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": "an oak"}])
    wslabel.load_rules(file).save(tmp_path / "saved")
    assert run("label", texts, "--rules", tmp_path / "saved", "--lang", "en", "-o", output) == 0
    assert read_jsonl(output)[0]["spans"] == [
        {"start": 0, "end": 2, "label": "HEAD", "sources": ["first"]}
    ]


def test_a_failing_annotator_is_named_without_the_text(tmp_path):
    broken = heuristics.FunctionAnnotator("broken", lambda doc: {}[doc.text])
    rules = skweak.from_annotators([broken], ["X"])
    with pytest.raises(wslabel.WslabelError, match="'broken' raised KeyError") as error:
        votes_of(rules, ["a secret"])
    assert "secret" not in str(error.value)
    with pytest.raises(wslabel.WslabelError, match="Python file of its own"):
        rules.save(tmp_path / "saved")


def test_a_missing_skweak_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "skweak.base", None)
    monkeypatch.delitem(sys.modules, "wslabel.plugins.skweak")
    monkeypatch.delattr(wslabel.plugins, "skweak")
    with pytest.raises(wslabel.WslabelError, match=r"pip install 'wslabel\[skweak\]'"):
        wslabel.plugins.skweak.annotators(RULES)
