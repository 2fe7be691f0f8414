"""The compiled matcher: depth-first in order of preference, never trying a state twice.

Nothing here allocates, so numba's reference counting is off. A function that runs out of
room returns FULL, and is run again with larger buffers.
"""

from typing import NamedTuple

from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from wslabel.corpus.arrays import Array
from wslabel.patterns.compiler import Program
from wslabel.patterns.opcodes import (
    ADVANCE,
    CLOSE,
    ENTER,
    EXIT,
    FAIL,
    FAR,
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

kernel = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]

NONE, FULL = -1, -2
_FRESH, _RANK_ENDS = -1, -2  # a frame's last field, unless it is a table row to go on from
_MIX = 1_000_003
_STARTS_IN_A_SENTENCE = 12  # about how many tries an anchor at an open distance costs


class Tokens(NamedTuple):
    """A shard, as one program sees it."""

    values: Array
    postings: Array
    posting_starts: Array
    sentence_starts: Array
    tests: Array  # layer, first and end range
    ranges: Array  # sorted, half-open ranges of ids
    spans: Array  # every table's start and end, by start and then longest first
    span_starts: Array  # where each table begins


class Scratch(NamedTuple):
    clock: Array  # counts the searches; `seen` holds the one that last tried each state
    seen: Array
    frames: Array  # address, position, trail length, choices, and see _FRESH
    trail: Array  # address, and position or table row
    reached: Array  # by position: a repeat can end here
    ends: Array  # end, choices
    looked: Array  # by look and position
    bits: Array
    positions: Array
    tasks: Array  # entry, exit, start, end of what is still to be searched for captures
    matches: Array  # pattern, sentence, start, end, choices
    captures: Array  # match, name, start, end; or match, ~table, row, row


@njit(inline="always")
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


