"""A shard's dependency edges, listed per token in both directions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wslabel.corpus.arrays import Array, bounds, distinct, frozen, spread
from wslabel.corpus.columns import UNCOMPUTED, Column, value_set
from wslabel.corpus.normalize import plain
from wslabel.document import Edge

OUTGOING, INCOMING = 0, 1
_NO_EDGES = frozen(np.empty((2, 0)))


@dataclass
class Graph:
    """Row OUTGOING leads from heads to dependents, and row INCOMING back."""

    labels: list[str]
    starts: Array  # (2, tokens + 1), or (2, 0) without edges: where each token's edges begin
    targets: Array  # (2, edges)
    label_ids: Array  # (2, edges)

    @classmethod
    def of(cls, edges: Sequence[Edge], token_count: int) -> "Graph":
        if not edges:
            return cls([], _NO_EDGES, _NO_EDGES, _NO_EDGES)
        heads, dependents, names = zip(*edges)
        labels, label_ids = distinct(names)
        origins = np.array([heads, dependents])
        orders = origins.argsort(kind="stable")
        return cls(
            [plain(label) for label in labels],
            frozen([bounds(np.bincount(row, minlength=token_count)) for row in origins]),
            frozen(np.take_along_axis(origins[::-1], orders, axis=1)),
            frozen(label_ids[orders]),
        )

    def edges(self, start_token: int, end_token: int) -> list[Edge]:
        """The edges into some tokens, counted from the first of them."""
        if not self.labels:
            return []
        starts = self.starts[INCOMING, start_token : end_token + 1]
        dependents, chosen = spread(starts[:-1], starts[1:])
        heads = self.targets[INCOMING, chosen] - start_token
        labels = [self.labels[label] for label in self.label_ids[INCOMING, chosen].tolist()]
        return list(zip(heads.tolist(), dependents.tolist(), labels))


def label_columns(edges: Sequence[Edge], parsed: Array) -> dict[str, Column]:
    """The layers `incoming` and `outgoing`; `parsed` says which tokens have been parsed."""
    incoming: dict[int, set[str]] = {}
    outgoing: dict[int, set[str]] = {}
    for head, dependent, label in edges:
        incoming.setdefault(dependent, set()).add(label)
        outgoing.setdefault(head, set()).add(label)

    def column(labels: dict[int, set[str]]) -> Column:
        entries, ids = distinct(
            [
                value_set(sorted(labels.get(token, ()))) if is_parsed else UNCOMPUTED
                for token, is_parsed in enumerate(parsed.tolist())
            ]
        )
        return Column([plain(entry) for entry in entries], ids)

    return {"incoming": column(incoming), "outgoing": column(outgoing)}
