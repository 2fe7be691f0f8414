"""The spaCy component, pipelines as voters, and pattern files as rules."""

import json
import random
import subprocess
import sys

import pytest
import spacy
from spacy.matcher import Matcher

import wslabel
from experiments import data
from tests.support import annotated, needs_pipeline, read_jsonl, run, write_jsonl
from wslabel.plugins.spacy import from_pipeline

FASHION = data._LOCAL_COPIES / "prodigy-fashion"
PYTHON_RULE = "import wslabel\n@wslabel.labeling_function(label='X')\ndef first(doc): return 0, 1\n"


@pytest.fixture
def nlp(tmp_path):
    (tmp_path / "rules.yml").write_text("- {name: salts, label: FOOD, terms: [sea salt]}")
    nlp = spacy.blank("en")
    nlp.add_pipe("wslabel", config={"path": str(tmp_path / "rules.yml"), "set_ents": True})
    return nlp


def found(spans):
    return [(span.text, span.label_) for span in spans]


def spans_of(rules, texts):
    return [[(s.start, s.end, s.label) for s in d.spans] for d in wslabel.label(texts, rules)]


def test_the_component_fills_spans_and_entities_alone_or_in_batches(nlp):
    texts = ["Add  sea\n salt.", "", " ", "no"] * 3
    expected = [[("sea\n salt", "FOOD")], [], [], []] * 3
    for docs in [[*map(nlp, texts)], [*nlp.pipe(texts, batch_size=5)]]:
        assert [found(doc.spans["wslabel"]) for doc in docs] == expected
        assert [found(doc.ents) for doc in docs] == expected
    copy = spacy.tokens.Doc(nlp.vocab).from_bytes(docs[0].to_bytes())
    assert copy.spans["wslabel"].attrs["sources"] == [["salts"]]


def test_the_hosts_sentences_bound_patterns(tmp_path):
    (tmp_path / "rules.yml").write_text("- {name: first, label: X, pattern: '<s> []'}")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("wslabel", config={"path": str(tmp_path / "rules.yml")})
    doc = nlp("a . b;\n c")
    assert found(doc.spans["wslabel"]) == [("a", "X"), ("c", "X")]


def test_a_saved_pipeline_loads_by_entry_point_without_its_rule_file(nlp, tmp_path):
    for _ in range(2):
        nlp.to_disk(tmp_path / "saved")
    (tmp_path / "rules.yml").unlink()
    code = (
        "import sys; sys.modules['torch'] = None; import spacy; spacy.blank('en')\n"
        "print(sorted(name for name in sys.modules if name.startswith(('wslabel', 'numba'))))\n"
        "doc = spacy.load('saved')('sea salt'); print(doc.spans['wslabel'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [
        "['wslabel', 'wslabel.errors', 'wslabel.plugins', 'wslabel.plugins.spacy']",
        "[sea salt]",
    ], done.stderr


def test_a_saved_pipelines_python_rules_need_trust(tmp_path):
    (tmp_path / "rules.py").write_text(PYTHON_RULE)
    nlp = spacy.blank("en")
    nlp.add_pipe("wslabel", config={"path": str(tmp_path / "rules.py")})
    nlp.to_disk(tmp_path / "saved")
    loaded = spacy.load(tmp_path / "saved")
    with pytest.raises(wslabel.WslabelError, match="trust_code"):
        loaded("an oak")
    loaded.get_pipe("wslabel").trust_code = True
    doc = loaded("an oak")
    assert found(doc.spans["wslabel"]) == [("an", "X")]


