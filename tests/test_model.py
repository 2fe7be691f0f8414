"""The tagger, on sentences as lists of words."""

import random
import shutil
import socket
import time
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tiny_model import CITIES, MAX_POSITIONS, TREES, save_tiny_model, sentences
from tokenizers.pre_tokenizers import ByteLevel
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

from wslabel.errors import WslabelError
from wslabel.model import frozen
from wslabel.model.course import Course
from wslabel.model.examples import Example
from wslabel.model.loss import partial_label_loss
from wslabel.model.progress import Progress
from wslabel.model.recall import recall_by_ranking, recall_by_variety
from wslabel.model.student import learn_from_teachers
from wslabel.model.tagger import Tagger
from wslabel.model.training import Trainer
from wslabel.model.weak import learn_weak_labels

LABELS = dict.fromkeys(TREES, "TREE") | dict.fromkeys([*CITIES, "cafe"], "CITY")


def example(words, is_gold=True):
    spans = [(n, n + 1, LABELS[word]) for n, word in enumerate(words) if word in LABELS]
    return Example(words, spans, is_gold=is_gold)


def trained(model, examples, seed=0, **options):
    tagger = Tagger.pretrained(model, ["CITY", "TREE"], seed)
    Trainer(tagger, seed).learn(examples, **options)
    return tagger


def found(tagger, words):
    return [prediction[:3] for prediction in tagger.predict([words])[0]]


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def tagger(tiny_model):
    made = sentences(200, list(LABELS))
    return trained(tiny_model, [*map(example, made), example(["coop", "la"] * 40)])


def test_a_word_in_three_pieces_gets_one_decision(tagger):
    assert len(tagger.tokenizer.tokenize("Quillhaven")) == 3
    assert found(tagger, ["near", "Quillhaven", "today"]) == [(1, 2, "CITY")]


def test_touching_spans_of_two_labels_stay_apart(tagger):
    assert found(tagger, ["the", "Lyon", "oak"]) == [(1, 2, "CITY"), (2, 3, "TREE")]


def test_words_without_subwords_shift_nothing_and_are_no_span(tagger):
    words = ["\u200b", "co\u00adop", "cafe\u0301", "\u200b", "Lyon", "\u200b"]
    assert found(tagger, words) == [(2, 5, "CITY")]
    assert tagger.predict([[], ["\u200b"]]) == [[], []]
    assert tagger.predict([]) == []


def test_a_span_is_found_once_and_whole_wherever_windows_end(tagger):
    places = [*range(2 * MAX_POSITIONS), 900]
    texts = [["la"] * place + ["oak", "ash", "elm"] + ["la"] * 60 for place in places]
    spans = [[prediction[:3] for prediction in own] for own in tagger.predict(texts)]
    assert spans == [[(place, place + 3, "TREE")] for place in places]


def test_training_sees_spans_past_the_first_window(tiny_model):
    texts = [["la"] * 60 + words for words in sentences(60, TREES)]
    tagger = trained(tiny_model, [*map(example, texts)])
    assert found(tagger, ["an", "old", "oak"]) == [(2, 3, "TREE")]


def test_exactly_one_window_decides_each_word(tagger):
    choose = random.Random(0)
    for _ in range(200):
        words = choose.choices(["la", "Quillhaven", "\u200b", "x" * 90, "[SEP]"], k=50)
        words = words[: choose.randint(1, 50)]
        windows = tagger.windower.cut([words])
        decided = [word for window in windows for word in window.words]
        assert decided == [n for n, word in enumerate(words) if word != "\u200b"]
        for window in windows:
            assert len(window.subwords) <= MAX_POSITIONS
            assert list(window.subwords).count(tagger.tokenizer.sep_token_id) == 1
            firsts = [tagger.windower.cut([[words[n]]])[0].subwords[1] for n in window.words]
            assert window.subwords[window.starts].tolist() == firsts


def test_an_unknown_word_is_not_an_outside_word(tiny_model):
    """Only three in ten of the trees are labelled. As gold, that says that trees are outside."""
    made = sentences(600, TREES)

    def partly_labelled(is_gold):
        return [
            example(words, is_gold) if n % 10 < 3 else Example(words, is_gold=is_gold)
            for n, words in enumerate(made)
        ]

    weak = Tagger.pretrained(tiny_model, ["CITY", "TREE"])
    learn_weak_labels(Trainer(weak), partly_labelled(False))
    assert found(weak, ["an", "old", "oak"]) == [(2, 3, "TREE")]
    assert found(trained(tiny_model, partly_labelled(True)), ["an", "old", "oak"]) == []


def test_a_sure_model_may_keep_an_unknown_word_but_not_a_vetoed_one():
    sure_of_a = torch.tensor([[0.0, 12.0, 0.0]]).log_softmax(dim=1)

    def loss(*vetoes):
        allowed = Example(["oak"], vetoes=vetoes).allowed_tags(["A", "B"])
        return partial_label_loss(sure_of_a, torch.as_tensor(allowed), torch.ones(1), 2.0).item()

    assert loss() == pytest.approx(1, abs=0.01)
    assert loss((0, 1, "B")) == pytest.approx(1, abs=0.01)
    assert loss((0, 1, "A")) > 10


