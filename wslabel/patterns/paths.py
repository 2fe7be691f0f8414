"""Follow paths through the dependency graph."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, Strings
from wslabel.corpus.graph import INCOMING, OUTGOING
from wslabel.patterns import syntax as s
from wslabel.patterns.automaton import MOST_CANDIDATES, TooManyMatches
from wslabel.patterns.buffers import FULL
from wslabel.patterns.emitter import Emitter
from wslabel.patterns.found import END, OWNER, SENTENCE, START
from wslabel.patterns.jit import kernel
from wslabel.patterns.opcodes import EXIT, SLOT, SPLIT, STEP, A, B
from wslabel.patterns.verdicts import passing

_NOBODY = -2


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
            return np.empty((2, 0), np.int64)
        key = tuple(self._tests)
        if (allowed := shard.columns.lookups.get(key)) is None:
            allowed = np.zeros((len(key), len(graph.labels)), bool)
            for mask, test in zip(allowed, key):
                mask[passing(test, Strings.of(graph.labels)) if test else slice(None)] = True
            shard.columns.lookups[key] = allowed
        edges = graph.starts, graph.targets, graph.label_ids
        seen = (shard.longest_sentence, self.slots)
        return _pairs(
            lambda pairs: _follow(
                self._code, allowed, *edges, shard.sentence_starts, rows,
                np.zeros(seen, np.int64), np.empty_like(pairs), pairs,
            ),
            len(rows),
        )  # fmt: skip


def holders(owners: Array, tokens: Array, rows: Array) -> Array:
    """Pairs of a token's index and a row that holds the token, once per owner and row.

    `rows` are sorted by start, and equal owners are neighbours.
    """
    reach = np.maximum.accumulate(rows[:, END])
    return _pairs(
        lambda pairs: _hold(owners, tokens, rows, reach, np.full(len(rows), _NOBODY), pairs),
        len(tokens),
    )


def _pairs(fill: Callable[[Array], int], expected: int) -> Array:
    """What a kernel writes into two rows, which grow until it has room."""
    room = 2 * expected + 1024
    while (count := fill(pairs := np.empty((2, room), np.int64))) == FULL:
        if room > MOST_CANDIDATES:
            raise TooManyMatches(f"over {MOST_CANDIDATES:,} ways to make a hop. Narrow its ends.")
        room *= 4
    return pairs[:, :count]


@kernel
def _follow(
    code: Array,
    allowed: Array,
    edge_starts: Array,
    targets: Array,
    label_ids: Array,
    sentence_starts: Array,
    rows: Array,
    seen: Array,
    waiting: Array,
    pairs: Array,
) -> int:
    count = stamp = 0
    owner = sentence = _NOBODY
    for row in range(len(rows)):
        stamp += (rows[row, OWNER] != owner) | (rows[row, SENTENCE] != sentence)
        owner, sentence = rows[row, OWNER], rows[row, SENTENCE]
        low = sentence_starts[sentence]
        for source in range(rows[row, START], rows[row, END]):
            waiting[0, 0], waiting[1, 0], depth = 0, source, 1
            while depth:
                depth -= 1
                address, token = waiting[0, depth], waiting[1, depth]
                slot = code[address, SLOT]
                if slot >= 0:
                    if seen[token - low, slot] == stamp:
                        continue
                    seen[token - low, slot] = stamp
                opcode, a, b = code[address, 0], code[address, A], code[address, B]
                if max(depth + 2, count + 1) > pairs.shape[1]:
                    return FULL
                if opcode == STEP:
                    if depth + edge_starts[a, token + 1] - edge_starts[a, token] > pairs.shape[1]:
                        return FULL
                    for edge in range(edge_starts[a, token], edge_starts[a, token + 1]):
                        waiting[0, depth], waiting[1, depth] = address + 1, targets[a, edge]
                        depth += allowed[b, label_ids[a, edge]]
                elif opcode == EXIT:
                    pairs[0, count], pairs[1, count] = row, token
                    count += 1
                else:  # a jump, or a split with its second target
                    waiting[0, depth], waiting[1, depth] = a, token
                    waiting[0, depth + 1], waiting[1, depth + 1] = b, token
                    depth += 1 + (opcode == SPLIT)
    return count


@kernel
def _hold(
    owners: Array, tokens: Array, rows: Array, reach: Array, taken_by: Array, pairs: Array
) -> int:
    """`reach` is the farthest end up to each row. Tokens are nearly in order: `first` creeps."""
    count = first = 0
    for index in range(len(tokens)):
        token = tokens[index]
        while first and reach[first - 1] > token:
            first -= 1
        while first < len(rows) and reach[first] <= token:
            first += 1
        row = first
        while row < len(rows) and rows[row, START] <= token:
            if rows[row, END] > token and taken_by[row] != owners[index]:
                if count == pairs.shape[1]:
                    return FULL
                taken_by[row] = owners[index]
                pairs[0, count], pairs[1, count] = index, row
                count += 1
            row += 1
    return count
