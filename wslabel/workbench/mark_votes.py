"""Marks as votes, so that the model learns from them as it does from rules."""

from dataclasses import replace

import numpy as np

from wslabel.corpus.arrays import frozen
from wslabel.patterns import Corpus
from wslabel.workbench.marks import Mark
from wslabel.workbench.texts import Texts
from wslabel.workbench.voting import Voting

_SOURCE = "marks"


def with_marks(texts: Texts, voting: Voting, marks: list[Mark]) -> Corpus:
    """The corpus with a vote for each right mark, and a veto for each wrong one.

    A wrong mark that overlaps a right one, or a rule's span with other edges, is left out: only
    its edges may have been wrong.
    """
    shards = [replace(shard, voters=[*shard.voters]) for shard in texts.corpus.shards]
    rows: list[list[tuple[int, int, int]]] = [[] for _ in shards]
    for mark in marks:
        if mark.right or not _may_be_a_part(mark, marks, voting):
            stretch, number = texts.stretch(mark.place), texts.shard_number(mark.place.id)
            voters = shards[number].voters
            if (voter := (_SOURCE, mark.label, not mark.right)) not in voters:
                voters.append(voter)
            rows[number].append((voters.index(voter), stretch.first, stretch.end))
    for shard, own in zip(shards, rows):
        shard.votes = frozen(np.concatenate([shard.votes, np.reshape(own, (-1, 3))]))
    return Corpus(shards)


def _may_be_a_part(wrong: Mark, marks: list[Mark], voting: Voting) -> bool:
    id_, start, end = wrong.place
    ruled = (own for own in voting.found_in(wrong.place) if own["label"] == wrong.label)
    right = (own.place for own in marks if own.right and own.label == wrong.label)
    return any((own["start"], own["end"]) != (start, end) for own in ruled) or any(
        own.id == id_ and own.start < end and start < own.end for own in right
    )
