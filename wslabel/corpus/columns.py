"""A shard's layers: one id per token and layer, a sorted vocabulary, and postings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array, Strings, bounds, containing, frozen

# A vocabulary entry that starts with this mark is a set of values, each after a mark. The
# mark alone is the empty set: the token has no value. An empty entry was never computed.
SET_MARK = "\x1f"
UNCOMPUTED = ""


def value_set(values: Iterable[str]) -> str:
    return SET_MARK + SET_MARK.join(values)


class Column(NamedTuple):
    """One layer. Token `i` has the value `entries[ids[i]]`; entries may repeat."""

    entries: list[str]
    ids: Array


@dataclass
class Columns:
    """Ids run through all layers: layer `r` owns `[layer_starts[r], layer_starts[r + 1])`."""

    layers: list[str]
    unfinished: list[str]  # layers that some documents lack
    with_sets: list[str]
    values: Array  # (layers, tokens)
    vocabulary: Strings  # sorted within each layer
    layer_starts: Array
    postings: Array  # token positions, by id and then by position
    posting_starts: Array
    lookups: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    _members: dict[str, tuple[Strings, Array]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, columns: Mapping[str, Column]) -> "Columns":
        vocabularies, rows, postings = [], [], []
        first_id = 0
        for entries, ids in columns.values():
            vocabulary = sorted(set(entries))
            ranks = dict(zip(vocabulary, range(len(vocabulary))))
            # NumPy sorts 16-bit keys by radix, several times faster than wider ones.
            row = np.fromiter(map(ranks.get, entries), np.min_scalar_type(len(ranks)))[ids]
            postings.append(row.argsort(kind="stable").astype(np.int32))
            rows.append(row.astype(np.int32) + first_id)
            vocabularies.append(vocabulary)
            first_id += len(vocabulary)
        values = frozen(rows)
        named = dict(zip(columns, vocabularies))
        return cls(
            layers=list(columns),
            unfinished=[
                layer
                for layer, row in zip(columns, rows)
                if layer != "norm" and named[layer][:1] == [UNCOMPUTED] and len(row)
            ],
            with_sets=[layer for layer in named if SET_MARK in "".join(named[layer])],
            values=values,
            vocabulary=Strings.of(chain.from_iterable(vocabularies)),
            layer_starts=frozen(bounds([*map(len, vocabularies)])),
            postings=frozen(np.concatenate(postings)),
            posting_starts=frozen(bounds(np.bincount(values.ravel(), minlength=first_id))),
        )

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each layer's row in `values`. `raw` is `word` unless the input told them apart."""
        rows = {layer: row for row, layer in enumerate(self.layers)}
        return {"raw": rows["word"], **rows}

    def id_range(self, layer: str) -> tuple[int, int]:
        row = self.rows[layer]
        return int(self.layer_starts[row]), int(self.layer_starts[row + 1])

    def entries(self, layer: str) -> Strings:
        return self.vocabulary.between(*self.id_range(layer))

    def column(self, layer: str) -> Column:
        ids = self.values[self.rows[layer]] - self.id_range(layer)[0]
        return Column(list(self.entries(layer)), ids)

    def members(self, layer: str) -> tuple[Strings, Array]:
        """Every single value of a layer, and the id of the entry that is or holds it."""
        if layer not in self._members:
            self._members[layer] = self._list_members(layer)
        return self._members[layer]

    def _list_members(self, layer: str) -> tuple[Strings, Array]:
        entries = self.entries(layer)
        ids = np.arange(*self.id_range(layer))
        if layer not in self.with_sets:
            empty = int(len(entries) > 0 and not entries[0])
            return entries.between(empty, len(entries)), ids[empty:]
        data = entries.data[entries.offsets[0] : entries.offsets[-1]]
        offsets, is_mark = entries.offsets - entries.offsets[0], data == ord(SET_MARK)
        opens = np.append(False, is_mark)
        opens[offsets] = True
        starts = np.flatnonzero(opens[:-1] & ~is_mark)
        cuts = bounds(~is_mark)[np.append(starts, len(data))]
        members = Strings(frozen(data[~is_mark], np.uint8), frozen(cuts, np.int64))
        return members, ids[containing(offsets, starts)]

    def read(self, layer: str, start_token: int, end_token: int) -> list[str | None]:
        """The values of some tokens: None where there is none, and the last one of a set."""
        ids = self.values[self.rows[layer], start_token:end_token].tolist()
        values = {id_: self.vocabulary[id_].rpartition(SET_MARK)[2] or None for id_ in set(ids)}
        return [values[id_] for id_ in ids]
