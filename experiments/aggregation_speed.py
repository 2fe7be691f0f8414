"""The counting aggregators beside skweak's majority voter, on the same votes.

    python -m experiments.aggregation_speed [DATA_SET...]

Both sides start with the votes in memory and end with each document's spans as objects. `dense`
is made up: 200 sources vote for 50 labels, so that each token has about 20 votes. Times are the
process's CPU time on one core.
"""

import sys
import time
import timeit
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Any

import spacy
from skweak.voting import SequentialMajorityVoter
from spacy.tokens import Doc, Span

import wslabel
from experiments.data import WEAK_SETS, load
from wslabel.aggregate import Aggregator
from wslabel.corpus.arrays import containing
from wslabel.corpus.build import build_shard
from wslabel.document import Document, Vote
from wslabel.rules import ShardVotes
from wslabel.table import format_table

VOCAB = spacy.blank("en").vocab


def dense() -> list[Document]:
    rng, documents = Random(0), []
    for number in range(40):
        votes = [
            Vote(2 * first, 2 * (first + rng.randint(1, 9)) - 1, f"L{source % 50}", f"s{source}")
            for source in range(200)
            for first in rng.sample(range(source % 10, 250, 10), 5)
        ]
        documents.append(Document(str(number), "x " * 260, votes=votes))
    return documents


def as_docs(votes: ShardVotes) -> list[Doc]:
    words, cuts = votes.shard.words(), votes.shard.document_starts.tolist()
    docs = [Doc(VOCAB, words[first:end]) for first, end in pairwise(cuts)]
    numbers = containing(votes.shard.document_starts, votes.start)
    columns = (column.tolist() for column in (numbers, votes.voter, votes.start, votes.end))
    for number, voter, start, end in zip(*columns):
        doc, (source, label, _) = docs[number], votes.voters[voter]
        if source not in doc.spans:
            doc.spans[source] = []
        doc.spans[source].append(Span(doc, start - cuts[number], end - cuts[number], label))
    return docs


def seconds(job: Any, repeats: int) -> float:
    return min(timeit.repeat(job, timer=time.process_time, repeat=repeats, number=1))


def compare(name: str) -> list[str]:
    documents = dense() if name == "dense" else load(name, "test", votes=True)
    votes = wslabel.Rules().vote(build_shard(documents, "en", bare=True))
    docs, voter = as_docs(votes), SequentialMajorityVoter("voter", votes.labels)
    theirs = seconds(lambda: [*voter.pipe(docs)], repeats=1)
    row = [name, f"{votes.shard.token_count:,}", f"{len(votes):,}", f"{1000 * theirs:,.0f}"]
    for aggregate in map(Aggregator, ["consensus", "majority"]):
        # A copy of the votes has worked nothing out yet.
        ours = seconds(lambda run=aggregate: [*run(replace(votes)).documents()], repeats=3)
        row += [f"{1000 * ours:.1f}", f"{theirs / ours:.0f}x"]
    return row


if __name__ == "__main__":
    header = [
        "votes of",
        "tokens",
        "votes",
        "skweak, ms",
        "consensus",
        "ratio",
        "majority",
        "ratio",
    ]
    print(format_table([header, *map(compare, sys.argv[1:] or [*WEAK_SETS, "dense"])], left=1))
