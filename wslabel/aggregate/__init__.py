"""Votes in, weak labels out."""

from collections.abc import Callable

from wslabel.aggregate.majority import majority_vote
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.errors import WslabelError
from wslabel.rules import ShardVotes

__all__ = ["AGGREGATORS", "DEFAULT_AGGREGATOR", "Aggregator", "WeakLabels", "aggregator_named"]

Aggregator = Callable[[ShardVotes], WeakLabels]
AGGREGATORS: dict[str, Aggregator] = {"majority": majority_vote}
DEFAULT_AGGREGATOR = "majority"


def aggregator_named(name: str = DEFAULT_AGGREGATOR) -> Aggregator:
    if name not in AGGREGATORS:
        raise WslabelError(f"there is no aggregator {name!r}. Use {', '.join(AGGREGATORS)}.")
    return AGGREGATORS[name]
