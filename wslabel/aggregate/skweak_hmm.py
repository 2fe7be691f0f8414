"""skweak's hidden Markov model, with its default settings: BIO tags, a document a sequence."""

import io
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from itertools import pairwise
from typing import Any

import numpy as np

from wslabel.aggregate.token_votes import (
    Repertoire,
    TokenVotes,
    completed,
    labels_of,
    only,
    repertoire_of,
    too_large,
)
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import containing
from wslabel.extras import import_extra
from wslabel.lean_imports import import_spacy
from wslabel.rules import ShardVotes
from wslabel.spans import tags_to_spans

MOST_TOKENS = 300_000  # to learn from, as skweak loops over every token in Python
MOST_PARAMETERS = 10_000_000  # rules times the square of the tags


def fit(parts: Sequence[ShardVotes]) -> dict[str, Any]:
    """`emissions[rule][true][voted]` is a probability. Tags are O, then B and I of each label."""
    parts = _sampled(parts)
    repertoire = {source: labels for source, labels in repertoire_of(parts).items() if labels}
    if len(repertoire) * (1 + 2 * len(labels_of(repertoire))) ** 2 > MOST_PARAMETERS:
        raise too_large("skweak's hidden Markov model", repertoire)
    model = _model(repertoire)
    if not repertoire:
        return {"repertoire": {}}
    model.get_observation_df = lambda table: table  # it would make these of spaCy's documents
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        model.fit(table for votes in parts for _, table in _observations(votes, repertoire))
    learned = sorted(model.emit_probs)
    return {
        "repertoire": {source: repertoire[source] for source in learned},
        "starts": model.hmm.startprob_.tolist(),
        "transitions": model.hmm.transmat_.tolist(),
        "emissions": {source: model.emit_probs[source].tolist() for source in learned},
        "weights": {source: model.weights[source].tolist() for source in learned},
    }


def aggregate(parameters: dict[str, Any], votes: ShardVotes) -> WeakLabels:
    """Each token's likeliest tag. Voters that `fit` never saw are merged by majority vote."""
    if not (repertoire := parameters["repertoire"]):
        return completed([], votes, repertoire)
    model = _model(repertoire)
    model.hmm.startprob_ = np.array(parameters["starts"])
    model.hmm.transmat_ = np.array(parameters["transitions"])
    model.emit_probs = {name: np.array(p) for name, p in parameters["emissions"].items()}
    model.emit_counts = model.emit_probs  # of which it reads only the names
    model.weights = {name: np.array(w, np.float32) for name, w in parameters["weights"].items()}
    labels = labels_of(repertoire)
    tags = np.array(["O", *(f"{p}-{n}" for n in range(len(labels)) for p in "BI")])
    spans = [
        (first + start, first + end, labels[int(label)])
        for first, table in _observations(votes, repertoire)
        for start, end, label in tags_to_spans(
            tags[model.aggregate(table).to_numpy().argmax(axis=1)].tolist()
        )
    ]
    return completed(spans, votes, repertoire)


def _model(repertoire: Repertoire) -> Any:
    import_spacy()
    # Labels go by number, as skweak refuses one that looks like a tag.
    numbers = [*map(str, range(max(len(labels_of(repertoire)), 1)))]
    return import_extra("skweak.generative", "skweak").HMM("hmm", numbers)


def _observations(votes: ShardVotes, repertoire: Repertoire) -> Iterator[tuple[int, Any]]:
    """For each document with votes, its first token and its tags by the sources that fire there."""
    data_frame = import_extra("pandas", "skweak").DataFrame
    cast, names = TokenVotes.of(votes, repertoire), list(repertoire)
    tags = 1 + 2 * cast.label + cast.is_inside
    bounds = votes.shard.document_starts.tolist()
    cuts = cast.token.searchsorted(bounds).tolist()
    for (first, end), (low, high) in zip(pairwise(bounds), pairwise(cuts)):
        if low < high:
            sources, columns = np.unique(cast.source[low:high], return_inverse=True)
            table = np.zeros((end - first, len(sources)), np.int16)
            table[cast.token[low:high] - first, columns] = tags[low:high]
            yield first, data_frame(table, columns=[names[source] for source in sources])


def _sampled(parts: Sequence[ShardVotes]) -> list[ShardVotes]:
    """The votes of randomly drawn documents. skweak learns only from those that have some."""
    homes = [containing(votes.shard.document_starts, votes.start) for votes in parts]
    documents = [
        (part, number, int(np.diff(votes.shard.document_starts[number : number + 2])[0]))
        for part, votes in enumerate(parts)
        for number in np.unique(homes[part][votes.standing]).tolist()
    ]
    drawn = np.random.default_rng(0).permutation(np.array(documents, np.int64).reshape(-1, 3))
    drawn = drawn[drawn[:, 2].cumsum() - drawn[:, 2] < MOST_TOKENS]
    return [
        only(votes, np.isin(homes[part], drawn[drawn[:, 0] == part, 1]))
        for part, votes in enumerate(parts)
    ]
