"""One example per rule and three rules per type: how precise are the commonest extractions?

Section 5.1 of Vacareanu et al. 2022, on Wikipedia in place of UMBC. In one_example.json,
{braces} mark the context and <angles> the entity. Names are judged by the gazetteers, and then by
one_example_judgements.json, which is model-judged and may overrule them. A name that neither knows
counts as wrong, and so does each place that a rule with fewer than k extractions leaves empty.
"""

import argparse
import json
import re
from collections.abc import Collection
from pathlib import Path
from statistics import mean

import wslabel
from experiments.data import wikipedia_corpus
from experiments.gazetteers import comparable, gazetteers
from wslabel.document import Document, Span
from wslabel.synthesis import candidates
from wslabel.synthesis.fitting.pool import Search
from wslabel.synthesis.searcher import scorer_named
from wslabel.table import format_table

_HERE = Path(__file__).parent
_TRIES = 3  # candidates that a user looks at, as in the paper


def marked_examples() -> dict[str, list[Document]]:
    marked = json.loads((_HERE / "one_example.json").read_bytes())
    return {kind: [_example(text, kind) for text in texts] for kind, texts in marked.items()}


def _example(marked: str, label: str) -> Document:
    example = Document(label, "", [])
    for piece in re.split(r"(\{.*?\}|<.*?>)", marked):
        start = len(example.text)
        example.text += piece.strip("{}<>")
        if piece.startswith("{"):
            example.context.append((start, len(example.text)))
        elif piece.startswith("<"):
            example.spans = [Span(start, len(example.text), label)]
    return example


def precision(names: list[str], right: Collection[str], k: int) -> float:
    return sum(comparable(name) in right for name in names[:k]) / k


def _figures(offers: list[list[list[str]]], right: Collection[str]) -> list[str]:
    """P@10 and P@20 of each example's first candidate, and of the best of its three."""
    best = [max(own, key=lambda names: precision(names, right, 20)) for own in offers]
    return [
        " / ".join(f"{mean(precision(names, right, k) for names in rules):.2f}" for k in (10, 20))
        for rules in ([own[0] for own in offers], best)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", action="store_true", help="show each candidate as well")
    parser.add_argument("--scorer", default="static")
    arguments = parser.parse_args()
    search = Search(scorer_named(arguments.scorer))
    corpus, lists = wslabel.read(wikipedia_corpus()), gazetteers()
    judgements = json.loads((_HERE / "one_example_judgements.json").read_bytes())
    rows = [["P@10 / P@20", "lists: first", "best of 3", "with judgements: first", "best of 3"]]
    for kind, examples in marked_examples().items():
        right, wrong = ({*map(comparable, judgements[kind][key])} for key in ("right", "wrong"))
        judged = (lists[kind] | right) - wrong
        offers = []
        for example in examples:
            offered = candidates(corpus, [example], count=_TRIES, search=search)
            offers.append([[n for n, _ in own.matches.most_common(20, "arg")] for own in offered])
            for own, names in zip(offered, offers[-1]) if arguments.rules else ():
                print(f"{precision(names, judged, 20):.2f} {own.rule.pattern.text}")
        found = {name for own in offers for names in own for name in names}
        known = lists[kind] | right | wrong
        if unknown := sorted(name for name in found if comparable(name) not in known):
            print(f"{kind}, not judged yet: {json.dumps(unknown, ensure_ascii=False)}")
        rows.append([kind, *_figures(offers, lists[kind]), *_figures(offers, judged)])
    print(format_table(rows, left=1))


if __name__ == "__main__":
    main()
