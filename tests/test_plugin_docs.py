"""The docs' examples that need a pretrained model, run with tiny ones in its place."""

import re
from pathlib import Path

import pytest
import transformers

import wslabel
from tests.manual import python_examples
from tests.support import read_jsonl, write_jsonl
from tests.tiny_model import save_tiny_model

ROOT = Path(__file__).parent.parent
HUB_NAME = re.compile(r'"(distilbert|dslim|HuggingFaceTB)/[^"]+"')


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A few of the letters, and a tiny model under each publisher's name."""
    folder = tmp_path_factory.mktemp("docs")
    (folder / "data/letters").mkdir(parents=True)
    for name in ["data/letters/train.jsonl", "data/letters/test.jsonl"]:
        letters = [r for r in read_jsonl(ROOT / name) if "strongly recommend h" in r["text"]]
        write_jsonl(folder / name, letters[:3])
    tiny = save_tiny_model(folder / "distilbert")
    config = transformers.AutoConfig.from_pretrained(tiny, max_position_embeddings=512)
    transformers.AutoModel.from_config(config).save_pretrained(tiny)
    config.id2label = {0: "O", 1: "B-PER", 2: "I-PER"}
    causal = transformers.GPT2Config(vocab_size=config.vocab_size, n_embd=8, n_layer=1, n_head=1)
    for name, network in [
        ("dslim", transformers.AutoModelForTokenClassification.from_config(config)),
        ("HuggingFaceTB", transformers.AutoModelForCausalLM.from_config(causal)),
    ]:
        network.save_pretrained(folder / name)
        transformers.AutoTokenizer.from_pretrained(tiny).save_pretrained(folder / name)
    return folder


def execute(script, **names):
    exec(
        HUB_NAME.sub(r'"\1"', script).replace(
            '.jsonl", rules)', '.jsonl", rules, model="distilbert", epochs=1)'
        ),
        names,
    )
    return names


def test_the_whole_job_is_under_ten_lines_and_its_rules_agree_with_the_peers(
    folder, monkeypatch, capsys
):
    monkeypatch.chdir(folder)
    ours, theirs = python_examples("skweak.md")
    assert len(ours.splitlines()) < 10
    extractor, peer = execute(ours)["extractor"], execute(theirs)
    assert re.search(r"(?s)relaxed.*exact F1 [01]\.", capsys.readouterr().out)
    document = extractor.predict("data/letters/test.jsonl", "rules")[-1]
    expected = [(span.start_char, span.end_char) for span in peer["doc"].spans["weak"]]
    assert [(span.start, span.end) for span in document.spans] == expected != []

    extractor.save("extractor")
    tagger, *voters = python_examples("huggingface.md")
    assert execute(tagger, transformers=transformers)["tagger"].model.num_labels >= 2
    for script, name, label in zip(voters, ["people", "asked"], ["PERSON", "EVAL"], strict=True):
        made = execute(script, wslabel=wslabel)
        assert ([rule.label for rule in made[name]], len(made["weak"])) == ([label], 1)
