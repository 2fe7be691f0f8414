"""The compiled search: depth-first in order of preference, never trying a state twice."""

from wslabel.corpus.arrays import Array
from wslabel.patterns.buffers import FULL, NONE, Scratch, Tokens
from wslabel.patterns.jit import inlined
from wslabel.patterns.opcodes import (
    ADVANCE,
    CLOSE,
    ENTER,
    EXIT,
    FAIL,
    JUMP,
    LOOK,
    OPEN,
    SENTENCE_EDGE,
    SLOT,
    SPAN,
    SPLIT,
    TEST,
    A,
    B,
    C,
)

_FRESH, _RANK_ENDS = -1, -2  # a frame's last field, unless it is a table row to go on from
_MIX = 1_000_003


@inlined
def _passes(values: Array, tests: Array, ranges: Array, test: int, position: int) -> bool:
    value = values[tests[test, 0], position]
    low, high = tests[test, 1], tests[test, 2]
    while low < high:
        middle = (low + high) >> 1
        if value < ranges[middle, 0]:
            high = middle
        elif value >= ranges[middle, 1]:
            low = middle + 1
        else:
            return True
    return False


@inlined
def _first_at_least(values: Array, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def search(
    code: Array,
    tokens: Tokens,
    scratch: Scratch,
    slots: int,
    entry: int,
    goal: int,
    first: int,
    last: int,
    low: int,
    high: int,
    target: int,
    every_end: bool,
) -> tuple[int, int]:
    """Find the first start in `[first, last]` that leads from `entry` to `goal`.

    The sentence is `[low, high)`, and `target` the end that is asked for, if any. Returns the
    start and, with `every_end`, how many `ends` it has, best first. Else only the best end is
    found, and the second number is the length of its `trail`.
    """
    seen, frames, trail, reached = scratch.seen, scratch.frames, scratch.trail, scratch.reached
    stamp = outer_stamp = scratch.clock[0]
    for start in range(first, last + 1):
        address, position, marks, choices, row = entry, start, 0, 0, _FRESH
        depth = found = farthest = 0
        ranking = NONE  # the EXIT whose positions are being gathered
        while True:
            opcode, a = code[address, 0], code[address, A]
            if code[address, SLOT] >= 0 and row == _FRESH:
                cell = (position - low) * slots + code[address, SLOT]
                if seen[cell] == stamp:
                    opcode = FAIL
                seen[cell] = stamp
            following = address + 1

            if opcode == TEST:
                following = FAIL
                if position < high:
                    holds = _passes(tokens.values, tokens.tests, tokens.ranges, a, position)
                    following = code[address, B] if holds else code[address, C]
                    if following != FAIL and code[following, 0] == ADVANCE:  # spares a round
                        following, position = following + 1, position + 1
            elif opcode == ADVANCE and position < high:
                position += 1
            elif depth >= len(frames) or marks >= len(trail):
                return FULL, 0
            elif opcode == SPLIT:
                choices = choices * _MIX + 1
                push(
                    frames, depth, code[address, B], position, marks, choices + address + 1, _FRESH
                )
                depth += 1
                following = a
            elif opcode == JUMP:
                following = a
            elif opcode == OPEN or opcode == CLOSE:  # noqa: SIM109
                trail[marks, 0], trail[marks, 1] = address, position
                marks += 1
            elif opcode == EXIT:
                if address == ranking:
                    reached[position - low] = True
                    farthest = max(farthest, position)
                    following = FAIL
                elif address == goal:
                    following = FAIL
                    if target == NONE or position == target:
                        scratch.ends[found, 0], scratch.ends[found, 1] = position, choices
                        found += 1
                        if not every_end:
                            return start, marks
            elif opcode == ENTER:
                if ranking == NONE:
                    push(frames, depth, address, position, marks, choices, _RANK_ENDS)
                    depth += 1
                    ranking, farthest = a, position
                    if target != NONE:  # inside a repeat, earlier rounds must not hide ends
                        scratch.clock[0] += 1
                        stamp = scratch.clock[0]
            elif opcode == SPAN:
                table_end = tokens.span_starts[a + 1]
                if row == _FRESH:
                    row = _first_at_least(
                        tokens.spans[0], tokens.span_starts[a], table_end, position
                    )
                if position < high and row < table_end and tokens.spans[0, row] == position:
                    push(frames, depth, address, position, marks, choices, row + 1)
                    depth += 1
                    trail[marks, 0], trail[marks, 1] = address, row
                    marks += 1
                    position = tokens.spans[1, row]
                    if position > high:  # a regex's or a function's span may leave the sentence
                        following = FAIL
                else:
                    following = FAIL
                row = _FRESH
            elif opcode == LOOK:
                if scratch.looked[a * (high - low + 1) + position - low] == code[address, B]:
                    following = FAIL
            elif opcode != SENTENCE_EDGE or position != (high if a else low):
                following = FAIL

            address = following
            while address == FAIL and depth:
                depth -= 1
                address, position, marks = frames[depth, 0], frames[depth, 1], frames[depth, 2]
                choices, row = frames[depth, 3], frames[depth, 4]
                if row == _RANK_ENDS:
                    if depth + farthest - position >= len(frames):
                        return FULL, 0
                    for step in range(farthest - position + 1):  # the best end goes on top
                        end = position + step if code[address, B] else farthest - step
                        if reached[end - low]:
                            reached[end - low] = False
                            mixed = choices * _MIX + 1 + end - position
                            push(frames, depth, ranking + 1, end, marks, mixed, _FRESH)
                            depth += 1
                    address, ranking, stamp = FAIL, NONE, outer_stamp
            if address == FAIL:
                break
        if found:
            return start, found
    return NONE, 0


@inlined
def push(
    frames: Array, depth: int, address: int, position: int, marks: int, choices: int, row: int
) -> None:
    frames[depth, 0], frames[depth, 1], frames[depth, 2] = address, position, marks
    frames[depth, 3], frames[depth, 4] = choices, row
