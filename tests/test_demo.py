"""The demo's flow with a tiny model, and the method itself with the real one."""

from support import run
from tiny_model import save_tiny_model

import wslabel


def test_the_demo_ends_with_the_table(tmp_path, capsys):
    assert run("demo", "--model", save_tiny_model(tmp_path)) == 0
    output = capsys.readouterr().out
    assert "model-written and model-labelled" in output
    assert [line.split()[0] for line in output.splitlines()[-3:]] == ["rules", "model", "union"]


def test_distilbert_finds_names_that_no_rule_has():
    known = ["Paris", "London", "Berlin", "Madrid", "Rome", "Vienna"]
    frames = [
        "She moved to {} last year with her two children.",
        "The flight from {} was late again on Monday.",
        "We spent a rainy week in {} and saw nothing.",
        "His brother works for a small bank in {} now.",
    ]
    texts = [frame.format(city) for frame in frames for city in known]
    rule = {"name": "known", "label": "CITY", "terms": known}
    extractor = wslabel.train(texts, rule, epochs=25)
    [result] = extractor.predict(["They drove to Lisbon on Friday."])
    assert [(span.start, span.end, span.sources) for span in result.spans] == [(14, 20, ("model",))]
