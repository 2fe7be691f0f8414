"""The poster's recipe, the student, resuming a run, and the 8-bit copy of the model."""

import logging
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from support import run, write_jsonl
from tiny_model import TREES, save_tiny_model, sentences

import wslabel
from wslabel.aggregate import Aggregator
from wslabel.extractor import poster
from wslabel.extractor.union import UnionPolicy
from wslabel.model import checkpoint, hardware, quantizing
from wslabel.model.progress import watching
from wslabel.model.quantized import QuantizedTagger

RULE = {"name": "trees", "label": "TREE", "terms": TREES, "case_sensitive": True}
LEARNED_RULE = RULE | {"precision": 0.9}
TEXTS = [" ".join(words) for words in sentences(200, [*TREES, "road"])]
GOLD = [{"text": "we saw an oak", "spans": [[10, 13, "TREE"]]}] * 20


@pytest.fixture(scope="module")
def extractor(model):
    return wslabel.train(TEXTS, RULE, model=model)


def places(documents):
    return [[(span.start, span.end, span.sources) for span in d.spans] for d in documents]


def poster_sample(texts):
    parts = [*map(Aggregator(), wslabel.load_rules(RULE).apply(texts).parts)]
    sample = poster.sample_sentences(parts, np.random.default_rng(0))
    return sorted((sentence.words[0], bool(sentence.weak)) for sentence in sample)


def test_the_poster_takes_a_positive_and_a_negative_of_each_matched_document():
    texts = [f"{who} saw an oak. {who} left. {who} saw an elm. {who} sat." for who in ("We", "You")]
    expected = [("We", False), ("We", True), ("You", False), ("You", True)]
    assert poster_sample([*texts, "They left."]) == expected
    assert len(poster_sample([" ".join([*texts, "They left. " * 60])])) == 2
    assert poster_sample(["\n".join([*texts, "They left. " * 60])]) == expected


def test_one_sentence_documents_get_their_negatives_from_the_corpus():
    sample = poster_sample(["We saw an oak."] * 3 + ["They left."] * 9)
    assert sample == [("They", False)] * 3 + [("We", True)] * 3


def test_the_poster_keeps_its_best_trial_and_unites_plainly(model, caplog):
    caplog.set_level(logging.INFO, "wslabel")
    dev = [{"text": "an elm near the road", "spans": [[3, 6, "TREE"]]}]
    extractor = wslabel.train(TEXTS, RULE, dev=dev, model=model, recipe="poster", epochs=12)
    assert extractor.policy == UnionPolicy(0.0, "longer")
    assert places(extractor.predict(["the old Oak"])) == [[(8, 11, ("model",))]]

    losses = [float(m.rpartition(" ")[2]) for m in caplog.messages if "validation loss" in m]
    rows = extractor.tagger.probabilities(extractor.tagger.windower.cut([dev[0]["text"].split()]))
    assert len(set(losses)) == 3
    assert -np.log(rows[range(5), [0, 1, 0, 0, 0]]).mean() == pytest.approx(min(losses), rel=0.01)


def steps_of_training(stop_after=None, rule=RULE, **options):
    steps = []

    def watch(title, *_):
        steps.extend([title] * title.startswith(("Learning", "Trial")))
        if len(steps) == stop_after:
            raise KeyboardInterrupt

    with watching(watch):
        network = wslabel.train(TEXTS, rule, gold=GOLD, epochs=2, **options).tagger.network
    return len(steps), torch.cat([weight.ravel() for weight in network.parameters()])


@pytest.mark.parametrize(("recipe", "left"), [("default", 9), ("default", 1), ("poster", 2)])
def test_an_interrupted_run_resumes_to_the_same_weights(
    tmp_path_factory, monkeypatch, recipe, left
):
    model = save_tiny_model(tmp_path_factory.mktemp("deep"), layers=2)  # one layer is frozen
    tmp_path = tmp_path_factory.mktemp("run")
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    steps, weights = steps_of_training(model=model, recipe=recipe)
    options = {"model": model, "recipe": recipe, "checkpoint": tmp_path / "x.checkpoint"}
    with pytest.raises(KeyboardInterrupt):
        steps_of_training(steps - left, **options)
    more_steps, resumed = steps_of_training(**options)
    assert more_steps == left and torch.equal(resumed, weights)
    assert not any(tmp_path.iterdir())


