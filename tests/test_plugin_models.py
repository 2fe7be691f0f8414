"""Transformers on both sides: our tagger in other libraries, and their models as voters."""

import shutil

import pytest
import spacy
import torch
import transformers

import wslabel
from tests.tiny_model import TREES, save_tiny_model, sentences
from wslabel.plugins import huggingface, llm
from wslabel.plugins.alignment import align
from wslabel.plugins.language_model import load_language_model

RULES = {"name": "trees", "label": "TREE", "pattern": "[word=oak] | [word=ash] | [word=elm]"}
EXAMPLES = [
    {"text": "we saw an oak. the road today", "spans": [[9, 13, "TREE"]]},
    {"text": "ash near elm", "spans": [[0, 3, "TREE"], [9, 12, "TREE"]]},
    {"text": "an oak that nobody annotated"},
]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def saved(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "extractor"
    wslabel.train(map(" ".join, sentences(200, TREES)), RULES, model=encoder).save(folder)
    return folder


@pytest.fixture(scope="module", params=["gpt2", "llama", "t5"])
def writer(request, encoder, tmp_path_factory):
    """Untrained, with weights so large that its words depend on all of the prompt."""
    folder = tmp_path_factory.mktemp(request.param)
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 16, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 1, "eos_token_id": 3, "bos_token_id": 2, "pad_token_id": 0}
    kind = transformers.AutoModelForCausalLM
    if request.param == "t5":
        kind = transformers.AutoModelForSeq2SeqLM
        sizes |= {"d_ff": 16, "d_kv": 8, "num_decoder_layers": 1, "initializer_factor": 3.0}
        sizes |= {"decoder_start_token_id": 0}
    else:
        sizes |= {"intermediate_size": 16, "initializer_range": 1.0, "max_position_embeddings": 400}
    if request.param == "llama":
        tokenizer.chat_template = "{% for m in messages %}{{ m.role }} {{ m.content }} {% endfor %}"
    with torch.random.fork_rng():
        torch.manual_seed(0)
        kind.from_config(transformers.AutoConfig.for_model(request.param, **sizes)).save_pretrained(
            folder
        )
    tokenizer.save_pretrained(folder)
    return folder


def spans_of(rules, texts):
    return [[(s.start, s.end, s.label) for s in d.spans] for d in wslabel.label(texts, rules)]


def test_the_tagger_loads_in_plain_transformers(saved):
    tagger = transformers.pipeline(
        "token-classification", saved / "model", aggregation_strategy="first"
    )
    found = [(e["start"], e["end"], e["entity_group"]) for e in tagger("we saw an Oak near elm")]
    assert found == [(10, 13, "TREE"), (19, 22, "TREE")]


def test_an_extractor_is_a_spacy_component_that_is_saved_whole(saved, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("wslabel", config={"path": str(shutil.copytree(saved, tmp_path / "first"))})
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "first")
    empty, doc = spacy.load(tmp_path / "pipeline").pipe(["", "an oak\n near the Oak"])
    assert not empty.spans["wslabel"]
    assert [span.text for span in doc.spans["wslabel"]] == ["oak", "Oak"]
    assert doc.spans["wslabel"].attrs["sources"] == [["trees", "model"], ["model"]]


def test_an_entity_model_votes_and_is_saved_by_name(saved, encoder, tmp_path):
    huggingface.from_model(saved / "model", {"TREE": "PLANT"}).save(tmp_path / "rules")
    texts = ["", "we saw an  Oak", "la " * 60 + "elm"]
    expected = [[], [(11, 14, "PLANT")], [(180, 183, "PLANT")]]
    assert spans_of(wslabel.load_rules(tmp_path / "rules"), texts) == expected
    with pytest.raises(wslabel.WslabelError, match="Choose from TREE"):
        huggingface.from_model(saved / "model", ["CITY"])


def test_batches_with_a_shared_prompt_say_what_plain_generation_says(writer):
    model, shown = load_language_model(str(writer)), [("an oak", "oak"), ("the road", "none")]
    asked = [" ".join(words) for words in sentences(5, TREES)]
    answers = model.answer("trees", shown, asked)
    assert len(set(answers)) > 1
    prompts = [model._prompt("trees", shown, sentence) for sentence in asked]
    assert (model._read_once(prompts)[0] > 20) == model._is_causal
    for sentence, answer, subwords in zip(asked, answers, prompts):
        prompt = torch.tensor([subwords])
        room = model._room(sentence)
        [written] = model._network.generate(prompt, max_new_tokens=room, do_sample=False)
        written = written[prompt.shape[1] * model._is_causal :]
        assert answer == model._tokenizer.decode(written, skip_special_tokens=True).strip()


def test_answers_become_votes_and_the_prompt_is_saved(monkeypatch, tmp_path):
    prompts = []

    class Scripted:
        def answer(self, instruction, shown, asked):
            prompts.append((instruction, shown, asked))
            return ["old Oak | birch" if "oak" in sentence else "none" for sentence in asked]

    monkeypatch.setattr("wslabel.plugins.language_model.load_language_model", lambda _: Scripted())
    rules = llm.few_shot("a/model", EXAMPLES, {"TREE": "kinds of tree"}, shots=4)
    rules.save(tmp_path / "rules")
    for each in (rules, wslabel.load_rules(tmp_path / "rules")):
        found = spans_of(each, ["None. An old\n oak.", "", "None."])
        assert found == [[(9, 17, "TREE")], [], []]
    instruction, shown, asked = prompts[0]
    assert "kinds of tree" in instruction
    assert sorted(shown) == [
        ("ash near elm", "ash | elm"),
        ("the road today", "none"),
        ("we saw an oak.", "oak"),
    ]
    assert asked == ["None.", "An old oak."]
    assert prompts[1] == prompts[0]


@pytest.mark.parametrize("writer", ["gpt2"], indirect=True)
def test_a_prompt_that_is_too_long_and_a_wrong_model_are_refused(writer, tmp_path):
    assert len(spans_of(llm.few_shot(writer, EXAMPLES), ["an oak", "la"])) == 2
    with pytest.raises(wslabel.WslabelError, match="the model takes 400"):
        llm.few_shot(writer, EXAMPLES).apply(["xxxxx " * 90])
    with pytest.raises(wslabel.WslabelError, match="not a folder with a config"):
        llm.few_shot(tmp_path, EXAMPLES).apply(["an oak"])
    with pytest.raises(wslabel.WslabelError, match='no "spans"'):
        llm.few_shot(writer, ["an oak"])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("oak", [(2, 3), (6, 7)]),
        ("oak | old OAK", [(1, 3), (6, 7)]),
        ('"cloak".', [(4, 5)]),
        ("loa | none | ", []),
        ("the old oaks and cloak", [(0, 5)]),
        ("something else entirely", []),
    ],
)
def test_answers_align_to_whole_words(answer, expected):
    assert align(answer, ["The", "old", "oak", "and", "cloak", ",", "oak", "none"]) == expected
