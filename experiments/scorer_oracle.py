"""The moves that lead from the empty rule to a generated one."""

from collections.abc import Sequence
from typing import NamedTuple

from wslabel.synthesis.elements import Element
from wslabel.synthesis.space import Move, Space, State


class Transition(NamedTuple):
    state: State
    moves: list[Move]
    right: int  # among the moves


def transitions(space: Space, rule: Sequence[Element]) -> list[Transition] | None:
    """One move per test of the rule, but for those that no highlighted token calls for."""
    dead_ends: set[tuple[State, int]] = set()

    def follow(state: State, written: int) -> list[Transition] | None:
        if space.is_complete(state):
            return [] if all(element.is_optional for element in rule[written:]) else None
        if written == len(rule) or (state, written) in dead_ends:
            return None
        element, moves = rule[written], [*space.moves(state)]
        for quantifier in (None, element.quantifier):  # all its alternatives before it is closed
            for number, move in enumerate(moves):
                if move.test in element.tests and move.quantifier == quantifier:
                    rest = follow(move.state, written + (quantifier is not None))
                    if rest is not None:
                        return [Transition(state, moves, number), *rest]
        dead_ends.add((state, written))
        return follow(state, written + 1) if element.is_optional and not state.pending else None

    return follow(space.start, 0)