def test_a_pipeline_votes_once_for_all_labels_and_is_saved_by_name(tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    patterns = [{"label": "GPE", "pattern": "Lyon"}, {"label": "PER", "pattern": "Ana"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(tmp_path / "ruler")
    texts = ["", "\nAna  of Lyon"]
    assert spans_of(from_pipeline(nlp, {"GPE": "CITY"}), texts) == [[], [(9, 13, "CITY")]]
    with pytest.raises(wslabel.WslabelError, match=r"no label LOC\. Choose from GPE, PER"):
        from_pipeline(nlp, ["LOC"])

    monkeypatch.chdir(tmp_path)
    from_pipeline("ruler").save("saved")
    monkeypatch.chdir(tmp_path / "saved")
    rules, calls, pipe = wslabel.load_rules("."), [], spacy.Language.pipe
    monkeypatch.setattr(spacy.Language, "pipe", lambda *a, **k: calls.append(1) or pipe(*a, **k))
    assert spans_of(rules, texts) == [[], [(1, 4, "PER"), (9, 13, "GPE")]]
    assert calls == [1]


@needs_pipeline
def test_a_trained_pipeline_votes_as_it_recognizes():
    text = "Ana Ruiz moved from Tucson to Boston in 2019."
    rules = from_pipeline("en_core_web_sm", {"GPE": "CITY"})
    assert spans_of(rules, [text]) == [[(20, 26, "CITY"), (30, 36, "CITY")]]


FLAGS = "ALPHA DIGIT LOWER UPPER TITLE PUNCT ASCII CURRENCY STOP"
TOKENS = [
    *({f"IS_{flag}": value} for flag in FLAGS.split() for value in (True, False)),
    *({flag: value} for flag in ["LIKE_NUM", "LIKE_EMAIL"] for value in (True, False)),
    *({"SHAPE": shape} for shape in ["Xxxxx", "dd", "d/d", "X.X."]),
    *({"LENGTH": length} for length in [3, {">": 3}, {"<": 3}, {">=": 2, "<=": 4}, {"!=": 2}]),
    *({"lower": word} for word in ["oak", "n't", '"', {"IN": ["oak", "12"]}, {"NOT_IN": ["oak"]}]),
    *({"TEXT": word} for word in ["Oak", "1/2", {"REGEX": "^[A-Z]"}, {"REGEX": r"/|k$"}]),
    {"LOWER": "the", "OP": "!"},
    {},
]  # fmt: skip
WORDS = "oak Oak OAK Quillhaven the 12 1/2 3rd ten 1,000 U.S. $ , \" été a@b.org don't McOak"


def test_token_patterns_match_what_spacys_matcher_matches(tmp_path):
    choose, nlp = random.Random(0), spacy.blank("en")
    patterns = [[token] for token in TOKENS]
    patterns += [
        [{**choose.choice(TOKENS[:-2]), "OP": op}, choose.choice(TOKENS)]
        for op in ["?", "*", "+", "{2}", "{1,2}"] * 8
    ]
    (tmp_path / "matcher.json").write_text(
        json.dumps({f"P{n}": [p] for n, p in enumerate(patterns)})
    )
    matcher = Matcher(nlp.vocab)
    for number, pattern in enumerate(patterns):
        matcher.add(f"P{number}", [pattern])
    doc = nlp(" ".join([WORDS, *choose.choices(WORDS.split(), k=40)]))
    ours = wslabel.load_rules(tmp_path / "matcher.json").apply([doc.text])
    theirs = matcher(doc, as_spans=True)
    for label in (f"P{number}" for number in range(len(patterns))):
        expected, reached = [], 0
        for start, end in sorted((s.start_char, -s.end_char) for s in theirs if s.label_ == label):
            if start >= reached:  # of all that spaCy lists, the leftmost and longest
                expected.append((start, reached := -end))
        assert [(v.start, v.end) for v in ours if v.label == label] == expected, patterns[
            int(label[1:])
        ]


def test_token_patterns_test_the_layers(tmp_path):
    tokens = [{"ENT_TYPE": "PER", "DEP": "nsubj"}, {"DEP": "ROOT", "LEMMA": "run"}]
    tokens += [{"POS": "ADV", "TAG": "RB", "ENT_TYPE": ""}]
    rules = wslabel.load_rules(
        write_jsonl(tmp_path / "p.jsonl", [{"label": "A", "pattern": tokens}])
    )
    layers = {"entity": "PER O O", "lemma": "Ana run far", "pos": "X X ADV", "tag": "X X RB"}
    parses = [[(1, 0, "nsubj"), (1, 2, "advmod")], [(1, 0, "nsubj"), (2, 1, "dep")]]
    records = [annotated("Ana ran far", edges, **layers) for edges in parses]
    assert spans_of(rules, records) == [[(0, 11, "A")], []]


def test_a_pattern_file_is_rules_for_the_command_line(tmp_path):
    patterns = [
        {"label": "CITY", "pattern": "New York", "id": "nyc"},
        {"label": "DOSE", "pattern": [{"LOWER": "5"}, {"LOWER": "mg"}]},
    ]
    file = write_jsonl(tmp_path / "ruler.jsonl", patterns)
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": "5mg in New York, not new york"}])
    assert run("label", texts, "--rules", file, "-o", tmp_path / "weak.jsonl") == 0
    spans = read_jsonl(tmp_path / "weak.jsonl")[0]["spans"]
    assert [(s["start"], s["end"], s["sources"]) for s in spans] == [
        (0, 3, ["ruler"]),
        (7, 15, ["ruler"]),
    ]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ([{"_": {"mine": True}}], "no counterpart"),
        ([{"LOWER": {"FUZZY": "oak"}}], "FUZZY"),
        ([{"TEXT": "\n"}], "white space"),
        ([{"TEXT": "a", "OP": "++"}], "OP"),
        ([{"TEXT": {"REGEX": "(?=a)"}}], "lookaround"),
        ([], "not a spaCy pattern"),
        (["oak"], "not a spaCy pattern"),
    ],
)
def test_what_has_no_counterpart_is_refused_by_line(tmp_path, pattern, cause):
    lines = [{"label": "A", "pattern": "oak"}, {"label": "A", "pattern": pattern}]
    with pytest.raises(wslabel.WslabelError, match=f"(?s)line 2: .*{cause}"):
        wslabel.load_rules(write_jsonl(tmp_path / "patterns.jsonl", lines))


@pytest.mark.skipif(not FASHION.exists(), reason="../shared/data is absent")
def test_prodigys_fashion_patterns_find_what_the_entity_ruler_finds():
    file, nlp = FASHION / "fashion_brands_patterns.jsonl", spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(file)
    docs = [
        *nlp.pipe(record["text"] for record in read_jsonl(FASHION / "fashion_brands_eval.jsonl"))
    ]
    theirs = {(n, e.start_char, e.end_char) for n, doc in enumerate(docs) for e in doc.ents}
    spans = spans_of(wslabel.load_rules(file), [doc.text for doc in docs])
    ours = {(n, start, end) for n, own in enumerate(spans) for start, end, _ in own}
    assert len(theirs) > 50
    assert ours == theirs
