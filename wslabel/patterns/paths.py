"""Follow paths through the dependency graph."""

from typing import Any

import numpy as np
from numba import njit

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, Strings
from wslabel.corpus.graph import INCOMING, OUTGOING
from wslabel.patterns import syntax as s
from wslabel.patterns.emitter import Emitter
from wslabel.patterns.found import END, OWNER, SENTENCE, START
from wslabel.patterns.kernel import first_at_least
from wslabel.patterns.lookup import passing
from wslabel.patterns.opcodes import EXIT, JUMP, SLOT, SPLIT, STEP, A, B


class PathAutomaton(Emitter):
    def __init__(self, path: s.Path) -> None:
        super().__init__()
        self._tests: dict[s.Test | None, int] = {}
        self.meeting_point()
        self.emit(path)
        self.add(EXIT)
        self._code = np.array(self.code, np.int64)

    def leaf(self, tree: Any) -> None:
        test = self._tests.setdefault(tree.label, len(self._tests))
        self.add(STEP, INCOMING if tree.to_head else OUTGOING, test)
        self.meeting_point()

    def follow(self, shard: Shard, rows: Array) -> Array:
        """Pairs of a row and a token that it reaches. Of one owner's rows, the first wins it."""
        graph = shard.graph
        if not graph.labels:
            return np.empty((0, 2), np.int64)
        key = tuple(self._tests)
        if (allowed := shard.columns.lookups.get(key)) is None:
            allowed = np.zeros((len(key), len(graph.labels)), bool)
            for mask, test in zip(allowed, key):
                mask[passing(test, Strings.of(graph.labels)) if test else slice(None)] = True
            shard.columns.lookups[key] = allowed
        seen = np.zeros((shard.longest_sentence, self.slots), np.int64)
        edges = graph.starts, graph.targets, graph.label_ids
        return _follow(self._code, allowed, *edges, shard.sentence_starts, rows, seen).reshape(
            -1, 2
        )


@njit(cache=True, nogil=True)
def _follow(
    code: Array,
    allowed: Array,
    edge_starts: Array,
    targets: Array,
    label_ids: Array,
    sentence_starts: Array,
    rows: Array,
    seen: Array,
) -> Array:
    pairs = [0 for _ in range(0)]
    waiting = [(at, at) for at in range(0)]
    stamp = 0
    for row in range(len(rows)):
        if (
            not row
            or rows[row, OWNER] != rows[row - 1, OWNER]
            or rows[row, SENTENCE] != rows[row - 1, SENTENCE]
        ):
            stamp += 1
        low = sentence_starts[rows[row, SENTENCE]]
        for first in range(rows[row, START], rows[row, END]):
            waiting.append((0, first))
        while waiting:
            address, token = waiting.pop()
            slot = code[address, SLOT]
            if slot >= 0:
                if seen[token - low, slot] == stamp:
                    continue
                seen[token - low, slot] = stamp
            opcode, a, b = code[address, 0], code[address, A], code[address, B]
            if opcode == STEP:
                for edge in range(edge_starts[a, token], edge_starts[a, token + 1]):
                    if allowed[b, label_ids[a, edge]]:
                        waiting.append((address + 1, np.int64(targets[a, edge])))  # type: ignore[arg-type]
            elif opcode == EXIT:
                pairs.append(row)
                pairs.append(token)
            elif opcode == JUMP:
                waiting.append((a, token))
            elif opcode == SPLIT:
                waiting.append((a, token))
                waiting.append((b, token))
    return np.array(pairs)


@njit(cache=True, nogil=True)
def holders(owners: Array, tokens: Array, rows: Array, most: int) -> Array:
    """Flat pairs of a token's index and a row that holds the token, once per owner and row.

    `rows` are sorted by start, and equal owners are neighbours. Stops after `most` pairs.
    """
    pairs = [0 for _ in range(0)]
    taken_by = np.full(len(rows), -1)
    reach = np.empty(len(rows), np.int64)  # the farthest end so far
    for row in range(len(rows)):
        reach[row] = max(rows[row, END], reach[row - 1] if row else 0)
    for index, token in enumerate(tokens):
        row = first_at_least(reach, 0, len(rows), token + 1)
        while row < len(rows) and rows[row, START] <= token and len(pairs) <= 2 * most:
            if rows[row, END] > token and taken_by[row] != owners[index]:
                taken_by[row] = owners[index]
                pairs.append(index)
                pairs.append(row)
            row += 1
    return np.array(pairs)
