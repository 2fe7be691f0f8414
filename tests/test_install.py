"""What an install holds and does, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from support import read_jsonl, run

import wslabel
from wslabel import WslabelError

CHECKOUT = Path(__file__).resolve().parent.parent


def test_a_wheel_holds_every_file_that_the_program_reads():
    shipped = {
        Path(file.path).resolve(): Path(file.distribution_path)
        for file in WheelBuilder(str(CHECKOUT)).recurse_included_files()
    }
    for folder, home in {"wslabel": "", "labelfns": "wslabel", "data/letters": "wslabel"}.items():
        for file in (CHECKOUT / folder).rglob("*.*"):
            if "__pycache__" not in file.parts:
                assert shipped[file] == home / file.relative_to(CHECKOUT)


def test_a_pack_is_used_by_name_beside_texts_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("letters").mkdir()
    Path("letters/a.txt").write_text("I strongly recommend her.")
    assert run("label", "letters", "--rules", "letters", "-o", "weak.jsonl") == 0
    assert [span["label"] for span in read_jsonl(Path("weak.jsonl"))[0]["spans"]] == ["EVAL"]


def test_the_users_own_rules_come_before_a_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wslabel.load_rules({"name": "mine", "label": "A", "terms": ["oak"]}).save("time")
    assert [rule.name for rule in wslabel.load_rules("time")] == ["mine"]


def test_an_unknown_name_lists_the_packs():
    with pytest.raises(WslabelError, match=r"name a pack: .*laptop, letters, .*time"):
        wslabel.load_rules("leters")


def test_the_shell_completes_commands():
    asked = {"_WSLABEL_COMPLETE": "complete_bash", "COMP_WORDS": "wslabel pre", "COMP_CWORD": "1"}
    answer = subprocess.check_output([sys.executable, "-m", "wslabel"], env=os.environ | asked)
    assert answer.split() == [b"predict"]
