"""Run the search over a shard: settle lookarounds, pick matches, and read off their captures."""

from typing import Any

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.corpus.shard import BLOCK_BITS
from wslabel.patterns.buffers import FULL, NONE, Scratch, Tokens
from wslabel.patterns.compiler import Program
from wslabel.patterns.depth_first import push, search
from wslabel.patterns.jit import kernel
from wslabel.patterns.opcodes import (
    BEHIND,
    CAPTURES,
    CLOSE,
    END_LOOK,
    ENTRY,
    FIRST_LOOK,
    GOAL,
    OPEN,
    VARIES,
    A,
)
from wslabel.patterns.starts import find_places

# numba compiles a callee anew for each Python literal that it is given, but not for these.
_ANY_END, _BEST_END = np.int64(NONE), np.False_
_ZERO: Any = np.int64(0)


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
    looks, first_look = program.looks, program.patterns[pattern, FIRST_LOOK]
    for look in range(first_look, program.patterns[pattern, END_LOOK]):
        entry, goal, behind = looks[look, ENTRY], looks[look, GOAL], looks[look, BEHIND]
        base = (look - first_look) * (high - low + 1) - low
        for position in range(low, high + 1):
            scratch.looked[base + position] = 0
        scratch.clock[0] += 1
        start = low - 1
        while start < high:
            start, count = search(
                program.code, tokens, scratch, slots, entry, goal,
                start + 1, high, low, high, _ANY_END, behind == 1,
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
                    push(scratch.tasks, tasks, ~name + 1, code[~name, A], start, end, 0)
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
        start, marks = search(
            code, tokens, scratch, slots, task[0], task[1],
            task[2], task[2], low, high, task[3], _BEST_END,
        )  # fmt: skip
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
    match_count = capture_count = _ZERO
    for pattern in range(len(program.patterns)):
        own = program.patterns[pattern]
        entry, goal, has_captures = own[ENTRY], own[GOAL], own[CAPTURES]
        every_end = every_candidate and own[VARIES] == 1
        has_looks = own[FIRST_LOOK] < own[END_LOOK]
        count, near, far = find_places(program, tokens, scratch, pattern, given, widest)
        sentence = low = high = cursor = _ZERO
        for position in scratch.positions[:count]:
            if position >= high:
                sentence = tokens.block_sentences[position >> BLOCK_BITS]
                sentence += sentence_starts[sentence + 1] <= position
                while sentence_starts[sentence + 1] <= position:
                    sentence += 1
                cursor = low = np.int64(sentence_starts[sentence])
                high = np.int64(sentence_starts[sentence + 1])
                if has_looks and not _look_around(
                    program, tokens, scratch, slots, pattern, low, high
                ):
                    return FULL, 0
                scratch.clock[0] += 1
            cursor, last = max(cursor, position - far), min(high, position - near)
            while cursor <= last:
                start, number = search(
                    program.code, tokens, scratch, slots, entry, goal,
                    cursor, last, low, high, _ANY_END, every_end,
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
                    push(matches, match_count + row, pattern, sentence, start, end, choices)
                for match in range(match_count, match_count + found * has_captures):
                    push(scratch.tasks, 0, entry, goal, start, matches[match, 3], 0)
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
