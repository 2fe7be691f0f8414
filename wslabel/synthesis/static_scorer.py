"""Score a move by fixed costs for what it adds to the rule."""

from collections.abc import Callable, Sequence

from wslabel.synthesis.elements import LEXICAL_LAYERS, SHAPE
from wslabel.synthesis.space import Move, Space, State

# A context is known by its words, and what it captures by its kind.
_IN_CONTEXT = {"lemma": 1.0, "norm": 1.05, "word": 1.1, "tag": 1.3, "entity": 1.5, SHAPE: 1.4}
_IN_CAPTURE = {"entity": 0.9, SHAPE: 0.9, "tag": 1.0, "lemma": 1.6, "norm": 1.5, "word": 1.7}
_QUANTIFIERS = {"": 0.0, "+": 0.6, "?": 1.0, "*": 1.3, None: 0.8}
_OPEN_CLASSES = frozenset({"NNP", "NN", "JJ"})


def static_scorer(space: Space) -> Callable[[State, Sequence[Move]], list[float]]:
    parts = space.specification.parts

    def costs(state: State, moves: Sequence[Move]) -> list[float]:
        return [_cost(move, captured=parts[state.part] is not None) for move in moves]

    return costs


def _cost(move: Move, captured: bool) -> float:
    layer, value = move.test
    cost = (_IN_CAPTURE if captured else _IN_CONTEXT)[layer]
    names_run_on = layer == "entity" or (layer not in LEXICAL_LAYERS and value in _OPEN_CLASSES)
    if captured and names_run_on and move.quantifier in ("", "+"):
        return cost + 0.4 * (move.quantifier == "")  # a single token would cut longer names short
    return cost + _QUANTIFIERS[move.quantifier]
