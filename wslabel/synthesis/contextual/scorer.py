"""Score a move by how likely the network finds it among the state's moves."""

from collections.abc import Sequence

import torch

from wslabel.synthesis.contextual.features import describe
from wslabel.synthesis.contextual.network import Network
from wslabel.synthesis.searcher import MoveCosts
from wslabel.synthesis.space import Move, Space, State


class ContextualScorer:
    """Without a `network`, it loads the one that ships in the package."""

    def __init__(self, network: Network | None = None) -> None:
        self._network = network or Network.load()

    def __call__(self, space: Space) -> MoveCosts:
        with torch.inference_mode():
            tokens = self._network.read(space.specification.highlights)

        def costs(state: State, moves: Sequence[Move]) -> list[float]:
            with torch.inference_mode():
                scores = self._network(tokens, *describe(space, state, moves))
                return (-scores.log_softmax(dim=0)).tolist()

        return costs
