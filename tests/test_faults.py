"""Kills, a full disk, two runs at once, Ctrl-C, a closed pipe and damaged corpora."""

import ctypes
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import pytest
from support import run, write_jsonl

import wslabel
from wslabel import WslabelError
from wslabel.cli import main
from wslabel.corpus.parallel import _start_worker
from wslabel.corpus.storage import MANIFEST

EXTRACTOR = Path(__file__).parent / "fixtures" / "extractor-format-1"
COMMANDS = {
    "index": "index {} -o out",
    "label": "label {} --rules rules.yml -o out",
    "predict": "predict extractor {} --only rules -o out",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("old", "new", "other"):
        write_jsonl(tmp_path / f"{name}.jsonl", [{"id": name, "text": "an oak " * 1000}])
    Path("rules.yml").write_text("- {name: trees, label: TREE, terms: terms.txt}")
    Path("terms.txt").write_text("oak")
    shutil.copytree(EXTRACTOR, "extractor")


def ids():
    return [document.id for document in wslabel.read("out", format="jsonl")]


def leftovers():
    shards = len([*Path().glob("out/*.arrow")])
    return [*Path().rglob("*.partial/new")] or (shards > len(ids()))


def started(prepare, work):
    """In a copy of this process, which has its libraries loaded already."""
    process = get_context("fork").Process(target=lambda: (prepare(), work()))
    process.start()
    return process


def exit_code(prepare, work):
    (process := started(prepare, work)).join()
    return process.exitcode


def killed_at_each_step(work):
    """Yields after each kill, until `work` gets to its end."""

    def kill_at(step):
        steps = count()

        def hook(event, _):
            if event in ("os.mkdir", "os.chmod", "os.rename", "os.remove") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(hook)

    for step in count():
        if not (code := exit_code(lambda step=step: kill_at(step), work)):
            assert step > 3
            return
        assert code == -signal.SIGKILL
        yield


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_kill_leaves_a_whole_output_and_a_rerun_clears_up(command):
    assert run(*command.format("old.jsonl").split()) == 0
    for _ in killed_at_each_step(lambda: main(command.format("new.jsonl").split())):
        assert ids() in (["old"], ["new"])
        assert run(*command.format("old.jsonl").split()) == 0
        assert (ids(), leftovers()) == (["old"], False)


def test_a_kill_while_adding_leaves_a_whole_corpus():
    wslabel.index("old.jsonl", "out")
    for _ in killed_at_each_step(lambda: wslabel.index("new.jsonl", "out", add=True)):
        assert ids() in (["old"], ["old", "new"])
        wslabel.index("old.jsonl", "out")
    assert (ids(), leftovers()) == (["old", "new"], False)


def test_a_scratch_folder_that_was_never_locked_goes_once_it_is_old():
    for name in ("young", "old"):
        Path(f".wslabel-{name}.partial").mkdir()
    os.utime(".wslabel-old.partial", (0, 0))
    wslabel.write(["an oak"], "out")
    assert [path.name for path in Path().glob("*.partial")] == [".wslabel-young.partial"]


def test_a_worker_whose_parent_was_killed_while_it_started_leaves():
    (parent := started(lambda: None, lambda: None)).join()
    assert exit_code(lambda: _start_worker(print, parent.pid), lambda: time.sleep(10)) == 1


def test_a_folder_that_a_kill_left_aside_is_put_back():
    def save(text):
        wslabel.write([text], "out", format="brat")

    save("old")
    aside = 0
    for _ in killed_at_each_step(lambda: save("new")):
        aside += not Path("out").exists()
        wslabel.write(["anything"], "beside.jsonl")
        assert [document.text for document in wslabel.read("out")] in (["old"], ["new"])
        save("old")
    assert aside == 1  # between its two renames


@pytest.mark.parametrize("command", [*COMMANDS.values(), "index {} -o out --add"])
def test_a_full_disk_is_named_and_loses_nothing(command, capfd):
    assert run(*command.format("old.jsonl").removesuffix("--add").split()) == 0
    arguments = command.format("new.jsonl").split()
    fill = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))  # noqa: E731
    capfd.readouterr()
    assert exit_code(fill, lambda: main(arguments)) == 1
    assert capfd.readouterr().err.startswith("error: Cannot write out")
    assert (ids(), leftovers()) == (["old"], False)
    assert run(*arguments) == 0


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_two_runs_at_once_both_succeed(command):
    assert run(*command.format("old.jsonl").split()) == 0
    together = get_context("fork").Barrier(2).wait
    runs = [
        started(together, lambda texts=texts: main(command.format(texts).split()))
        for texts in ("new.jsonl", "other.jsonl")
    ]
    assert [process.join() or process.exitcode for process in runs] == [0, 0]
    assert (ids(), leftovers()) in ((["new"], False), (["other"], False))


