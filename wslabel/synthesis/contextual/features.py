"""What the network is told of a move, in each highlighted sentence."""

from collections.abc import Sequence

import numpy as np

from wslabel.corpus.arrays import Array, bounds
from wslabel.synthesis.elements import QUANTIFIERS, SHAPE
from wslabel.synthesis.space import Move, Space, State

# Generated rules test words, lemmas and tags. Each other layer counts as the one it is most like.
_LAYERS = {"word": 0, "norm": 0, "lemma": 1, "tag": 2, "entity": 2, SHAPE: 2}
_QUANTIFIERS = {quantifier: n for n, quantifier in enumerate([*QUANTIFIERS, None])}
_SIZES = {
    "layer and quantifier": 15,
    "ends its part": 2,
    "repeats the last element's test": 2,
    "alternatives before it": 5,
    "elements before it": 9,
    "last quantifier": 5,
    "highlights": 6,
    "highlights whose next token passes": 6,
    "highlights whose next token fails": 6,
    "next token passes": 2,
    "tokens matched": 4,
    "tokens left": 8,
}
FEATURE_COUNT = sum(_SIZES.values())
_LARGEST, _FIRST = np.array([*_SIZES.values()]) - 1, bounds([*_SIZES.values()])[:-1]


def describe(space: Space, state: State, moves: Sequence[Move]) -> tuple[Array, Array]:
    """Features (moves, highlights, 12), and the bits before and after (moves, highlights, 2)."""
    before = space.farthest(state)
    after = np.array([space.farthest(move.state) for move in moves])
    passing = {
        test: [space.masks[test] >> bit & 1 for bit in before] for test in {m.test for m in moves}
    }
    passes = np.array([passing[move.test] for move in moves])
    passed = passes.sum(axis=1, keepdims=True)
    last = state.elements[-1] if state.elements else None
    own = np.array(
        [
            (
                _LAYERS[move.test.layer] * len(_QUANTIFIERS) + _QUANTIFIERS[move.quantifier],
                move.ends_part,
                bool(last and move.test in last.tests),
            )
            for move in moves
        ]
    )
    columns = np.broadcast_arrays(
        *own.T[:, :, None],
        len(state.pending),
        len(state.elements),
        _QUANTIFIERS[last.quantifier if last else None],
        len(before),
        passed,
        len(before) - passed,
        passes,
        after - before,
        space.ends - after,
    )
    features = np.stack(columns, axis=-1).clip(0, _LARGEST) + _FIRST
    return features, np.stack(np.broadcast_arrays(before, after), axis=-1)
