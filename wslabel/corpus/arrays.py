"""The array types that a corpus is made of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]


def frozen(values: ArrayLike, dtype: DTypeLike = np.int32) -> Array:
    """A read-only array, as mapped files give, so that each kernel is compiled only once."""
    array = np.ascontiguousarray(values, dtype=dtype)
    array.flags.writeable = False
    return array


def bounds(lengths: Array | Sequence[int]) -> Array:
    """Where consecutive runs of these lengths start, and where the last one ends.

    >>> bounds([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    sums = np.zeros(len(lengths) + 1, np.int64)
    sums[1:] = lengths
    return np.add.accumulate(sums, out=sums)


def spread(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every number in the ranges `[start, end)`, as (its range's index, the number).

    >>> [part.tolist() for part in spread(np.array([4, 9]), np.array([6, 10]))]
    [[0, 0, 1], [4, 5, 9]]
    """
    lengths = ends - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts - bounds(lengths)[:-1])[owners]


def containing(starts: Array, positions: ArrayLike) -> Any:
    """The index of the run that holds each position, given the runs' bounds."""
    # Needles of another type would make NumPy convert the whole haystack.
    return starts.searchsorted(np.asarray(positions, starts.dtype), "right") - 1


def distinct(values: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct values in order of appearance, and each value's index among them."""
    firsts: dict[str, int] = {}
    first_of = np.fromiter(map(firsts.setdefault, values, count()), np.int64, len(values))
    numbers = np.empty_like(first_of)
    numbers[np.fromiter(firsts.values(), np.int64, len(firsts))] = np.arange(len(firsts))
    return list(firsts), numbers[first_of]


def paired(first: ArrayLike, second: ArrayLike) -> Array:
    """One number per pair, which sorts and compares as the pair does. Neither may be negative.

    >>> [part.tolist() for part in unpaired(np.sort(paired([7, 2, 7], [1, 9, 0])))]
    [[2, 7, 7], [9, 0, 1]]
    """
    return np.asarray(first, np.int64) << 32 | np.asarray(second)


def unpaired(pairs: Array) -> tuple[Array, Array]:
    return pairs >> 32, pairs & 0xFFFFFFFF


@dataclass
class Strings:
    """A list of strings as one UTF-8 buffer, which kernels and Arrow read in place."""

    data: Array
    offsets: Array
    # The one that was read last, as a huge text is asked for again with each of its sentences.
    _last: tuple[int, str] = field(default=(-1, ""), init=False, repr=False)

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        return cls.of_bytes([*map(str.encode, strings)])

    @classmethod
    def of_bytes(cls, encoded: list[bytes]) -> "Strings":
        offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64, len(encoded) + 1)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), frozen(offsets, np.int64))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        if (last := self._last)[0] != index:
            encoded = self.data[self.offsets[index] : self.offsets[index + 1]]
            last = self._last = index, encoded.tobytes().decode()
        return last[1]

    def __iter__(self) -> Iterator[str]:
        data = self.data[self.offsets[0] : self.offsets[-1]].tobytes()
        offsets = (self.offsets - self.offsets[0]).tolist()
        return (data[start:end].decode() for start, end in pairwise(offsets))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.data, self.offsets)

    def between(self, start: int, end: int) -> "Strings":
        return Strings(self.data, self.offsets[start : end + 1])

    def to_arrow(self) -> Any:
        import pyarrow as pa

        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_string(), len(self), buffers)


def _restore(data: Array, offsets: Array) -> Strings:
    return Strings(frozen(data, np.uint8), frozen(offsets, np.int64))
