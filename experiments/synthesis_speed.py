"""Seconds from one example to five candidates with their extractions, on all of Wikipedia."""

from dataclasses import replace
from statistics import median
from time import perf_counter

import wslabel
from experiments.data import wikipedia_corpus
from experiments.one_example import marked_examples
from wslabel.document import Document
from wslabel.synthesis import candidates
from wslabel.synthesis.fitting.pool import Search
from wslabel.synthesis.searcher import scorer_named


def main() -> None:
    corpus = wslabel.read(wikipedia_corpus())

    def seconds(example: Document, scorer: str = "static") -> float:
        start = perf_counter()
        search = Search(scorer_named(scorer))
        for candidate in candidates(corpus, [example], count=5, search=search):
            candidate.matches.most_common(20, "arg")
        return perf_counter() - start

    marked = [example for examples in marked_examples().values() for example in examples]
    print(f"{corpus.token_count:,} tokens")
    print(f"first call, which loads spaCy and the matcher: {seconds(marked[0]):.2f} s")
    bare = [replace(example, context=[]) for example in marked]
    _report("context marked", [*map(seconds, marked)])
    _report("no context", [*map(seconds, bare)])
    print(f"first contextual call, which loads torch: {seconds(marked[0], 'contextual'):.2f} s")
    _report("context marked, contextual", [seconds(own, "contextual") for own in marked])


def _report(name: str, times: list[float]) -> None:
    print(f"{name}: median {median(times):.2f} s, at most {max(times):.2f} s of {len(times)}")


if __name__ == "__main__":
    main()
