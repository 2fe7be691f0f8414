"""Small helpers that several test files share."""

import json
from importlib.util import find_spec

import pytest

from wslabel.cli import main

needs_pipeline = pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="the spaCy pipeline en_core_web_sm is not installed"
)


def run(*arguments):
    """Run the command in this process, and return its exit code."""
    with pytest.raises(SystemExit) as exit_:
        main([str(argument) for argument in arguments])
    return exit_.value.code


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def annotated(text, edges=None, **layers):
    """A record of one sentence. Its tokens, and each layer's values, are split at spaces."""
    tokens, start = [], 0
    for number, word in enumerate(text.split(" ")):
        values = {layer: spelled.split()[number] for layer, spelled in layers.items()}
        tokens.append({"start": start, "end": start + len(word), **values})
        if edges is not None:
            tokens[-1]["edges"] = [[head, label] for head, to, label in edges if to == number]
        start += len(word) + 1
    return {"text": text, "tokens": tokens, "sentences": [{"start": 0, "end": len(text)}]}
