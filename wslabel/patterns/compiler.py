"""Compile token patterns into the arrays that the matching kernel runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wslabel.corpus.arrays import Array, frozen
from wslabel.patterns import opcodes as op
from wslabel.patterns import syntax as s
from wslabel.patterns.anchors import Anchor, Landmark, anchors, width
from wslabel.patterns.emitter import Emitter

CaptureName = tuple[str, str | None]  # the name and the label


class Program(NamedTuple):
    """Several patterns, which share their tests. `opcodes` names the columns."""

    code: Array
    patterns: Array
    anchors: Array
    landmarks: Array  # a test, or ~table
    looks: Array  # inner ones come first


class Compiler(Emitter):
    """`hints` are further anchors, from what surrounds the patterns."""

    def __init__(self, surfaces: Sequence[s.Surface], hints: Sequence[Anchor]) -> None:
        super().__init__()
        self.tests: dict[s.Test, int] = {}
        self.tables: dict[s.Mention | s.Expansion, int] = {}
        self.names: dict[CaptureName, int] = {}
        self.most_slots = self.most_looks = 0
        self._looks: list[tuple[int, int, bool]] = []
        self._own_looks: dict[s.Look, int] = {}
        patterns = []
        found: list[tuple[int, int, int, int]] = []
        landmarks: list[int] = []
        for surface in surfaces:
            first_anchor, first_look = len(found), len(self._looks)
            for marks, near, far in [*anchors(surface), *hints]:
                found.append((len(landmarks), len(landmarks) + len(marks), near, far))
                landmarks += map(self._landmark, marks)
            entry, exit_ = self._pattern(surface)
            least, most = width(surface)
            ranges = (first_anchor, len(found), first_look, len(self._looks))
            patterns.append((entry, exit_, *ranges, least != most, _has_captures(surface)))
        self.program = Program(
            _table(self.code, 5),
            _table(patterns, 8),
            _table(found, 4),
            frozen(landmarks),
            _table(self._looks, 3),
        )

    def _landmark(self, landmark: Landmark) -> int:
        if isinstance(landmark, s.Test):
            return self.tests.setdefault(landmark, len(self.tests))
        return ~self.tables.setdefault(landmark, len(self.tables))

    def _pattern(self, surface: s.Surface) -> tuple[int, int]:
        self.slots, self._own_looks = 0, {}
        for look in reversed([node for node in _surface_nodes(surface) if type(node) is s.Look]):
            if look not in self._own_looks:
                self._looks.append((*self._routine(look.body), look.behind))
                self._own_looks[look] = len(self._own_looks)
        addresses = self._routine(surface)
        self.most_slots = max(self.most_slots, self.slots)
        self.most_looks = max(self.most_looks, len(self._own_looks))
        return addresses

    def _routine(self, surface: s.Surface) -> tuple[int, int]:
        entry = len(self.code)
        self.emit(surface)
        return entry, self._exit()

    def _exit(self) -> int:
        address = self.meeting_point()
        self.add(op.EXIT)
        return address

    def repeat(self, tree: s.Repeat) -> None:
        least, most = width(tree.body)
        if least == most:
            super().repeat(tree)
            return
        # A repeat's length outranks the choices inside it, so its ends are ranked as a whole.
        if captures := _has_captures(tree.body):
            self.add(op.OPEN, ~(len(self.code) + 1))
        self.meeting_point()
        enter = self.add(op.ENTER, b=tree.greedy)
        super().repeat(tree)
        enter[op.A] = self._exit()
        self.meeting_point()
        if captures:
            self.add(op.CLOSE)

    def leaf(self, tree: Any) -> None:
        match tree:
            case s.Token(constraint):
                for instruction, column in self._branch(constraint)[0] if constraint else ():
                    instruction[column] = len(self.code)
                self.add(op.ADVANCE)
            case s.Capture(body, name, label):
                self.add(op.OPEN, self.names.setdefault((name, label), len(self.names)))
                self.emit(body)
                self.add(op.CLOSE)
            case s.SentenceEdge(end):
                self.add(op.SENTENCE_EDGE, end)
            case s.Look(negated=negated):
                self.add(op.LOOK, self._own_looks[tree], negated)
            case s.Mention() | s.Expansion():
                self.add(op.SPAN, ~self._landmark(tree))
                self.meeting_point()

    def _branch(self, constraint: s.Constraint) -> list[list[tuple[list[int], int]]]:
        """Emit tests, and return their open targets: those that hold, and those that fail."""
        if isinstance(constraint, s.Test):
            test = self.add(op.TEST, self._landmark(constraint), op.FAIL, op.FAIL)
            return [[(test, op.B)], [(test, op.C)]]
        if isinstance(constraint, s.Not):
            return self._branch(constraint.body)[::-1]
        undecided = 0 if isinstance(constraint, s.And) else 1
        targets: list[list[tuple[list[int], int]]] = [[], []]
        for part in constraint.parts:
            while targets[undecided]:
                instruction, column = targets[undecided].pop()
                instruction[column] = len(self.code)
            for kept, new in zip(targets, self._branch(part)):
                kept += new
        return targets


def _table(rows: Sequence[Sequence[int]], columns: int) -> Array:
    return frozen(np.array(rows, np.int64).reshape(-1, columns), np.int64)


def _surface_nodes(surface: s.Surface) -> list[Any]:
    return [*s.walk(surface, stop_at=(s.Token, s.Mention, s.Expansion))]


def _has_captures(surface: s.Surface) -> bool:
    """A mention counts, as it carries its own captures."""
    return any(isinstance(node, s.Capture | s.Mention) for node in _surface_nodes(surface))
