"""Instructions for chains, choices and repeats, which token patterns and paths share."""

from abc import ABC, abstractmethod
from typing import Any

from wslabel.patterns import syntax as s
from wslabel.patterns.opcodes import JUMP, SLOT, SPLIT, A, B


class Emitter(ABC):
    """Where two routes meet, an instruction gets a memo slot, so no state is tried twice."""

    def __init__(self) -> None:
        self.code: list[list[int]] = []
        self.slots = 0
        self._routes_meet = False

    @abstractmethod
    def leaf(self, tree: Any) -> None: ...

    def add(self, opcode: int, a: int = 0, b: int = 0, c: int = 0) -> list[int]:
        self.code.append(instruction := [opcode, a, b, c, -1])
        if self._routes_meet:
            instruction[SLOT] = self.slots
            self.slots += 1
            self._routes_meet = False
        return instruction

    def meeting_point(self) -> int:
        """The address of the next instruction, which several routes will lead to."""
        self._routes_meet = True
        return len(self.code)

    def emit(self, tree: Any) -> None:
        match tree:
            case s.Chain(parts):
                for part in parts:
                    self.emit(part)
            case s.Choice(branches):
                jumps = []
                for branch in branches[:-1]:
                    split = self.add(SPLIT, len(self.code) + 1)
                    self.emit(branch)
                    jumps.append(self.add(JUMP))
                    split[B] = len(self.code)
                self.emit(branches[-1])
                for jump in jumps:
                    jump[A] = self.meeting_point()
            case s.Repeat():
                self.repeat(tree)
            case _:
                self.leaf(tree)

    def repeat(self, tree: s.Repeat) -> None:
        again, stop = (A, B) if tree.greedy else (B, A)
        splits = []

        def offer(address: int) -> None:
            splits.append(split := self.add(SPLIT))
            split[again] = address

        for count in range(max(tree.least, 1) if tree.most is None else tree.most):
            if count >= tree.least:
                offer(len(self.code) + 1)
            loops = tree.most is None and count + 1 >= tree.least
            start = self.meeting_point() if loops else 0
            self.emit(tree.body)
            if loops:
                offer(start)
        for split in splits:
            split[stop] = self.meeting_point()