def test_indexing_waits_for_a_run_that_is_adding():
    wslabel.index("old.jsonl", "out")
    adding = get_context("fork").Event()

    def documents():
        adding.set()
        time.sleep(0.3)
        yield {"id": "added", "text": "an elm"}

    other = started(adding.wait, lambda: wslabel.index("new.jsonl", "out"))
    wslabel.index(documents(), "out", add=True)
    other.join()
    assert (ids(), leftovers()) == (["new"], False)


def test_indexing_again_keeps_what_the_user_put_in_the_folder():
    wslabel.index("old.jsonl", "out")
    Path("out/notes.txt").write_text("mine")
    wslabel.index("new.jsonl", "out")
    assert (ids(), Path("out/notes.txt").read_text()) == (["new"], "mine")


@pytest.mark.parametrize(
    "arguments",
    [
        "label old.jsonl --rules rules.yml -o terms.txt --to jsonl",
        "label linked --rules rules.yml -o old.jsonl",
        "label linked --rules rules.yml -o linked/texts.jsonl",
        "predict extractor old.jsonl -o extractor/model/config.json --to jsonl",
        "anonymize old.jsonl --model extractor/model -o extractor/model/config.json --to jsonl",
        "index old.jsonl -o extractor",
    ],
)
def test_no_output_replaces_what_a_command_reads(arguments, capsys):
    Path("linked").mkdir()
    Path("linked/texts.jsonl").symlink_to("../old.jsonl")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert run(*arguments.split()) == 1
    assert arguments.partition("-o ")[2].split()[0] in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def interrupt():
    signal.raise_signal(signal.SIGINT)


def interrupt_as_another_error():
    try:
        interrupt()
    except KeyboardInterrupt:
        raise ImportError from None


def interrupt_in_a_callback():
    ctypes.CFUNCTYPE(None)(interrupt)()
    for _ in range(1000):
        time.sleep(0.01)


@pytest.mark.parametrize("how", [interrupt, interrupt_as_another_error, interrupt_in_a_callback])
def test_ctrl_c_ends_quietly_whatever_a_library_makes_of_it(how, capfd, monkeypatch):
    Path("out").write_text("old")
    monkeypatch.setattr(os, "fsync", lambda _: how())
    listen = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    assert exit_code(listen, lambda: main(["convert", "new.jsonl", "-o", "out"])) == 130
    assert (capfd.readouterr().err, Path("out").read_text()) == ("", "old")


@pytest.mark.parametrize("arguments", ["--help", "convert old.jsonl"])
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "wslabel", *arguments.split()]
    assert subprocess.run(command, stdout=writer, stderr=subprocess.PIPE).stderr == b""
    os.close(writer)


def flip_a_bit(shard, _):
    content = bytearray(shard.read_bytes())
    content[len(content) // 2] ^= 1
    shard.write_bytes(content)


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_bit,
        lambda shard, _: shard.write_bytes(shard.read_bytes()[:-9]),
        lambda shard, _: shard.write_bytes(b""),
        lambda shard, _: shard.unlink(),
        lambda shard, other: shutil.copy(other, shard),
    ],
)
@pytest.mark.parametrize("is_large", [False, True])
def test_a_damaged_shard_is_refused_by_name(damage, is_large, monkeypatch):
    if is_large:
        monkeypatch.setattr("wslabel.corpus.storage._ALWAYS_CHECKED", 0)
    wslabel.index("old.jsonl", "out")
    wslabel.index("new.jsonl", "out", add=True)
    shard, other = islice(Path("out").glob("*.arrow"), 2)
    for path in Path("out").iterdir():
        os.utime(path, (0, 0))  # indexed long ago
    damage(shard, other)
    with pytest.raises(WslabelError, match=f"{shard.name}.*damaged"):
        wslabel.read("out")
    assert len(wslabel.index("old.jsonl", "out")) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2.*Upgrade"),
        ({"format": "one"}, f"{MANIFEST}.*damaged"),
        ({"pipeline": None}, f"{MANIFEST}.*damaged"),
        (
            {"shards": [{"name": 1, "bytes": 1, "documents": 1, "tokens": 1}]},
            f"{MANIFEST}.*damaged",
        ),
        (None, f"{MANIFEST}.*missing"),
    ],
)
def test_a_newer_or_damaged_manifest_is_refused_by_name(change, message):
    wslabel.index("old.jsonl", "out")
    stored = json.loads((manifest := Path("out", MANIFEST)).read_text())
    manifest.write_text(json.dumps(stored | change)) if change else manifest.unlink()
    with pytest.raises(WslabelError, match=message):
        wslabel.read("out")


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(WslabelError, match="document 1: 50,000,001 characters"):
        wslabel.index(["an oak", "a" * 50_000_001], "out")
    assert not Path("out").exists()
