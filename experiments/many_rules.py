"""Thousands of rules of each kind, with 50 labels: loading them, and weak labels from them.

    python -m experiments.many_rules [--rules N] [KIND...]

Each rule is built around one of Wikipedia's common words. The texts are about 200,000 of its
tokens, as sentences and as one document. Times are the process's CPU time.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

import wslabel
from experiments.data import wikipedia_corpus
from wslabel.aggregate import Aggregator
from wslabel.corpus import Shard
from wslabel.corpus.arrays import containing
from wslabel.corpus.excerpts import excerpt
from wslabel.document import Tokens
from wslabel.patterns import Corpus
from wslabel.table import format_table

TOKENS, LABELS = 200_000, 50
KINDS: dict[str, Callable[[str], dict[str, Any]]] = {
    "patterns": lambda word: {"pattern": f"{word} of? (?<arg> [tag=NNP]+)"},
    "token-regexes": lambda word: {"pattern": rf"/{word}\w*/ (?<arg> [])"},
    "dependencies": lambda word: {"pattern": f"{word} >prep >pobj [tag=NNP]"},
    "regexes": lambda word: {"regex": rf"\b{word} (?P<arg>[A-Z]\w+)"},
    "terms": lambda word: {"terms": [word, *(f"{word} {n}" for n in range(1990, 2009))]},
}


def milliseconds(job: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    began = time.process_time()
    results = [job() for _ in range(repeats)]
    return 1000 * (time.process_time() - began) / repeats, results[0]


def sentences(shard: Shard) -> list[wslabel.Document]:
    """With their tags and edges."""
    cuts = shard.sentence_starts[: containing(shard.sentence_starts, TOKENS) + 1].tolist()
    return [excerpt(shard, a, b, ["tag", "incoming"]) for a, b in pairwise(cuts)]


def one_text(shard: Shard, end: int) -> wslabel.Document:
    """The tokens before `end`, whatever their articles."""
    text = "\n".join(shard.texts)[: shard.ends[end - 1]]
    places = shard.starts[:end].tolist(), shard.ends[:end].tolist()
    tags = {"tag": shard.columns.read("tag", 0, end)}
    return wslabel.Document(
        "all", text, tokens=Tokens(text, *places, tags, shard.graph.edges(0, end))
    )


def measure(path: Path, short: list[wslabel.Document], corpora: list[Corpus]) -> list[str]:
    def load() -> wslabel.Rules:
        rules = wslabel.load_rules(path)
        wslabel.label(short[:1], rules)  # compiles them
        return rules

    def weak_labels(corpus: Corpus) -> int:
        votes = rules.apply(corpus)
        for part in votes.parts:
            Aggregator()(part)
        return len(votes)

    loading, rules = milliseconds(load)
    fresh = iter(short[1000:])
    one, _ = milliseconds(lambda: wslabel.label([next(fresh)], rules), repeats=100)
    (many, votes), (huge, _) = (milliseconds(lambda c=c: weak_labels(c)) for c in corpora)
    seconds = (f"{figure / 1000:.2f}" for figure in (loading, many, huge))
    return [*seconds, f"{one:.1f}", f"{votes:,}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=KINDS, metavar="KIND")
    parser.add_argument("--rules", type=int, default=5000)
    options = parser.parse_args()
    shard = max(wslabel.read(wikipedia_corpus()).shards, key=lambda shard: shard.token_count)
    counted = Corpus([shard]).search("[word=/[a-z]{4,}/]").most_common(options.rules)
    short = sentences(shard)
    corpora = [wslabel.read(short)]
    corpora.append(wslabel.read([one_text(shard, corpora[0].token_count)]))
    warm_up = [{"name": "first", "label": "X", **make("war")} for make in KINDS.values()]
    wslabel.label(short[:500], warm_up)  # loads the libraries and the kernels
    rows = [["rules", "load, s", "sentences, s", "one text, s", "one sentence, ms", "votes"]]
    with tempfile.TemporaryDirectory() as folder:
        for kind in options.kinds:
            entries = [
                {"name": word, "label": f"L{number % LABELS}", **KINDS[kind](word)}
                for number, (word, _) in enumerate(counted)
            ]
            (path := Path(folder, "rules.yml")).write_text(yaml.dump(entries, None, yaml.CDumper))
            rows.append([kind, *measure(path, short, corpora)])
    print(f"{len(counted):,} rules, {corpora[0].token_count:,} tokens in {len(short):,} sentences")
    print(format_table(rows, left=1))


if __name__ == "__main__":
    main()
