"""Texts and rules in, weakly labelled documents out."""

from wslabel.aggregate import fit_aggregator
from wslabel.corpus import Source
from wslabel.corpus.cluster import Scheduler
from wslabel.document import Document
from wslabel.rules import RuleSource, load_rules


def label(
    corpus: Source,
    rules: RuleSource = (),
    *,
    aggregator: str | None = None,
    scheduler: Scheduler = None,
) -> list[Document]:
    """The documents with their weak labels as `spans`. Their own `votes` count too."""
    votes = load_rules(rules).apply(corpus, scheduler=scheduler)
    aggregate = fit_aggregator(aggregator, votes.parts)
    return [document for part in votes.parts for document in aggregate(part).documents()]
