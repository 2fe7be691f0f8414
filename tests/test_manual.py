"""The commands that the README and the pages show, on a few files and with a tiny model."""

import shutil
from functools import partial
from pathlib import Path

import pytest
from manual import python_examples, shell_examples
from support import needs_pipeline, run, write_jsonl

import wslabel
from wslabel.workbench import server

ROOT = Path(__file__).parents[1]
LETTERS = [f"I {how} recommend {whom}." for how in ("warmly", "gladly") for whom in ("her", "him")]
GOLD = [{"text": text, "spans": [[0, len(text) - 1, "EVAL"]]} for text in LETTERS]
RULES = "rules: [{name: recommend, label: EVAL, pattern: 'I [] recommend []'}]"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "serve", lambda settings, *_: settings.check())
    monkeypatch.setattr(wslabel, "train", partial(train, wslabel.train, model))
    Path("letters").mkdir()
    for number, text in enumerate(LETTERS):
        Path("letters", f"{number}.txt").write_text(text)
    for copy in ("new-letters", "texts", "briefe"):
        shutil.copytree("letters", copy)
    shutil.copytree(ROOT / "labelfns", "labelfns")
    for name, documents in [("examples", GOLD[:1]), ("annotated", GOLD), ("test", GOLD)]:
        write_jsonl(Path(f"{name}.jsonl"), documents)
    wslabel.write(GOLD, "annotated.csv")
    wslabel.write(GOLD, "export.json", format="labelstudio")


def train(real, tiny, *arguments, **options):
    return real(*arguments, **options | {"model": tiny, "epochs": 1})


@needs_pipeline
@pytest.mark.parametrize("page", ["../README.md", "synthesis.md", "learning-rules.md"])
def test_the_pages_that_start_from_examples(page):
    assert {run(*command) for command in shell_examples(page)} == {0}
    assert wslabel.label("letters", "rules.yml")[0].spans


@pytest.mark.parametrize("page", ["training.md", "rules.md", "formats.md", "workbench.md"])
def test_the_pages_that_start_from_rules(page):
    Path("rules.yml").write_text(RULES)
    assert {run(*command) for command in shell_examples(page)} == {0}


def test_the_python_of_the_training_page():
    Path("rules.yml").write_text(RULES)
    [script] = python_examples("training.md")
    exec(script, names := {"wslabel": wslabel})
    assert names["letter"].text == "I back her without reserve."
