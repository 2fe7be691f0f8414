"""The commands, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from manual import shell_examples
from support import annotated, needs_pipeline, read_jsonl, run, write_jsonl


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [
        {"id": "a", "text": "the mayor of Tucson", "spans": [[13, 19, "CITY"]], "year": 2020},
        {
            "id": "b",
            "text": "A mayor of\nLyon,\x1b[2J in Metz",
            "spans": [[11, 15, "CITY"], [24, 28, "CITY"]],
        },
    ]
    write_jsonl(tmp_path / "texts.jsonl", records)
    rule = "{name: mayors, label: CITY, pattern: 'mayor of (?<arg> /\\w+/)'}"
    (tmp_path / "rules.yml").write_text(f"rules:\n  - {rule}")


def test_search_shows_lines_and_counts(capsys):
    assert run("index", "texts.jsonl", "-o", "corpus") == 0
    assert run("search", "corpus", "(?<arg> mayor) of", "--limit", "1") == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines() if line]
    assert lines == ["a the [mayor of] Tucson", "2 matches, 1 shown", "arg count", "mayor 2"]
    assert run("search", "corpus", "Metz") == 0
    assert "\x1b" not in capsys.readouterr().out


def test_search_as_json(capsys):
    assert run("search", "texts.jsonl", "of (?<arg> Tucson)", "--json") == 0
    capture = {"name": "arg", "start": 13, "end": 19, "text": "Tucson"}
    expected = {"id": "a", "start": 10, "end": 19, "text": "of Tucson", "captures": [capture]}
    assert json.loads(capsys.readouterr().out) == expected


@pytest.mark.parametrize("output", ["weak.jsonl", "weak.conll"])
def test_label_and_evaluate(output, capsys):
    assert run("label", "texts.jsonl", "--rules", "rules.yml", "-o", output) == 0
    header, row = (line.split() for line in capsys.readouterr().out.splitlines())
    assert dict(zip(header, row)).items() >= {"rule": "mayors", "precision": "100.0%"}.items()
    assert run("evaluate", "texts.jsonl", output, "--json") == 0
    scores = json.loads(capsys.readouterr().out)["exact"]
    assert scores["precision"] == 1
    assert scores["gold"] == 3


def test_labels_on_stdout_are_only_labels(capsys):
    assert run("label", "texts.jsonl", "--rules", "rules.yml") == 0
    first = json.loads(capsys.readouterr().out.splitlines()[0])
    assert first["spans"] == [{"start": 13, "end": 19, "label": "CITY", "sources": ["mayors"]}]
    assert first["year"] == 2020


def test_label_writes_relations(tmp_path):
    write_jsonl(tmp_path / "parsed.jsonl", [annotated("Ana ran", [(1, 0, "nsubj")])])
    (tmp_path / "event.yml").write_text(
        "- {name: e, type: event, pattern: 'trigger=ran who=>nsubj'}"
    )
    assert run("label", "parsed.jsonl", "--rules", "event.yml", "-o", "out.jsonl") == 0
    [relation] = read_jsonl(tmp_path / "out.jsonl")[0]["relations"]
    assert [(a["name"], a["start"]) for a in relation["arguments"]] == [("trigger", 4), ("who", 0)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("broken.jsonl --rules rules.yml", "broken.jsonl, line 2"),
        ("absent.jsonl --rules rules.yml", "absent.jsonl"),
        ("texts.jsonl --rules absent.yml", "no such rule file"),
        ("texts.jsonl --rules tags.yml --pipeline en_absent", "rule 'n' needs the layer tag"),
        ("texts.jsonl --rules rules.yml --aggregator x", "no aggregator"),
        ("texts.jsonl", "--rules"),
    ],
)
def test_bad_input_leaves_earlier_output_untouched(arguments, message, tmp_path, capsys):
    (tmp_path / "broken.jsonl").write_text('{"text": "a"}\n{"text": "secret')
    (tmp_path / "tags.yml").write_text("- {name: n, label: X, pattern: '[tag=NN]'}")
    (tmp_path / "weak.jsonl").write_text("earlier")
    before = sorted(tmp_path.iterdir())
    assert run("label", *arguments.split(), "-o", "weak.jsonl") == 1
    error = capsys.readouterr().err
    assert message in error
    assert "secret" not in error
    assert ((tmp_path / "weak.jsonl").read_text(), sorted(tmp_path.iterdir())) == (
        "earlier",
        before,
    )


def test_no_output_replaces_an_input(tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run("label", "texts.jsonl", "--rules", "rules.yml", "-o", "texts.jsonl") == 1
    assert (
        run("label", "texts.jsonl", "--rules", "rules.yml", "-o", "rules.yml", "--to", "jsonl") == 1
    )
    assert run("index", "texts.jsonl", "-o", ".") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@needs_pipeline
def test_the_examples_of_the_corpus_page(capsys):
    Path("letters").mkdir()
    Path("letters/1.txt").write_text("I recommend her.")
    write_jsonl(Path("more.jsonl"), [{"text": "We recommended him."}])
    assert [run(*arguments) for arguments in shell_examples("corpus.md")] == [0, 0, 0]
    assert "2 matches" in capsys.readouterr().out


def test_results_do_not_depend_on_the_hash_seed():
    letters = Path(__file__).parents[1] / "data" / "letters" / "train.jsonl"
    script = (
        f"import wslabel.lean_imports as l, wslabel as w; l.claim_process(); "
        f"w.write(w.label(w.index({str(letters)!r}, 'out'), 'letters'), 'out/weak.jsonl')"
    )
    results = []
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)
        results.append({path.name: path.read_bytes() for path in Path("out").glob("[!.]*")})
    assert results[0] == results[1]
    assert len(results[0]) == 3


def test_bad_usage_exits_with_2():
    assert run("search", "texts.jsonl") == 2


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        ("--help", {"numpy", "spacy", "torch"}),
        ("label --help", {"numpy", "spacy", "torch"}),
        ("label texts.jsonl --rules rules.yml -o weak.jsonl", {"torch", "transformers"}),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, heavy):
    script = "import atexit, sys, wslabel.cli\natexit.register(lambda: print(*sys.modules))\n"
    command = [sys.executable, "-c", script + "wslabel.cli.main()", *arguments.split()]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "wslabel.cli" in modules
    assert not heavy & set(modules)
