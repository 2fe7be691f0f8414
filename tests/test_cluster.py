"""`--scheduler` on a real Dask cluster of two processes, which may not open the client's files."""

import os
import socket
import sys
import threading
from pathlib import Path

import pytest
from support import read_jsonl, run, write_jsonl
from tiny_model import CITIES, TREES, save_tiny_model, sentences

import wslabel
from wslabel import WslabelError
from wslabel.corpus import cluster, map_shards
from wslabel.errors import logger
from wslabel.lean_imports import claim_process

distributed = pytest.importorskip("distributed")

RULES = [
    {"name": "trees", "label": "TREE", "terms": TREES},
    {"name": "cities", "label": "CITY", "pattern": "the (?<arg> Lyon | Quillhaven)"},
]
# Long words fill several shards with few tokens.
TEXTS = [" ".join([*words, "é" * 1500]) for words in sentences(400, TREES + CITIES)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    write_jsonl(folder / "texts.jsonl", [{"text": text, "year": 2020} for text in TEXTS])
    wslabel.load_rules(RULES).save(folder / "rules")
    return folder


@pytest.fixture(scope="module")
def client(home):
    def forbid(folder=str(home)):
        def refuse(event, arguments):
            if event == "open" and str(arguments[0]).startswith(folder):
                raise PermissionError("a worker opened a file of the client")

        sys.addaudithook(refuse)

    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", **loopback
        ) as workers,
        distributed.Client(workers, set_as_default=False) as connected,
    ):
        connected.run(forbid)
        connected.run(claim_process)  # spares them the import of torch
        yield connected


@pytest.fixture(autouse=True)
def in_home(home, client, monkeypatch):
    """The workers started elsewhere, so a relative path means nothing to them."""
    monkeypatch.chdir(home)


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def both_ways(client, *arguments, output):
    """The outputs of a command, run here and then on the cluster."""
    assert run(*arguments, "-o", f"local-{output}") == 0
    before = tasks_done(client)
    assert run(*arguments, "-o", output, "--scheduler", client.scheduler.address) == 0
    assert tasks_done(client) - before > 4
    return Path(f"local-{output}"), Path(output)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_index_writes_the_same_corpus(client):
    here, there = both_ways(client, "index", "texts.jsonl", output="corpus")
    assert contents(here) == contents(there)
    wslabel.index(["an oak"], there, add=True, scheduler=client)
    assert [document.text for document in wslabel.read(there)] == [*TEXTS, "an oak"]


@pytest.mark.parametrize(("texts", "output"), [("texts.jsonl", "a.jsonl"), ("saved", "a.conll")])
def test_label_writes_the_same_file_and_table(client, capsys, texts, output):
    wslabel.index("texts.jsonl", "saved")
    here, there = both_ways(client, "label", texts, "--rules", "rules", output=output)
    assert here.read_bytes() == there.read_bytes()
    assert b"CITY" in there.read_bytes()
    tables = capsys.readouterr().out
    assert tables == 2 * tables[: len(tables) // 2]


def test_predict_sends_the_model_along(client, tmp_path):
    trained = wslabel.train(TEXTS[:100], RULES, model=save_tiny_model(tmp_path), epochs=20)
    trained.save("extractor")
    here, there = both_ways(client, "predict", "extractor", "texts.jsonl", output="b.jsonl")
    assert here.read_bytes() == there.read_bytes()
    assert any("confidence" in span for record in read_jsonl(there) for span in record["spans"])
    ruled = trained.predict(TEXTS[:9], "rules", scheduler=client)
    assert ruled == trained.predict(TEXTS[:9], "rules")


def test_python_rules_travel_with_a_corpus_in_memory(client):
    word = "road"

    @wslabel.labeling_function(label="WAY")
    def ways(document):
        return [token for token in document.tokens if token.text == word]

    corpus = wslabel.read(TEXTS[:20])
    labelled = wslabel.label(corpus, [ways], scheduler=client)
    assert labelled == wslabel.label(corpus, [ways])
    assert any(document.spans for document in labelled)


def test_reading_keeps_only_a_little_ahead_of_the_results(client):
    read = []
    texts = (read.append(number) or "x" * 100_000 for number in range(100_000))
    results = map_shards(len, texts, scheduler=client)
    assert next(results) == 1
    assert len(read) < 20
    results.close()


def test_a_faulty_rule_is_named_and_nothing_is_written(client, capfd):
    Path("faulty.py").write_text(
        "import wslabel\n@wslabel.labeling_function(label='A')\n"
        "def faulty(document):\n    raise ValueError(document.text)\n"
    )
    address = client.scheduler.address
    assert run("label", "texts.jsonl", "--rules=faulty.py", "-o=no", "--scheduler", address) == 1
    shown = capfd.readouterr().err
    assert "raised ValueError at line 4" in shown
    assert "ééé" not in shown + repr(client.get_worker_logs())
    assert not Path("no").exists()


def test_a_rule_that_cannot_travel_is_refused(client):
    lock = threading.Lock()
    rule = wslabel.labeling_function(label="A", name="locked")(lambda _: lock and [])
    with pytest.raises(WslabelError, match="cannot be sent to the cluster"):
        wslabel.label(["an oak"], rule, scheduler=client)


def test_a_warning_on_a_worker_reaches_the_user(client, caplog):
    [*map_shards(lambda _: logger.warning("100% odd"), ["an oak"], scheduler=client)]
    assert "100% odd" in caplog.messages


def test_workers_with_another_version_are_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "version", lambda _: f"0.{os.getpid()}")
    with pytest.raises(WslabelError, match=f"Install wslabel 0.{os.getpid()} on the scheduler"):
        wslabel.label(["an oak"], RULES, scheduler=client)


def test_an_address_without_a_scheduler_is_named(capsys, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert run("index", "texts.jsonl", "-o", "none", "--scheduler", address) == 1
    assert f"Cannot reach a Dask scheduler at {address}" in capsys.readouterr().err
    assert not Path("none").exists()


def test_a_worker_that_is_killed_midway_changes_nothing(client, tmp_path):
    last_words = tmp_path / "killed"
    Path("rules/fatal.py").write_text(
        f"""import os, signal, wslabel
MARK = {str(last_words)!r}
@wslabel.labeling_function(label="A")
def fatal(document):
    if document.id == "200" and os.getpid() != {os.getpid()} and not os.path.exists(MARK):
        with open(MARK, "w") as file:
            file.write(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
"""
    )
    workers = client.run(os.getpid).values()
    command = "label", "texts.jsonl", "--rules", "rules"
    assert run(*command, "-o", "c.jsonl", "--scheduler", client.scheduler.address) == 0
    assert int(last_words.read_text()) in workers
    assert run(*command, "-o", "local-c.jsonl") == 0
    assert Path("c.jsonl").read_bytes() == Path("local-c.jsonl").read_bytes()
