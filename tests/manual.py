"""The commands that a page of the manual shows."""

import shlex
from pathlib import Path


def shell_examples(page):
    lines = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8").splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("wslabel ")]
