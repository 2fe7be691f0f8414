"""Find the few places where a pattern can match, from the postings of its rarest anchor."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from wslabel.corpus.arrays import Array
from wslabel.patterns.buffers import NONE, Scratch, Tokens
from wslabel.patterns.compiler import Program
from wslabel.patterns.jit import kernel
from wslabel.patterns.opcodes import (
    END_ANCHOR,
    END_MARK,
    FAR,
    FARTHEST,
    FIRST_ANCHOR,
    FIRST_MARK,
    NEAREST,
)

_TRIES_IN_A_SENTENCE = 12  # about what an anchor at an open distance costs
_WIDEST_SIEVE = 4  # tokens


@kernel
def find_places(
    program: Program, tokens: Tokens, scratch: Scratch, pattern: int, given: int, widest: int
) -> tuple[int, int, int]:
    """Fill `scratch.positions`; return their number, and how near and far a start is from each.

    Unless `given` is NONE, that many positions are there already, and a match must hold one.
    """
    own = program.patterns[pattern]
    anchors = program.anchors[own[FIRST_ANCHOR] : own[END_ANCHOR]]
    count, near, far, chosen = given, 0, widest - 1, NONE
    if given == NONE and not len(anchors):
        count, near, far = len(tokens.sentence_starts) - 1, -FAR, FAR
        for sentence in range(count):
            scratch.positions[sentence] = tokens.sentence_starts[sentence]
    elif given == NONE:
        least = FAR * FAR
        for anchor in range(len(anchors)):
            distances = anchors[anchor, FARTHEST] - anchors[anchor, NEAREST] + 1
            marks = program.landmarks[anchors[anchor, FIRST_MARK] : anchors[anchor, END_MARK]]
            cost = _frequency(marks, tokens) * (2 + min(distances, _TRIES_IN_A_SENTENCE))
            if cost < least:
                chosen, least = anchor, cost
        marks = program.landmarks[anchors[chosen, FIRST_MARK] : anchors[chosen, END_MARK]]
        count = _merge_postings(marks, tokens, scratch) if least else 0
        near, far = anchors[chosen, NEAREST], anchors[chosen, FARTHEST]

    for anchor in range(len(anchors)):
        test = program.landmarks[anchors[anchor, FIRST_MARK]]
        first, last = anchors[anchor, NEAREST] - far, anchors[anchor, FARTHEST] - near
        is_one_test = anchors[anchor, END_MARK] - anchors[anchor, FIRST_MARK] == 1 and test >= 0
        if anchor != chosen and is_one_test and last - first < _WIDEST_SIEVE:
            count = _sieve(tokens, test, first, last, scratch.positions[:count])
    return count, near, far


@kernel
def _frequency(landmarks: Array, tokens: Tokens) -> int:
    count = 0
    for mark in landmarks:
        if mark < 0:
            count += tokens.span_starts[~mark + 1] - tokens.span_starts[~mark]
            continue
        for row in range(tokens.tests[mark, 1], tokens.tests[mark, 2]):
            count += tokens.posting_starts[tokens.ranges[row, 1]]
            count -= tokens.posting_starts[tokens.ranges[row, 0]]
    return count


@kernel
def _merge_postings(landmarks: Array, tokens: Tokens, scratch: Scratch) -> int:
    bits, positions, starts = scratch.bits, scratch.positions, tokens.posting_starts
    for mark in landmarks:
        if mark < 0:
            for row in range(tokens.span_starts[~mark], tokens.span_starts[~mark + 1]):
                bits[tokens.spans[0, row] >> 6] |= 1 << (tokens.spans[0, row] & 63)
            continue
        ranges = tokens.ranges[tokens.tests[mark, 1] : tokens.tests[mark, 2]]
        for row in range(len(ranges)):
            postings = tokens.postings[starts[ranges[row, 0]] : starts[ranges[row, 1]]]
            if len(landmarks) == len(ranges) == ranges[row, 1] - ranges[row, 0] == 1:
                for index in range(len(postings)):
                    positions[index] = postings[index]
                return len(postings)
            for position in postings:  # sorted per value only, so a bit per token merges them
                bits[position >> 6] |= 1 << (position & 63)
    count = 0
    for word in range((tokens.values.shape[1] >> 6) + 1):
        while bits[word]:
            positions[count] = (word << 6) + trailing_zeros(bits[word])  # type: ignore[call-arg]
            bits[word] &= bits[word] - 1
            count += 1
    return count


@kernel
def _sieve(tokens: Tokens, test: int, first: int, last: int, positions: Array) -> int:
    """Keep the positions with an id in the test's span `first` to `last` tokens later.

    It has no branch to mispredict, which makes it many times cheaper than a search.
    """
    if tokens.tests[test, 1] == tokens.tests[test, 2]:
        return 0
    values, least = tokens.values[tokens.tests[test, 0]], tokens.ranges[tokens.tests[test, 1], 0]
    size = np.uint64(tokens.ranges[tokens.tests[test, 2] - 1, 1] - least)
    count = 0
    for position in positions:
        kept = False
        for at in range(position + first, position + last + 1):
            kept |= bool(np.uint64(values[min(max(at, 0), len(values) - 1)] - least) < size)
        positions[count] = position
        count += kept
    return count
