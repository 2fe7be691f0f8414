"""Best-first branch and bound over partial rules."""

import heapq
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from wslabel.errors import WslabelError
from wslabel.patterns import Pattern
from wslabel.synthesis.elements import Element, write_pattern
from wslabel.synthesis.space import Move, Space, State
from wslabel.synthesis.specification import Specification
from wslabel.synthesis.static_scorer import static_scorer

MoveCosts = Callable[[State, Sequence[Move]], Sequence[float]]  # the lower, the sooner tried
Scorer = Callable[[Space], MoveCosts]

_COST_OF_A_TOKEN_LEFT = 2.0  # above what most moves cost, so that the search goes deep first
_STATES_PER_OUTCOME = 3


@dataclass(frozen=True)
class Limits:
    """A step takes one state from the queue, and tests or expands it."""

    steps: int = 1000
    seconds: float = 10.0


@dataclass(frozen=True)
class Solution:
    pattern: Pattern
    elements: tuple[Element, ...]
    cost: float
    steps: int  # taken until it was found


def solutions(
    specification: Specification,
    scorer: Scorer = static_scorer,
    limits: Limits = Limits(),
    variety: int = _STATES_PER_OUTCOME,
) -> Iterator[Solution]:
    """The rules that solve a specification, about the cheapest first, until a limit is reached.

    Of the partial rules that reach the same places in the sentences, `variety` are pursued.
    """
    deadline = time.monotonic() + limits.seconds
    space = Space(specification)
    costs_of = scorer(space)
    order = count()
    queue = [(0.0, next(order), 0.0, space.start)]
    queued = {space.start}
    pursued: Counter[object] = Counter()
    steps = 0
    while queue and steps < limits.steps and time.monotonic() < deadline:
        _, _, cost, state = heapq.heappop(queue)
        outcome = state.pending, state.part, state.reached
        pursued[outcome] += 1
        if pursued[outcome] > variety:
            continue
        steps += 1
        if space.is_complete(state):
            pattern = Pattern(write_pattern(state.elements, specification.parts))
            if specification.is_solved_by(pattern):
                yield Solution(pattern, state.elements, cost, steps)
        elif moves := [*space.moves(state)]:
            for move, more in zip(moves, costs_of(state, moves)):
                if move.state not in queued:
                    queued.add(move.state)
                    estimate = cost + more + _COST_OF_A_TOKEN_LEFT * space.tokens_left(move.state)
                    heapq.heappush(queue, (estimate, next(order), cost + more, move.state))


@cache
def scorer_named(name: str) -> Scorer:
    if name == "static":
        return static_scorer
    if name == "contextual":
        from wslabel.synthesis.contextual.scorer import ContextualScorer

        return ContextualScorer()
    raise WslabelError(f"there is no scorer {name!r}. Choose static or contextual.")
