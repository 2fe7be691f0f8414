"""Matches in one shard, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from wslabel.corpus.arrays import Array, bounds, paired, spread
from wslabel.patterns.compiler import CaptureName

OWNER, SENTENCE, START, END, CHOICES = range(5)
MATCH, NAME, CAPTURE_START, CAPTURE_END = range(4)


@dataclass
class Found:
    """`rows` has the columns OWNER to CHOICES, and `captures` MATCH to CAPTURE_END.

    The owner is whatever groups the rows: a pattern, or the trigger that they were reached
    from. Rows with equal choices took the same branches and repeats. Captures are in the
    order of their matches, and NAME counts through `names`.
    """

    rows: Array = field(default_factory=lambda: np.empty((0, 5), np.int64))
    captures: Array = field(default_factory=lambda: np.empty((0, 4), np.int64))
    names: Sequence[CaptureName] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def of_spans(cls, sentences: Array, starts: Array, ends: Array) -> "Found":
        rows = np.zeros((len(starts), 5), np.int64)
        rows[:, SENTENCE], rows[:, START], rows[:, END] = sentences, starts, ends
        return cls(rows)

    @classmethod
    def concatenate(cls, parts: Sequence["Found"]) -> "Found":
        parts = [part for part in parts if len(part)]
        if len(parts) < 2:
            return parts[0] if parts else cls()
        whole = cls(np.concatenate([part.rows for part in parts]))
        shifts = accumulate(map(len, parts), initial=0)
        return whole.with_captures(
            *[
                cls(whole.rows, part.captures + np.array([shift, 0, 0, 0]), part.names)
                for part, shift in zip(parts, shifts)
                if len(part.captures)
            ]
        )

    def take(self, chosen: Array) -> "Found":
        """These rows, by index, with their captures."""
        rows = self.rows.take(chosen, axis=0)
        if not len(self.captures):
            return Found(rows, self.captures, self.names)
        firsts = bounds(np.bincount(self.captures[:, MATCH], minlength=len(self)))
        matches, picked = spread(firsts[chosen], firsts[chosen + 1])
        captures = self.captures.take(picked, axis=0)
        captures[:, MATCH] = matches
        return Found(rows, captures, self.names)

    def where(self, kept: Array) -> "Found":
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def sorted_by(self, *columns: int) -> "Found":
        """Stable, with the first column as the most significant."""
        return self.take(np.lexsort([self.rows[:, column] for column in reversed(columns)]))

    def owned_by(self, owners: Array | int) -> "Found":
        rows = self.rows.copy()
        rows[:, OWNER] = owners
        return Found(rows, self.captures, self.names)

    def with_captures(self, *others: "Found") -> "Found":
        """Add the captures of other tables, whose MATCH counts through these rows."""
        parts = [part for part in (self, *others) if len(part.captures)]
        if len(parts) < 2:
            return Found(self.rows, parts[0].captures, parts[0].names) if parts else self
        names: dict[CaptureName, int] = {}
        renamed = []
        for part in parts:
            numbers = np.array([names.setdefault(name, len(names)) for name in part.names])
            renamed.append(part.captures.copy())
            renamed[-1][:, NAME] = numbers[part.captures[:, NAME]]
        captures = np.concatenate(renamed)
        order = captures[:, MATCH].argsort(kind="stable")
        return Found(self.rows, captures.take(order, axis=0), list(names))

    def named(self, name: str) -> Array:
        """Whether each capture has this name."""
        return np.array([found == name for found, _ in self.names], bool)[self.captures[:, NAME]]

    def captured_as(self, name: CaptureName) -> "Found":
        """The same rows, each also a capture of its own."""
        own = np.zeros((len(self), 4), np.int64)
        own[:, MATCH], own[:, CAPTURE_START:] = np.arange(len(self)), self.rows[:, START:CHOICES]
        return Found(self.rows, own, [name]).with_captures(self)

    def span_keys(self) -> Array:
        """One number per row that is equal for equal spans, and sorts as they do."""
        return paired(self.rows[:, START], self.rows[:, END])
