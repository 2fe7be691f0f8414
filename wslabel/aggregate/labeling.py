"""Texts and rules in, weakly labelled documents out."""

from wslabel.aggregate import DEFAULT_AGGREGATOR, aggregator_named
from wslabel.corpus import Source
from wslabel.document import Document
from wslabel.rules import RuleSource, load_rules


def label(
    corpus: Source, rules: RuleSource = (), *, aggregator: str = DEFAULT_AGGREGATOR
) -> list[Document]:
    """The documents with their weak labels as `spans`. Their own `votes` count too."""
    aggregate = aggregator_named(aggregator)
    votes = load_rules(rules).apply(corpus)
    return [document for part in votes.parts for document in aggregate(part).documents()]
