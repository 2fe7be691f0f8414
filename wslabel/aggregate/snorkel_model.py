"""Snorkel's label model over tokens, set up as the WRENCH benchmark does for tagging.

Class 0 is outside. Every rule votes for it on a token that none has marked; on a marked token,
the silent rules abstain.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from wslabel.aggregate.token_votes import (
    TokenVotes,
    completed,
    labels_of,
    only,
    repertoire_of,
    too_large,
)
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.corpus.arrays import Array, containing
from wslabel.errors import WslabelError
from wslabel.extras import import_extra
from wslabel.rules import ShardVotes

ABSTAIN = -1
FEWEST_RULES = 3
MOST_PARAMETERS = 5000  # rules times classes; every step of training takes their square
# With its default, 100 steps of plain descent, Snorkel stops far short of known accuracies.
_TRAINING = {"n_epochs": 500, "optimizer": "adam", "seed": 0}
_MOST_CELLS = 30_000_000  # of the dense matrix that Snorkel makes: tokens x rules x classes


def fit(parts: Sequence[ShardVotes]) -> dict[str, Any]:
    """`confusions[rule][voted][true]` is a probability, and `balance` each class's prior."""
    repertoire = repertoire_of(parts)
    if len(repertoire) < FEWEST_RULES:
        raise WslabelError(
            f"Snorkel's label model needs at least {FEWEST_RULES} rules that are not vetoes, and "
            f"there are {len(repertoire)}. Add rules, or choose another aggregator."
        )
    if (size := len(repertoire) * (1 + len(labels_of(repertoire)))) > MOST_PARAMETERS:
        raise too_large("Snorkel's label model", repertoire)
    tokens = sum(votes.shard.token_count for votes in parts)
    share, draw = min(_MOST_CELLS / max(tokens * size, 1), 1), np.random.default_rng(0)
    parts = [only(v, _drawn(v, share, draw) & v.standing) for v in parts]
    repertoire = repertoire_of(parts)
    model = _model(1 + len(labels_of(repertoire)))
    if not labels_of(repertoire):
        return {"repertoire": {}}

    marked = np.concatenate([_matrix(TokenVotes.of(v, repertoire), len(repertoire)) for v in parts])
    unmarked = np.zeros((max(round(tokens * share) - len(marked), 1), len(repertoire)), np.int16)
    # WRENCH takes the balance from gold. Here each marked token is shared out among its votes.
    shares = np.broadcast_to(1 / (marked != ABSTAIN).sum(axis=1, keepdims=True), marked.shape)
    balance = np.bincount(marked[marked != ABSTAIN], shares[marked != ABSTAIN], model.cardinality)
    balance[0] = len(unmarked)
    balance = np.maximum(balance, 1) / np.maximum(balance, 1).sum()
    with _random_state_kept():
        matrix = np.concatenate([marked, unmarked])
        model.fit(matrix, class_balance=balance, progress_bar=False, **_TRAINING)
    confusions = dict(zip(repertoire, model.get_conditional_probs()[:, 1:].tolist()))
    return {"repertoire": repertoire, "balance": balance.tolist(), "confusions": confusions}


def aggregate(parameters: dict[str, Any], votes: ShardVotes) -> WeakLabels:
    """Each marked token takes the likeliest of outside and the labels that it was given.

    Voters that `fit` never saw are merged by majority vote.
    """
    repertoire = parameters["repertoire"]
    cast, labels = TokenVotes.of(votes, repertoire), labels_of(repertoire)
    if not len(cast.token):
        return completed([], votes, repertoire)
    tokens, rows = np.unique(cast.token, return_inverse=True)
    distinct, kinds = np.unique(_matrix(cast, len(repertoire)), axis=0, return_inverse=True)
    likelihoods = _restored(parameters).predict_proba(distinct)[kinds.ravel()]
    is_option, is_joined = np.zeros((2, *likelihoods.shape), bool)
    is_option[:, 0] = is_option[rows, 1 + cast.label] = True
    is_joined[rows[cast.is_inside], 1 + cast.label[cast.is_inside]] = True
    classes = np.where(is_option, likelihoods, -1).argmax(axis=1)

    opens = (np.diff(classes, prepend=-1) != 0) | ~is_joined[np.arange(len(tokens)), classes]
    ends = tokens[np.append(opens[1:], True)] + 1
    runs = zip(tokens[opens].tolist(), ends.tolist(), classes[opens].tolist())
    spans = [(start, end, labels[class_ - 1]) for start, end, class_ in runs if class_]
    return completed(spans, votes, repertoire)


def _drawn(votes: ShardVotes, share: float, draw: np.random.Generator) -> Array:
    """Whether each vote starts in a sentence that is drawn."""
    openers = votes.shard.sentence_starts
    return (draw.random(len(openers)) < share)[containing(openers, votes.start)]


def _matrix(cast: TokenVotes, sources: int) -> Array:
    """(marked tokens, sources)."""
    tokens, rows = np.unique(cast.token, return_inverse=True)
    matrix = np.full((len(tokens), sources), ABSTAIN, np.int16)
    matrix[rows, cast.source] = 1 + cast.label
    return matrix


def _model(classes: int) -> Any:
    return import_extra("snorkel.labeling.model", "snorkel").LabelModel(classes, verbose=False)


def _restored(parameters: dict[str, Any]) -> Any:
    """Snorkel itself saves a model only as a pickle."""
    model = _model(len(parameters["balance"]))
    confusions = [parameters["confusions"][source] for source in parameters["repertoire"]]
    model.mu = import_extra("torch", "snorkel").tensor(np.concatenate(confusions))
    model.p, model.m = np.array(parameters["balance"]), len(confusions)
    model._create_tree()
    return model


@contextmanager
def _random_state_kept() -> Iterator[None]:
    """Snorkel's `fit` reseeds the global generators."""
    states = random.getstate(), np.random.get_state()
    try:
        with import_extra("torch", "snorkel").random.fork_rng():
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
