"""How the CPU time of `synthesize` grows with examples, labels and negatives, on Wikipedia.

python -m experiments.synthesis_shapes
"""

import logging
from dataclasses import replace
from itertools import groupby, pairwise
from time import process_time
from zlib import crc32

import wslabel
from experiments.data import wikipedia_corpus
from wslabel.corpus import Shard
from wslabel.corpus.excerpts import excerpt
from wslabel.document import Document, Span
from wslabel.patterns import Corpus

RULE_SETS = [(200, 4), (2_000, 4), (200, 50), (1_000, 50)]  # sentences, labels
NEGATIVES = [0, 100, 1_000]


def sentences(shard: Shard, count: int) -> list[Document]:
    return [excerpt(shard, *own) for own in pairwise(shard.sentence_starts[: count + 1].tolist())]


def annotated(sentence: Document, labels: int) -> Document:
    """spaCy's entities as spans, dealt out among the labels by their type and first letter."""
    assert sentence.tokens is not None
    spans = []
    for entity, run in groupby(sentence.tokens, lambda token: token.entity):
        if (tokens := [*run]) and entity != "O":
            label = crc32((entity + tokens[0].text[0].lower() * (labels > 18)).encode()) % labels
            spans.append(Span(tokens[0].start, tokens[-1].end, f"L{label}"))
    return replace(sentence, spans=spans)


def main() -> None:
    logging.disable(logging.WARNING)
    shards = wslabel.read(wikipedia_corpus()).shards
    corpus, source = Corpus(shards[:2]), shards[5]

    def report(name: str, examples: list[Document]) -> None:
        start = process_time()
        wslabel.synthesize(corpus, examples)
        print(f"{name}: {process_time() - start:.1f} s", flush=True)

    marked = (annotated(own, 1) for own in sentences(shards[0], 50))
    one = next(own for own in marked if len(own.spans or ()) == 1)
    report(f"the first call, on {corpus.token_count:,} tokens", [one])
    for count in NEGATIVES:
        report(f"one example, {count:,} negatives", [one, *sentences(source, count)])
    for count, labels in RULE_SETS:
        examples = [annotated(own, labels) for own in sentences(source, count)]
        report(f"{count:,} sentences, {labels} labels", examples)


if __name__ == "__main__":
    main()
