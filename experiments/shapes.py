"""How the commands' time and memory grow with Wikipedia's text, cut into different shapes.

The models have no layers to speak of, so that all the work around a model shows.
"""

import os
import resource
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import wslabel
from experiments.data import wikipedia_files
from experiments.timing import run_module, timed
from wslabel.anonymizer import DEFAULT_RECOGNIZER
from wslabel.cli import main
from wslabel.formats import read_documents

SENTENCE = "I strongly recommend Maria Lopez, who was the mayor of Tucson in May 2019."
PATTERN = "the [] of (?<arg> [])"
EXTRACTOR = Path(__file__).parents[1] / "tests" / "fixtures" / "extractor-format-1"
SHAPES = {"short texts": 60, "letters": 3_000, "one text": sys.maxsize}  # characters a document
# Characters in all; fewer where a real model would take long.
USUAL = dict.fromkeys(["index", "search", "label"], 500_000)
USUAL |= {"predict": 100_000, "anonymize": 50_000}


def arguments(command: str, texts: Path) -> list[str]:
    output = texts.with_name("corpus" if command == "index" else "out.jsonl")
    return [command, *map(str, {
        "index": [texts, "-o", output],
        "search": [texts, PATTERN],
        "label": [texts, "--rules", "letters", "-o", output],
        "predict": [EXTRACTOR, texts, "-o", output],
        "anonymize": [texts, "--model", texts.with_name("names"), "-o", output],
    }[command])]  # fmt: skip


def save_name_finder(folder: Path) -> None:
    """The default model's tokenizer, and a network that takes every other capital for a name's."""
    import torch
    from transformers import AutoTokenizer, BertConfig, BertForTokenClassification

    (tokenizer := AutoTokenizer.from_pretrained(DEFAULT_RECOGNIZER)).save_pretrained(folder)
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    tags = [n % 3 + 1 if n % 2 and piece.istitle() else 0 for n, piece in enumerate(pieces)]
    shape = {"hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1}
    shape["vocab_size"] = len(tags)
    labels = dict(enumerate(["O", "I-PER", "I-ORG", "I-LOC"]))
    network = BertForTokenClassification(BertConfig(**shape, id2label=labels))
    network.bert.embeddings.word_embeddings.weight.data = torch.eye(4)[tags]
    network.classifier.weight.data = 5 * torch.eye(4)
    network.save_pretrained(folder)


def run_here(arguments: list[str]) -> None:
    with Path(os.devnull).open("w") as null, redirect_stdout(null), redirect_stderr(null):
        try:
            main(arguments)
        except SystemExit as end:
            assert not end.code, arguments


def cost(arguments: list[str]) -> tuple[float, float]:
    """Seconds, and the megabytes that it adds to this process's peak."""
    began, before = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    run_here(arguments)
    after = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - began, (after - before) / 1e3


def growth(command: str, text: str, folder: Path) -> None:
    wslabel.write([SENTENCE], texts := folder / "texts.jsonl")
    seconds, _ = timed(lambda: run_module("wslabel", *arguments(command, texts)))
    run_here(arguments(command, texts))  # so that the copies of this process start warm
    print(f"{command}: {seconds:.1f} s for one sentence; {USUAL[command]:,} characters, and 10x:")
    for shape, length in SHAPES.items():
        costs = []
        for size in (USUAL[command], 10 * USUAL[command]):
            wslabel.write(
                [text[at : min(at + length, size)] for at in range(0, size, length)], texts
            )
            with get_context("fork").Pool(1) as copy:
                costs.append(copy.apply(cost, [arguments(command, texts)]))
        (usual, small), (tenfold, large) = costs
        print(
            f"  {shape:12}{usual:5.2f} s, {tenfold:5.2f} s ({tenfold / usual:4.1f}x)"
            f"  +{small:.0f} MB, +{large:.0f} MB",
            flush=True,
        )


def one_sentence(folder: Path) -> None:
    rules, extractor = wslabel.load_rules("letters"), wslabel.load(EXTRACTOR)
    calls: dict[str, Callable[[], object]] = {
        "read": lambda: wslabel.read([SENTENCE]),
        "search": lambda: wslabel.read([SENTENCE]).search(PATTERN),
        "label": lambda: wslabel.label([SENTENCE], rules),
        "predict": lambda: extractor.predict([SENTENCE]),
        "anonymize": lambda: wslabel.anonymize([SENTENCE], model=folder / "names"),
    }
    for name, call in calls.items():
        print(f"{name} in Python: {min(repeat(call, number=1, repeat=20)) * 1000:.1f} ms")


if __name__ == "__main__":
    os.environ |= {"LOKY_MAX_CPU_COUNT": "1", "OMP_NUM_THREADS": "1"}
    articles = chain.from_iterable(map(read_documents, wikipedia_files()[:6]))
    wikipedia = "\n\n".join(article.text for article in articles)
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or [*USUAL, "python"]:
            if name in ("anonymize", "python"):  # late, so that the others run without torch
                save_name_finder(Path(scratch, "names"))
            if name == "python":
                one_sentence(Path(scratch))
            else:
                growth(name, wikipedia, Path(scratch))