def test_a_student_follows_the_surer_teacher_and_the_gold(tiny_model):
    def teacher(**chances):
        def word_probabilities(texts):
            trees = [chances.get(word, 0.01) for words in texts for word in words]
            return np.array([[0.99 - tree, 0.01, tree] for tree in trees], np.float32)

        return SimpleNamespace(word_probabilities=word_probabilities)

    teachers = [teacher(oak=0.98, elm=0.4, ash=0.6), teacher(oak=0.4, elm=0.98, ash=0.02)]
    texts = [["\u200b", *words] for words in sentences(200, TREES)]
    gold = [*map(example, sentences(40, ["Lyon"]))]
    student = Tagger.pretrained(tiny_model, ["CITY", "TREE"])
    learn_from_teachers(Trainer(student), teachers, texts, gold, epochs=30)
    words = ["oak", "la", "ash", "la", "elm", "la", "Lyon"]
    assert found(student, words) == [(0, 1, "TREE"), (4, 5, "TREE"), (6, 7, "CITY")]


def test_a_seed_fixes_the_model_and_leaves_global_state_alone(tiny_model):
    def states():
        return torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()

    before, examples = states(), [*map(example, sentences(30, TREES))]
    first, again, other = (
        trained(tiny_model, examples, seed=seed, epochs=1).network.classifier.weight
        for seed in (1, 1, 2)
    )
    assert torch.equal(first, again) and not torch.equal(first, other)
    assert states() == before


def test_a_saved_tagger_predicts_the_same_and_holds_no_pickle(tagger, tmp_path):
    tagger.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    made = sentences(20, TREES, seed=1)
    assert Tagger.load(tmp_path).predict(made) == tagger.predict(made)


def test_a_byte_level_encoder_works_too(tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    RobertaTokenizer(vocab=vocabulary, merges=[]).save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 34}
    config = RobertaConfig(vocab_size=len(pieces), num_attention_heads=2, **sizes)
    config.num_hidden_layers = 2
    RobertaModel(config).save_pretrained(tmp_path)
    tagger = trained(tmp_path, [*map(example, sentences(10, TREES))], epochs=1)
    assert tagger.tokenizer.convert_ids_to_tokens(
        tagger.windower.cut([["an"]])[0].subwords.tolist()
    ) == ["<s>", "Ġ", "a", "n", "</s>"]
    assert len(tagger.predict([["oak"] * 100])) == 1


@pytest.mark.parametrize("missing", ["config.json", "model.safetensors", "tokenizer.json"])
def test_an_incomplete_model_is_named(tiny_model, tmp_path, missing):
    folder = shutil.copytree(tiny_model, tmp_path / "broken")
    (folder / missing).unlink()
    with pytest.raises(WslabelError, match=r"broken.*Give"):
        Tagger.pretrained(folder, ["TREE"])


def test_a_missing_model_is_named_at_once_without_the_hub(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{deaf.getsockname()[1]}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", hub)
        monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("it waits to try again"))
        with pytest.raises(WslabelError, match=r"nobody/nothing.*connection"):
            Tagger.pretrained("nobody/nothing", ["TREE"])


@pytest.mark.parametrize("recall", [0.25, 0.5, 1.0])
def test_the_recall_of_a_term_list_is_estimated_without_gold(recall):
    """Names lie near one another, as an encoder has them, and the list holds some of them."""
    draw = np.random.default_rng(0)
    vocabulary = draw.normal(size=(2000, 32))
    vocabulary[:200, :4] += 3
    words = draw.integers(len(vocabulary), size=8000)
    tags = torch.as_tensor(words < recall * 200).long()
    allowed = torch.stack([tags == 0, torch.ones(len(tags), dtype=torch.bool)], dim=1)
    course = SimpleNamespace(words=words.astype(str), tags=tags, allowed=allowed)
    course.is_labelled = tags > 0
    [estimate] = recall_by_ranking(course, torch.as_tensor(vocabulary[words]).float(), draw)
    assert estimate == pytest.approx(recall, abs=0.15)


def test_varied_matches_suggest_few_misses(tagger):
    def recall(words):
        examples = [Example([word], [(0, 1, "CITY")]) for word in words]
        return recall_by_variety(Course(tagger, examples))[0]

    names = ["".join(letters) for letters in product("abcdefghij", repeat=3)]
    assert recall(names) == pytest.approx(0.85)
    assert recall(names[:5] * 200) == recall(map(str, range(1000))) == pytest.approx(0.6)


def test_the_frozen_half_runs_once_and_changes_no_result(tmp_path, monkeypatch):
    model, examples = save_tiny_model(tmp_path, layers=4), [*map(example, sentences(90, TREES))]

    def weights_and_runs():
        tagger, runs = Tagger.pretrained(model, ["CITY", "TREE"]), []
        tagger.network.bert.encoder.layer[0].output.register_forward_hook(lambda *_: runs.append(1))
        Trainer(tagger).learn(examples, epochs=3)
        return tagger.network.classifier.weight, len(runs)

    remembered, runs = weights_and_runs()
    monkeypatch.setattr(frozen, "_MAX_VALUES", 0)
    computed, all_runs = weights_and_runs()
    assert 2 * runs < all_runs and torch.allclose(remembered, computed, atol=1e-4)


def test_progress_gives_the_time_left_on_stderr(monkeypatch, capsys):
    clock = iter([0, 1, 50])
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: next(clock))
        with Progress("Learning", 8) as progress:
            progress.advance()
            progress.advance()
    assert capsys.readouterr() == ("", "Learning: 25%, 2:30 left\n")
