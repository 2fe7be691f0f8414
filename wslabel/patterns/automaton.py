"""Run compiled token patterns on a shard."""

from collections.abc import Sequence

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.arrays import Array, bounds
from wslabel.errors import WslabelError
from wslabel.patterns import syntax as s
from wslabel.patterns.anchors import Anchor, width
from wslabel.patterns.buffers import FULL, NONE, Tokens, workspace
from wslabel.patterns.compiler import Compiler
from wslabel.patterns.found import CAPTURE_START, CHOICES, END, MATCH, NAME, START, Found
from wslabel.patterns.lookup import Lookup
from wslabel.patterns.scanning import scan

MOST_CANDIDATES = 1 << 24  # per shard
MOST_STATES = 1 << 27  # a pattern's meeting points times a sentence's tokens
_FIRST_ROWS = 1 << 16
_NO_SPANS, _NO_SPAN_STARTS = np.empty((2, 0), np.int64), np.zeros(1, np.int64)


class TooManyMatches(WslabelError):
    """A limit on the work for one shard was passed. Callers add the rule's name."""


class Automaton:
    """Token patterns, matched in one pass. A row's owner is the number of its pattern."""

    def __init__(self, surfaces: Sequence[s.Surface], hints: Sequence[Anchor] = ()) -> None:
        compiled = Compiler(surfaces, hints)
        self.tables = list(compiled.tables)  # the caller supplies the spans of each
        self._program = compiled.program
        self._names = list(compiled.names)
        self._slots, self._looks = compiled.most_slots, compiled.most_looks
        self._lookup = Lookup(list(compiled.tests))
        self._widest = max((width(surface)[1] for surface in surfaces), default=0)

    def run(
        self,
        shard: Shard,
        tables: Sequence[Found] = (),
        every_candidate: bool = False,
        holding: Array | None = None,
    ) -> Found:
        """With `holding`, sorted tokens, candidates that hold none of them may be left out."""
        spans, span_starts = _NO_SPANS, _NO_SPAN_STARTS
        if tables:
            tables = [t.take(np.lexsort([-t.rows[:, END], t.rows[:, START]])) for t in tables]
            spans = np.concatenate([table.rows[:, START:CHOICES] for table in tables]).T.copy()
            span_starts = bounds([*map(len, tables)])
        columns = shard.columns
        tokens = Tokens(
            columns.values,
            columns.postings,
            columns.posting_starts,
            shard.sentence_starts,
            shard.block_sentences,
            *self._lookup.bind(columns),
            spans,
            span_starts,
        )
        found = self._scan(shard, tokens, every_candidate, holding)
        return _with_carried_captures(found, tables) if tables else found

    def _scan(self, shard: Shard, tokens: Tokens, every: bool, holding: Array | None) -> Found:
        places = shard.longest_sentence + 1
        states = places * max(self._slots, self._looks, 1)
        if states > MOST_STATES:
            raise TooManyMatches(
                f"too many choices for a sentence of {places - 1:,} tokens. "
                "Simplify the pattern, or break that text into sentences."
            )
        rows, given = _FIRST_ROWS, NONE if holding is None else len(holding)
        while rows <= MOST_CANDIDATES:
            scratch, rows = workspace.at_least(max(shard.token_count, given), places, states, rows)
            if holding is not None:
                scratch.positions[:given] = holding
            matches, captures = scan(
                self._program, tokens, scratch, self._slots, every, given, self._widest
            )
            if matches != FULL:
                return Found(
                    scratch.matches[:matches].copy(),
                    scratch.captures[:captures].copy(),
                    self._names,
                )
            rows *= 16
        workspace.release()
        raise TooManyMatches(
            f"more than {MOST_CANDIDATES:,} candidates in one part of the corpus. "
            "Bound the pattern's repeats, as in []{0,20}, or run fewer rules at once."
        )


def _with_carried_captures(found: Found, tables: Sequence[Found]) -> Found:
    """Replace each note of a mention that was used by the captures that it carries."""
    is_note = found.captures[:, NAME] < 0
    notes = found.captures[is_note]
    carried = Found.concatenate(tables).take(notes[:, CAPTURE_START])
    captures = carried.captures.copy()
    captures[:, MATCH] = notes[captures[:, MATCH], MATCH]
    own = Found(found.rows, found.captures[~is_note], found.names)
    return own.with_captures(Found(found.rows, captures, carried.names))