@njit(inline="always")
def first_at_least(values: Array, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _search(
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
            elif opcode == ADVANCE and position < high:
                position += 1
            elif depth >= len(frames) or marks >= len(trail):
                return FULL, 0
            elif opcode == SPLIT:
                choices = choices * _MIX + 1
                _push(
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
                    _push(frames, depth, address, position, marks, choices, _RANK_ENDS)
                    depth += 1
                    ranking, farthest = a, position
                    if target != NONE:  # inside a repeat, earlier rounds must not hide ends
                        scratch.clock[0] += 1
                        stamp = scratch.clock[0]
            elif opcode == SPAN:
                table_end = tokens.span_starts[a + 1]
                if row == _FRESH:
                    row = first_at_least(
                        tokens.spans[0], tokens.span_starts[a], table_end, position
                    )
                if position < high and row < table_end and tokens.spans[0, row] == position:
                    _push(frames, depth, address, position, marks, choices, row + 1)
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
                            _push(frames, depth, ranking + 1, end, marks, mixed, _FRESH)
                            depth += 1
                    address, ranking, stamp = FAIL, NONE, outer_stamp
            if address == FAIL:
                break
        if found:
            return start, found
    return NONE, 0


@njit(inline="always")
def _push(
    frames: Array, depth: int, address: int, position: int, marks: int, choices: int, row: int
) -> None:
    frames[depth, 0], frames[depth, 1], frames[depth, 2] = address, position, marks
    frames[depth, 3], frames[depth, 4] = choices, row


@kernel
def _gather_anchor(
    program: Program, tokens: Tokens, scratch: Scratch, pattern: int
) -> tuple[int, int]:
    """Put the rarest anchor's positions in `scratch.positions`; return it and their number."""
    best, least = NONE, FAR * FAR
    for anchor in range(program.patterns[pattern, 2], program.patterns[pattern, 3]):
        count = 0
        for mark in program.landmarks[program.anchors[anchor, 0] : program.anchors[anchor, 1]]:
            if mark < 0:
                count += tokens.span_starts[~mark + 1] - tokens.span_starts[~mark]
                continue
            for row in range(tokens.tests[mark, 1], tokens.tests[mark, 2]):
                count += tokens.posting_starts[tokens.ranges[row, 1]]
                count -= tokens.posting_starts[tokens.ranges[row, 0]]
        tries = program.anchors[anchor, 3] - program.anchors[anchor, 2] + 1
        cost = count * (2 + min(tries, _STARTS_IN_A_SENTENCE))
        if cost < least:
            best, least = anchor, cost
    if best == NONE or least == 0:
        return best, 0

    # Postings are sorted per value only. A bit per token merges them.
    bits = scratch.bits
    for mark in program.landmarks[program.anchors[best, 0] : program.anchors[best, 1]]:
        if mark < 0:
            for position in tokens.spans[
                0, tokens.span_starts[~mark] : tokens.span_starts[~mark + 1]
            ]:
                bits[position >> 6] |= 1 << (position & 63)
            continue
        for row in range(tokens.tests[mark, 1], tokens.tests[mark, 2]):
            begin = tokens.posting_starts[tokens.ranges[row, 0]]
            for position in tokens.postings[begin : tokens.posting_starts[tokens.ranges[row, 1]]]:
                bits[position >> 6] |= 1 << (position & 63)
    count = 0
    for word in range((tokens.values.shape[1] >> 6) + 1):
        while bits[word]:
            scratch.positions[count] = (word << 6) + trailing_zeros(bits[word])  # type: ignore[call-arg]
            bits[word] &= bits[word] - 1
            count += 1
    return best, count


@kernel
def _look_around(
    program: Program,
    tokens: Tokens,
    scratch: Scratch,
    slots: int,
    pattern: int,
    low: int,
    high: int,
) -> bool:
    """Settle each lookaround for a whole sentence. False if out of room."""
    first_look = program.patterns[pattern, 4]
    for look in range(first_look, program.patterns[pattern, 5]):
        entry, goal, behind = program.looks[look, 0], program.looks[look, 1], program.looks[look, 2]
        base = (look - first_look) * (high - low + 1) - low
        for position in range(low, high + 1):
            scratch.looked[base + position] = 0
        scratch.clock[0] += 1
        start = low - 1
        while start < high:
            start, count = _search(
                program.code, tokens, scratch, slots, entry, goal,
                start + 1, high, low, high, NONE, behind == 1,
            )  # fmt: skip
            if start == FULL:
                return False
            if start == NONE:
                break
            if behind:
                for row in range(count):
                    scratch.looked[base + scratch.ends[row, 0]] = 1
            else:
                scratch.looked[base + start] = 1
                scratch.clock[0] += 1
    return True


@kernel
def _record_captures(
    code: Array, tokens: Tokens, scratch: Scratch, slots: int, low: int, high: int,
    match: int, count: int, marks: int, tasks: int,
) -> int:  # fmt: skip
    """Read captures off the trail, then off a search of each task. Returns their new count."""
    trail, captures, open_marks = scratch.trail, scratch.captures, scratch.frames
    while True:
        if count + marks > len(captures) or tasks + marks > len(scratch.tasks):
            return FULL
        depth = 0
        for mark in range(marks):
            opcode, name = code[trail[mark, 0], 0], ~code[trail[mark, 0], A]
            start = end = trail[mark, 1]
            if opcode == OPEN:
                open_marks[depth, 0] = mark
                depth += 1
                continue
            if opcode == CLOSE:
                depth -= 1
                opened = open_marks[depth, 0]
                name, start = code[trail[opened, 0], A], trail[opened, 1]
                if name < 0:
                    _push(scratch.tasks, tasks, ~name + 1, code[~name, A], start, end, 0)
                    tasks += 1
                    continue
            captures[count, 0], captures[count, 1] = match, name
            captures[count, 2], captures[count, 3] = start, end
            count += 1
        if not tasks:
            return count
        tasks -= 1
        task = scratch.tasks[tasks]
        scratch.clock[0] += 1
        start, marks = _search(
            code,
            tokens,
            scratch,
            slots,
            task[0],
            task[1],
            task[2],
            task[2],
            low,
            high,
            task[3],
            False,
        )
        if start == FULL:
            return FULL


@kernel
def scan(
    program: Program,
    tokens: Tokens,
    scratch: Scratch,
    slots: int,
    every_candidate: bool,
    given: int,
    widest: int,
) -> tuple[int, int]:
    """Match every pattern in a shard, and return how many matches and captures there are.

    Matches are the leftmost that do not overlap, or `every_candidate` by start and preference.
    If `given` is not NONE, only starts less than `widest` before that many `positions` count.
    """
    sentence_starts, matches = tokens.sentence_starts, scratch.matches
    sentences = len(sentence_starts) - 1
    match_count = capture_count = 0
    for pattern in range(len(program.patterns)):
        entry, goal = program.patterns[pattern, 0], program.patterns[pattern, 1]
        every_end = every_candidate and program.patterns[pattern, 6] == 1
        count, near, far = given, 0, widest - 1
        if given == NONE:
            anchor, count = _gather_anchor(program, tokens, scratch, pattern)
            if anchor != NONE:
                near, far = program.anchors[anchor, 2], program.anchors[anchor, 3]
            else:
                count, near, far = sentences, -FAR, FAR
                for sentence in range(sentences):
                    scratch.positions[sentence] = sentence_starts[sentence]

        sentence = low = high = cursor = 0
        for position in scratch.positions[:count]:
            if position >= high:
                if sentence_starts[sentence + 1] <= position:
                    sentence += 1
                if sentence_starts[sentence + 1] <= position:
                    sentence = (
                        first_at_least(sentence_starts, sentence, sentences, position + 1) - 1
                    )
                cursor = low = sentence_starts[sentence]
                high = sentence_starts[sentence + 1]
                if program.patterns[pattern, 4] < program.patterns[pattern, 5] and not _look_around(
                    program, tokens, scratch, slots, pattern, low, high
                ):
                    return FULL, 0
                scratch.clock[0] += 1
            cursor, last = max(cursor, position - far), min(high, position - near)
            while cursor <= last:
                start, number = _search(
                    program.code, tokens, scratch, slots, entry, goal,
                    cursor, last, low, high, NONE, every_end,
                )  # fmt: skip
                if start == NONE:
                    cursor = last + 1
                    break
                found = number if every_end else 1
                if start == FULL or match_count + found > len(matches):
                    return FULL, 0
                cursor = start + 1 if every_candidate else max(scratch.ends[0, 0], start + 1)
                for row in range(found):
                    end, choices = scratch.ends[row, 0], scratch.ends[row, 1]
                    _push(matches, match_count + row, pattern, sentence, start, end, choices)
                for match in range(match_count, match_count + found * program.patterns[pattern, 7]):
                    _push(scratch.tasks, 0, entry, goal, start, matches[match, 3], 0)
                    marks, tasks = (0, 1) if every_end else (number, 0)
                    capture_count = _record_captures(
                        program.code, tokens, scratch, slots, low, high,
                        match, capture_count, marks, tasks,
                    )  # fmt: skip
                    if capture_count == FULL:
                        return FULL, 0
                match_count += found
                scratch.clock[0] += 1
    return match_count, capture_count
