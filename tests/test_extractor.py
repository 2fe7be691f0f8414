"""Train, save, load and predict, from Python and from the command line."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import run, write_jsonl
from tiny_model import CITIES, TREES, sentences

import wslabel
from wslabel import WslabelError
from wslabel.aggregate import Aggregator
from wslabel.extractor.sampling import sample_sentences

# The tiny model ignores case and the rule does not, so only the model finds "Oak".
RULES = [
    {"name": "trees", "label": "TREE", "terms": TREES, "case_sensitive": True},
    {"name": "cities", "label": "CITY", "terms": CITIES},
    {"name": "tray", "label": "TREE", "terms": ["ash tray"], "veto": True},
]
TEXTS = [" ".join(words) for words in sentences(200, TREES + CITIES)]


def annotated(texts, key="spans", **more):
    return [
        {
            "text": text,
            key: [
                {"start": start, "end": start + 3, "label": "TREE", **more}
                for tree in TREES
                if (start := text.find(tree)) >= 0
            ],
        }
        for text in texts
    ]


def spans(extractor, text, only=None):
    [document] = extractor.predict([text], only)
    return [(span.start, span.end, span.label, span.sources) for span in document.spans]


@pytest.fixture(scope="module")
def extractor(model):
    return wslabel.train(TEXTS, RULES, model=model)


@pytest.fixture(scope="module")
def saved(extractor, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "extractor"
    extractor.save(folder)
    return folder


def test_the_union_says_where_each_span_came_from(extractor):
    text = "an oak near the Oak"
    assert spans(extractor, text, "rules") == [(3, 6, "TREE", ("trees",))]
    assert spans(extractor, text, "model") == [(s, s + 3, "TREE", ("model",)) for s in (3, 16)]
    assert spans(extractor, text) == [
        (3, 6, "TREE", ("trees", "model")),
        (16, 19, "TREE", ("model",)),
    ]
    assert all(0.5 <= span.confidence <= 1 for span in extractor.predict([text])[0].spans)


def test_a_veto_binds_the_model(extractor):
    assert spans(extractor, "an ash road", "model")
    for only in (None, "model"):
        assert "TREE" not in [label for _, _, label, _ in spans(extractor, "an ash tray", only)]


def test_every_document_comes_out_in_order(extractor):
    texts = ["an oak", "the road", "", " \n"]
    results = extractor.predict(texts)
    assert [(d.text, len(d.spans)) for d in results] == list(zip(texts, [1, 0, 0, 0]))
    assert extractor.predict([]) == []
    assert spans(extractor, "") == []


def test_offsets_survive_long_texts_and_odd_characters(extractor):
    assert spans(extractor, "la " * 900 + "Oak") == [(2700, 2703, "TREE", ("model",))]
    text = "\u200b la\u00ad \U0001f333 la.\n\nWe saw  Quillhaven"
    assert (21, 31, "CITY", ("model",)) in spans(extractor, text, "model")


def test_spans_in_the_input_are_neither_learned_nor_returned(model, extractor):
    wrong = [{"text": text, "spans": [[0, 1, "WRONG"]]} for text in TEXTS]
    misled = wslabel.train(wrong, RULES, model=model)
    assert [d.spans for d in misled.predict(wrong)] == [d.spans for d in extractor.predict(TEXTS)]


def test_votes_in_the_input_serve_as_rules(model, tmp_path, caplog):
    voted = annotated(TEXTS, "votes", source="elsewhere")
    wslabel.train(voted, model=model).save(tmp_path)
    extractor = wslabel.load(tmp_path)
    [result] = extractor.predict(annotated(["an oak"], "votes", source="elsewhere"))
    assert result.spans[0].sources == ("elsewhere", "model")
    assert "votes" not in caplog.text
    assert spans(extractor, "an oak") == [(3, 6, "TREE", ("model",))]
    assert "these have none" in caplog.text


def test_gold_alone(model):
    extractor = wslabel.train(TEXTS, gold=annotated(TEXTS), model=model)
    assert spans(extractor, "an oak near Lyon") == [(3, 6, "TREE", ("model",))]


def test_gold_overrules_a_poor_rule(model):
    rules = [RULES[0], {"name": "poor", "label": "TREE", "terms": ["road"]}]
    extractor = wslabel.train(TEXTS, rules, gold=annotated(TEXTS), model=model)
    assert [span[:2] for span in spans(extractor, "an oak near the road")] == [(3, 6)]
    assert len(spans(extractor, "an oak near the road", "rules")) == 2


def test_a_little_gold_overrules_rules_that_find_none_of_it(model):
    rule = {"name": "poor", "label": "TREE", "terms": ["road"]}
    extractor = wslabel.train(TEXTS, rule, gold=annotated(TEXTS[:30]), model=model)
    assert spans(extractor, "an oak near the road") == [(3, 6, "TREE", ("model",))]


def test_dev_sets_the_policy_and_teaches_nothing(model):
    vote = {"start": 0, "end": 2, "label": "TREE", "source": "poor"}
    dev = [{"text": "we saw the road", "spans": [[11, 15, "TREE"]], "votes": [vote]}] * 20
    extractor = wslabel.train(TEXTS, RULES, dev=dev + annotated(["an oak"] * 20), model=model)
    assert extractor.predict(dev)[0].spans == []


def test_relations_pass_on(model):
    rule = {"name": "near", "label": "NEAR", "pattern": "(?<a> oak) near (?<b> Lyon)"}
    extractor = wslabel.train(TEXTS, [*RULES, rule], model=model, epochs=1)
    [relation] = extractor.predict(["oak near Lyon"])[0].relations
    assert (relation.label, relation.sources) == ("NEAR", ("near",))


def test_a_big_corpus_is_sampled_and_keeps_its_rare_label():
    texts = ["we saw the old road"] * 20_000 + ["an oak"] * 2000 + ["near Lyon"] * 3
    parts = [*map(Aggregator(), wslabel.load_rules(RULES).apply(texts).parts)]
    sample = sample_sentences(parts, np.random.default_rng(0), words=2000)
    labels = [span.label for sentence in sample for span in sentence.weak]
    assert sum(len(sentence.words) for sentence in sample) == pytest.approx(2000, abs=10)
    assert labels.count("CITY") == 3 and labels.count("TREE") > 200


@pytest.mark.parametrize(
    ("corpus", "rules", "options", "message"),
    [
        (["the road"], RULES, {}, "No rule fires"),
        (["an ash tray"], RULES, {}, "vetoes cancel every vote"),
        ([""], RULES, {}, "has no words"),
        (annotated(TEXTS), None, {}, "no rules.*--gold"),
        (TEXTS, RULES, {"gold": TEXTS}, 'no document has any "spans"'),
        (TEXTS, RULES, {"gold": annotated(TEXTS, sources=["trees"])}, "results of label"),
        (TEXTS, RULES, {"dev": [{"text": "oak", "spans": [[0, 3, "tree"]]}]}, "Spell them alike"),
        (TEXTS, RULES, {"epochs": 0}, "at least 1"),
    ],
)
def test_bad_data_is_refused_before_the_model_loads(corpus, rules, options, message):
    with pytest.raises(WslabelError, match=message):
        wslabel.train(corpus, rules, model="./no-such-model", **options)


def test_doubtful_data_is_reported(model, caplog):
    gold = [
        {"id": "cut", "text": "Birch Co.", "spans": [[0, 8, "FIRM"]]},
        {"id": "nested", "text": "an old oak", "spans": [[3, 10, "TREE"], [7, 10, "TREE"]]},
        {"id": "bare", "text": "an elm"},
    ]
    rules = [*RULES, {"name": "idle", "label": "TREE", "terms": ["yew"]}]
    wslabel.train(TEXTS, rules, gold=gold, dev=gold[1:2], model=model, epochs=1)
    for warning in [
        "inside a token now cover all of it (1, first in document 'cut')",
        "overlap a longer one are left out (1, first in document 'nested')",
        "means none (1, first in document 'bare')",
        "never fire on the corpus: idle",
        "hard to learn: FIRM (1)",
        "never has the rules' labels CITY",
        "also in the gold",
    ]:
        assert warning in caplog.text
    assert "Birch" not in caplog.text


def test_a_moved_folder_needs_nothing_else(model, tmp_path):
    own_model = shutil.copytree(model, tmp_path / "model")
    (tmp_path / "trees.txt").write_text("\n".join(TREES))
    (tmp_path / "rules.yml").write_text("rules: [{name: trees, label: TREE, terms: trees.txt}]")
    extractor = wslabel.train(TEXTS, tmp_path / "rules.yml", model=own_model)
    extractor.save(tmp_path / "first")
    shutil.rmtree(own_model)
    (tmp_path / "trees.txt").unlink()
    moved = (tmp_path / "first").rename(tmp_path / "second")
    assert wslabel.load(moved).predict(TEXTS) == extractor.predict(TEXTS)
    wslabel.load(moved).save(moved)
    assert wslabel.load(moved).policy == extractor.policy


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("wslabel-extractor.json", '{"format": 99}', "format 99"),
        ("wslabel-extractor.json", "[", "damaged"),
        ("model/tokenizer.json", "{}", "tokenizer.json is damaged"),
        ("model/model.safetensors", "", "Copy the whole extractor"),
    ],
)
def test_a_damaged_folder_is_named(saved, tmp_path, name, content, message):
    copy = shutil.copytree(saved, tmp_path / "copy")
    (copy / name).write_text(content)
    with pytest.raises(WslabelError, match=message):
        wslabel.load(copy).predict(["an oak"])


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("wslabel-extractor.json", {"pipeline": 3}, "pipeline must be a name"),
        ("wslabel-extractor.json", {"policy": {"weights": {"model": "1"}}}, "must be numbers"),
        ("model/config.json", {"attn_implementation": "owner/kernel"}, "asks for other code"),
    ],
)
def test_an_edited_folder_is_checked(saved, tmp_path, name, change, message):
    copy = shutil.copytree(saved, tmp_path / "copy")
    for file, changed in [("wslabel-extractor.json", {"checksums": {}}), (name, change)]:
        (copy / file).write_text(json.dumps(json.loads((copy / file).read_text()) | changed))
    with pytest.raises(WslabelError, match=message):
        wslabel.load(copy).predict(["an oak"])


def test_changed_rules_are_pointed_out(saved, tmp_path, caplog):
    copy = shutil.copytree(saved, tmp_path / "copy")
    wslabel.load(copy)
    assert not caplog.text
    [rules] = copy.glob("rules/*.yml")
    rules.write_text(rules.read_text().replace("veto: true", ""))
    wslabel.load(copy)
    assert f"{rules.name} has changed" in caplog.text


def test_saving_again_keeps_the_users_own_files(extractor, saved, tmp_path):
    copy = shutil.copytree(saved, tmp_path / "copy")
    (copy / "notes.txt").write_text("mine")
    extractor.save(copy)
    assert (copy / "notes.txt").read_text() == "mine"


def test_a_score_on_taught_sentences_says_so(model, tmp_path):
    gold, dev = annotated(TEXTS[:50]), annotated(TEXTS[50:60])
    wslabel.train(TEXTS, RULES, gold=gold, dev=dev, model=model, epochs=1).save(tmp_path)
    test = annotated([TEXTS[0].upper(), TEXTS[55], TEXTS[100], f"{TEXTS[1]}\n\n" + "la " * 30])
    predicted = wslabel.load(tmp_path).predict(test)
    assert [d.extra.get("trained_on") for d in predicted] == [True, True, None, None]
    assert wslabel.evaluate(test, predicted).trained_on == 2


def test_a_few_marks_in_a_big_corpus_are_sampled():
    mark = {"start": 3, "end": 6, "label": "TREE", "source": "marks"}
    texts = [{"text": "an oak"}] * 20_000 + [{"text": "an yew", "votes": [mark]}] * 3
    parts = [*map(Aggregator(), wslabel.load_rules(RULES).apply(texts).parts)]
    sample = sample_sentences(parts, np.random.default_rng(0), words=200)
    assert [sentence.words[1] for sentence in sample].count("yew") == 3


def test_python_rules_run_only_when_trusted(model, tmp_path, capsys):
    @wslabel.labeling_function(label="TREE")
    def oaks(doc):
        return [token for token in doc.tokens if token.text == "oak"]

    wslabel.train(TEXTS, [oaks], model=model, epochs=1).save(tmp_path / "x")
    [saved_rule] = (tmp_path / "x").glob("rules/*.py")
    saved_rule.write_text(saved_rule.read_text() + "\nprint('it ran')\n")
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": "an oak"}])
    assert run("predict", tmp_path / "x", texts) == 1
    refused = capsys.readouterr()
    assert "--trust-code" in refused.err and "it ran" not in refused.out + refused.err
    assert run("predict", tmp_path / "x", texts, "--trust-code") == 0
    assert '"oaks"' in capsys.readouterr().out


def test_the_commands(model, tmp_path, capsys):
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": text} for text in TEXTS])
    new = write_jsonl(tmp_path / "new.jsonl", [{"id": "a", "text": "an Oak", "year": 1999}])
    wslabel.load_rules(RULES).save(rules := tmp_path / "rules.yml")
    assert run("train", texts, "--rules", rules, "--model", model, "-o", tmp_path / "x") == 0
    assert capsys.readouterr().out == ""

    assert run("predict", tmp_path / "x", new) == 0
    result = json.loads(capsys.readouterr().out)
    [span] = result["spans"]
    assert (result["year"], span["start"], span["sources"]) == (1999, 3, ["model"])
    assert 0.5 <= span["confidence"] <= 1
    assert run("predict", tmp_path / "x", new, "-o", tmp_path / "out.conll") == 0
    assert (tmp_path / "out.conll").read_text().split()[-4:] == ["an", "O", "Oak", "I-TREE"]


def test_a_failed_command_leaves_earlier_output(saved, tmp_path, capsys):
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": "the road"}])
    before = {path: path.read_bytes() for path in saved.rglob("*.*")}
    assert run("train", texts, "-o", saved) == 1
    assert {path: path.read_bytes() for path in saved.rglob("*.*")} == before
    assert run("train", texts, "-o", tmp_path) == 1
    assert "holds the input" in capsys.readouterr().err

    (output := tmp_path / "out.jsonl").write_text("earlier")
    texts.write_text('{"text": "an oak"}\n{broken\n')
    assert run("predict", saved, texts, "-o", output) == 1
    assert run("predict", tmp_path, texts, "-o", output) == 1
    assert output.read_text() == "earlier"


def test_only_rules_never_imports_torch(saved, tmp_path):
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": "an oak"}])
    script = (
        "import atexit, sys; from wslabel.cli import main; "
        "atexit.register(lambda: print('torch' in sys.modules)); main()"
    )
    arguments = [sys.executable, "-c", script, "predict", saved, texts, "--only", "rules"]
    output = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert '"trees"' in output and output.endswith("False\n")
