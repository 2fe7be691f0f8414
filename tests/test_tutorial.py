"""The tutorial from top to bottom, with a tiny model in DistilBERT's place."""

import re
import shlex
from functools import partial
from pathlib import Path

from support import needs_pipeline, run

import wslabel
from wslabel.workbench import server

ROOT = Path(__file__).parent.parent
# The text before a block names the file that it is to be saved as.
BLOCK = re.compile(r"(?:`(?P<file>[\w.]+)`:\n\n)?```(?P<kind>\w+)\n(?P<code>.*?)```", re.S)


@needs_pipeline
def test_every_example_runs_and_prints_what_it_shows(model, tmp_path, monkeypatch, capsys):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "serve", lambda settings, *_: settings.check())
    tiny = partial(wslabel.train, model=str(model), epochs=1)
    for block in BLOCK.finditer((ROOT / "docs" / "tutorial.md").read_text("utf-8")):
        if block["file"]:
            Path(block["file"]).write_text(block["code"])
        elif block["kind"] == "sh":
            for _, *arguments in map(shlex.split, block["code"].splitlines()):
                capsys.readouterr()
                smaller = ["--model", model, "--epochs", 1] * (arguments[0] == "train")
                assert run(*arguments, *smaller) == 0, arguments
        elif block["kind"] == "text":
            assert capsys.readouterr().out == block["code"]
        else:
            monkeypatch.setattr(wslabel, "train", tiny)
            exec(block["code"], {})
    assert "I recommend him" in capsys.readouterr().out.splitlines()[-1]
    suggested = wslabel.label("gold.jsonl", "suggested.yml")
    assert wslabel.evaluate("gold.jsonl", suggested).exact.correct
