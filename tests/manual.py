"""The examples that a page of the manual shows. Those with `>>>` run as doctests."""

import re
import shlex
from pathlib import Path


def shell_examples(page):
    commands = (line for block in _blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(c, comments=True)[1:] for c in commands if c.startswith("wslabel ")]


def python_examples(page):
    return [block for block in _blocks(page, "python") if not block.startswith(">>>")]


def _blocks(page, language):
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)
