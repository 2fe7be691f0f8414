"""Kills, a full disk, a second server and an editor: no work that was saved is ever lost."""

import errno
import multiprocessing
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest
from workbench_support import RULES, annotate, open_bench, place_of

import wslabel
from wslabel.errors import WslabelError
from wslabel.workbench import history
from wslabel.workbench.history import History
from wslabel.workbench.rule_text import RuleText


@pytest.fixture
def bench(tmp_path):
    (tmp_path / "mine.yml").write_text(RULES)
    return open_bench(tmp_path)


def work(bench, number):
    """One change to every file."""
    with bench.locked():
        place = place_of(bench, f"d{number}", "day")
        bench.examples.add(place, f"L{number}")
        bench.marks.set(place, f"L{number}", True)
        bench.drafts.accept(f"L{number}", f"word{number}")
        annotate(bench, 1)


def check_saved(bench, numbers):
    labels = {f"L{number}" for number in numbers}
    assert not bench.state()["problems"]
    assert labels <= {rule.label for rule in wslabel.load_rules(bench.settings.rules)}
    assert labels <= bench.marks.labels()
    assert labels <= {example.spans[0].label for example in bench.examples.past.read()}
    assert len(bench.gold.documents()) >= len(labels)
    assert bench.settings.rules.read_text().startswith(RULES)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks a server that is ready")
def test_kills_at_random_moments(bench, tmp_path):
    def keep_working(first, told):
        for number in count(first):
            work(bench, number)
            told.send(number)

    forks, moments, saved = multiprocessing.get_context("fork"), random.Random(0), [0]
    work(bench, 0)
    for _ in range(12):
        heard, told = forks.Pipe(duplex=False)
        child = forks.Process(target=keep_working, args=[saved[-1] + 2, told])
        child.start()
        assert heard.poll(120)
        time.sleep(moments.uniform(0, 0.04))
        child.kill()
        child.join()
        while heard.poll():
            saved.append(heard.recv())
        check_saved(bench, saved)
    restarted = open_bench(tmp_path)
    work(restarted, 149)
    check_saved(restarted, [*saved, 149])
    while action := restarted.book.history.last():
        restarted.drafts.undo(action)
    assert bench.settings.rules.read_text() == RULES


def fill_disk(monkeypatch, after):
    calls = count()

    def fsync(_):
        if next(calls) >= after:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_disk_that_fills_at_any_write(bench, monkeypatch):
    work(bench, 0)
    for writes in count():
        with monkeypatch.context() as patch:
            fill_disk(patch, after=writes)
            try:
                work(bench, 1 + writes)
                break
            except WslabelError as error:
                assert "No space left" in str(error)
        check_saved(bench, [0])
    assert writes > 5
    check_saved(bench, [0, 1 + writes])


@pytest.mark.parametrize("writes", range(4))
def test_a_deleted_rule_can_always_be_brought_back(bench, monkeypatch, writes):
    with monkeypatch.context() as patch, suppress(WslabelError):
        fill_disk(patch, after=writes)
        bench.book.remove(bench.book.rules()[0])
    if action := bench.book.history.last():
        bench.drafts.undo(action)
    assert bench.settings.rules.read_text() == RULES


@pytest.mark.parametrize("folder", ["work", "elsewhere"])
def test_two_servers_on_one_rule_file_and_one_gold(bench, tmp_path, folder):
    def keep_working(own, numbers):
        for number in numbers:
            with own.locked():
                own.drafts.accept("A", f"word{number}")
                own.gold.file.put(wslabel.Document(str(number), "An oak.", []))

    other = open_bench(tmp_path, bench.settings.corpus, folder=folder)
    with ThreadPoolExecutor() as pool:
        [*pool.map(keep_working, [bench, other], [range(8), range(8, 16)])]
    assert len(wslabel.load_rules(bench.settings.rules)) == 2 + 16
    assert len(bench.gold.documents()) == 16


def test_what_an_editor_saves_during_a_change_stays(bench, monkeypatch):
    append, path = RuleText.append, bench.settings.rules
    with monkeypatch.context() as patch, pytest.raises(WslabelError, match="saved elsewhere"):
        patch.setattr(
            RuleText, "append", lambda *a: path.write_text(RULES + "# x\n") and append(*a)
        )
        bench.drafts.accept("A", "elm")
    assert (path.read_text(), bench.book.history.last()) == (RULES + "# x\n", None)
    bench.drafts.accept("A", "elm")
    assert "# x\n" in path.read_text() and "elm" in path.read_text()


def test_the_rule_that_took_its_line_is_not_deleted(bench):
    trees = bench.book.rules()[0]
    newcomer = "rules:\n  - {name: elms, label: TREE, pattern: elm}\n"
    bench.settings.rules.write_text(RULES.replace("rules:\n", newcomer))
    bench.book.remove(trees)
    assert [rule.name for rule in bench.book.rules()] == ["elms", "roads"]


def test_the_steps_to_undo_keep_to_their_room(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "_MOST_CHARACTERS", 25)
    steps, path = History(tmp_path / "undo.json"), tmp_path / "rules.yml"
    for letter in "abcd":
        steps.change(path, lambda _, letter=letter: f"- {letter * 3}", letter)
    for letter in "dc":
        steps.undo(letter)
    assert (steps.last(), path.read_text()) == (None, "- bbb")


def test_a_folder_of_her_own_called_tagged_is_left_alone(tmp_path):
    (mine := tmp_path / "work" / "tagged" / "2024").mkdir(parents=True)
    open_bench(tmp_path)
    assert mine.exists()