def test_a_run_resumes_in_the_student(model, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    options = {"model": model, "rule": LEARNED_RULE, "checkpoint": tmp_path / "x"}
    steps, weights = steps_of_training(**options)
    with pytest.raises(KeyboardInterrupt):
        steps_of_training(steps - 3, **options)
    more_steps, resumed = steps_of_training(**options)
    assert more_steps == 3 and torch.equal(resumed, weights)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("rule", "copies", "has_student"),
    [
        (LEARNED_RULE, 1, True),
        (RULE | {"terms": ["elm"]}, 1, True),
        (RULE, 1, False),
        (LEARNED_RULE, 10, False),
    ],
)
def test_a_student_learns_where_rules_are_poor_and_gold_is_little(model, rule, copies, has_student):
    titles = set()
    with watching(lambda title, *_: titles.add(title)):
        wslabel.train(TEXTS, rule, gold=GOLD * copies, model=model, epochs=1)
    assert ("Learning from both models" in titles) == has_student


def test_training_in_bfloat16(tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "_has_bfloat16", lambda _: True)  # torch can emulate it
    extractor = wslabel.train(TEXTS, RULE, model=save_tiny_model(tmp_path, layers=2))
    assert places(extractor.predict(["the old Oak"])) == [[(8, 11, ("model",))]]


def test_another_runs_checkpoint_is_not_resumed(model, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    with pytest.raises(KeyboardInterrupt):
        steps_of_training(5, model=model, seed=1, checkpoint=tmp_path / "x")
    _, weights = steps_of_training(model=model, checkpoint=tmp_path / "x")
    assert torch.equal(weights, steps_of_training(model=model)[1])


def test_a_users_file_is_never_taken_for_a_checkpoint(model, tmp_path, capsys):
    (tmp_path / "x.checkpoint").write_text("mine")
    texts = write_jsonl(tmp_path / "texts.jsonl", GOLD)
    assert run("train", texts, "--gold", texts, "--model", model, "-o", tmp_path / "x") == 1
    assert "x.checkpoint is in the way" in capsys.readouterr().err
    assert (tmp_path / "x.checkpoint").read_text() == "mine"


def test_a_saved_extractor_predicts_alike_without_torch(extractor, tmp_path, monkeypatch):
    monkeypatch.setattr(quantizing, "MIN_WEIGHTS", 0)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    extractor.save(tmp_path / "x")
    wslabel.load(tmp_path / "x").save(tmp_path / "again")
    loaded, texts = wslabel.load(tmp_path / "again"), [*TEXTS, "la " * 99 + "Oak [SEP] la"]
    assert isinstance(loaded.tagger, QuantizedTagger)
    assert places(loaded.predict(texts)) == places(extractor.predict(texts))

    script = (
        "import sys, pathlib; from wslabel.model.quantized import QuantizedTagger; "
        "print(QuantizedTagger(pathlib.Path(sys.argv[1])).predict([['oak']])[0][0].label, "
        "'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "x" / "model"])
    assert output.split() == [b"TREE", b"False"]

    (tmp_path / "x" / "model" / "model-int8.onnx").write_text("damaged")
    with pytest.raises(wslabel.WslabelError, match="Copy the whole extractor"):
        wslabel.load(tmp_path / "x").predict(["an oak"])


def test_the_copy_answers_alike_on_a_cpu_without_vnni(extractor, tmp_path, monkeypatch):
    monkeypatch.setattr(quantizing, "MIN_WEIGHTS", 0)
    extractor.save(tmp_path)
    words = sentences(20, TREES)
    here = QuantizedTagger(tmp_path / "model").word_probabilities(words)
    monkeypatch.setattr("wslabel.model.quantized.get_host_cpu_features", dict)
    there = QuantizedTagger(tmp_path / "model").word_probabilities(words)
    assert there == pytest.approx(here, abs=1e-5)


def test_the_full_model_is_kept_where_its_copy_disagrees(extractor, tmp_path, monkeypatch):
    monkeypatch.setattr(quantizing, "MIN_WEIGHTS", 0)
    sound = QuantizedTagger.probabilities
    monkeypatch.setattr(QuantizedTagger, "probabilities", lambda *own: np.roll(sound(*own), 1, 0))
    extractor.save(tmp_path)
    assert not any(tmp_path.rglob("*.onnx"))
    assert wslabel.load(tmp_path).predict(TEXTS) == extractor.predict(TEXTS)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_extractor_of_each_format_opens(version):
    extractor = wslabel.load(Path(__file__).parent / "fixtures" / f"extractor-format-{version}")
    found = places(extractor.predict(["an oak near the Oak"]))
    assert found == [[(3, 6, ("trees", "model")), (16, 19, ("model",))]]
