"""The aggregators by name, and what a learned one keeps of its corpus."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from wslabel.aggregate.consensus import consensus_vote
from wslabel.aggregate.majority import majority_vote
from wslabel.aggregate.weak_labels import WeakLabels
from wslabel.errors import WslabelError
from wslabel.rules import ShardVotes

_COUNTED = {"consensus": consensus_vote, "majority": majority_vote}
# Modules with `fit` and `aggregate`. They import their libraries, so they load when asked for.
_LEARNED = {"hmm": "wslabel.aggregate.skweak_hmm", "snorkel": "wslabel.aggregate.snorkel_model"}
AGGREGATORS = (*_COUNTED, *_LEARNED)
_FITTED_TOKENS = 1_000_000


@dataclass(frozen=True)
class Aggregator:
    """Merges the votes of one shard at a time. `parameters` is JSON."""

    name: str = AGGREGATORS[0]
    parameters: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.name not in AGGREGATORS:
            raise WslabelError(
                f"There is no aggregator {self.name!r}. Use {', '.join(AGGREGATORS)}."
            )

    def __call__(self, votes: ShardVotes) -> WeakLabels:
        if self.name in _COUNTED:
            return _COUNTED[self.name](votes)
        return import_module(_LEARNED[self.name]).aggregate(self.parameters, votes)


def fit_aggregator(name: str | None, parts: Iterable[ShardVotes]) -> Aggregator:
    """None names the default. Only a learned one reads `parts`, and only their beginning."""
    if name not in _LEARNED:
        return Aggregator(name) if name else Aggregator()
    return Aggregator(name, import_module(_LEARNED[name]).fit(parts_to_fit(name, parts)))


def parts_to_fit(name: str | None, parts: Iterable[ShardVotes]) -> list[ShardVotes]:
    """The beginning of `parts` that an aggregator learns from. No more than that is read."""
    taken, tokens = [], 0
    for part in parts if name in _LEARNED else ():
        taken.append(part)
        if (tokens := tokens + part.shard.token_count) >= _FITTED_TOKENS:
            break
    return taken
