"""Seconds from one example to five candidates with their extractions, on all of Wikipedia."""

from dataclasses import replace
from statistics import median
from time import perf_counter

import wslabel
from experiments.data import wikipedia_corpus
from experiments.one_example import marked_examples
from wslabel.document import Document
from wslabel.synthesis import candidates


def main() -> None:
    corpus = wslabel.read(wikipedia_corpus())

    def seconds(example: Document) -> float:
        start = perf_counter()
        for candidate in candidates(corpus, [example], count=5):
            candidate.matches.most_common(20, "arg")
        return perf_counter() - start

    marked = [example for examples in marked_examples().values() for example in examples]
    print(f"{corpus.token_count:,} tokens")
    print(f"first call, which loads spaCy and the matcher: {seconds(marked[0]):.2f} s")
    bare = [replace(example, context=[]) for example in marked]
    for name, examples in (("context marked", marked), ("no context", bare)):
        times = [*map(seconds, examples)]
        print(f"{name}: median {median(times):.2f} s, at most {max(times):.2f} s of {len(times)}")


if __name__ == "__main__":
    main()
