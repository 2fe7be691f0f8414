"""What a rule must match, and where it must match nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wslabel.corpus import Shard
from wslabel.patterns import Pattern
from wslabel.patterns.found import CAPTURE_START, END, START
from wslabel.synthesis.examples import Sentence, shard_of

PAPER_LAYERS = ("word", "lemma", "tag")


@dataclass(frozen=True)
class Highlight:
    """One match that is asked for. Part `p` of the rule covers tokens `[cuts[p], cuts[p + 1])`."""

    sentence: Sentence
    cuts: tuple[int, ...]

    @property
    def marked(self) -> frozenset[int]:
        """The tokens of the sentence's marked context that it reaches over."""
        return self.sentence.context.intersection(range(self.cuts[0], self.cuts[-1]))

    @property
    def cues(self) -> set[str | None]:
        """The lemmas of the telling words among them."""
        lemmas = self.sentence.layers["lemma"]
        return {lemmas[token] for token in self.marked if self.sentence.tells(token)}


@dataclass(frozen=True, eq=False)
class Specification:
    """A rule solves it by matching the highlights, and nothing else in any of the sentences.

    `parts` names each part's capture, as `(None, "arg", None)` does for an entity amid its
    context. Where there are captures, only they are compared. `tolerated` highlights may be
    matched but need not be, which leaves them to another rule.
    """

    highlights: Sequence[Highlight]
    parts: tuple[str | None, ...] = (None,)
    negatives: Sequence[Sentence] = ()
    layers: Sequence[str] = PAPER_LAYERS
    tolerated: Sequence[Highlight] = ()

    @cached_property
    def sentences(self) -> list[Sentence]:
        marked = [highlight.sentence for highlight in (*self.highlights, *self.tolerated)]
        return [*dict.fromkeys([*marked, *self.negatives])]

    def is_solved_by(self, pattern: Pattern) -> bool:
        found = self.extractions(pattern)
        return self._wanted <= found <= self._allowed

    def extractions(self, pattern: Pattern) -> set[tuple[int, int]]:
        """What a pattern extracts from the sentences, with tokens counted through all of them."""
        found = pattern.find(self.shard)
        captured = any(self.parts) and pattern.capture_names
        spans = found.captures[:, CAPTURE_START:] if captured else found.rows[:, START : END + 1]
        return {(start, end) for start, end in spans.tolist() if start < end}

    def spans_of(self, highlight: Highlight) -> set[tuple[int, int]]:
        """What is to be extracted for a highlight, counted like `extractions`."""
        cuts = [cut + self._first_tokens[highlight.sentence] for cut in highlight.cuts]
        captures = {(cuts[part], cuts[part + 1]) for part, name in enumerate(self.parts) if name}
        return captures or {(cuts[0], cuts[-1])}

    @cached_property
    def shard(self) -> Shard:
        return shard_of(tuple(self.sentences))

    @cached_property
    def _first_tokens(self) -> dict[Sentence, int]:
        return dict(zip(self.sentences, self.shard.sentence_starts.tolist()))

    @cached_property
    def _wanted(self) -> set[tuple[int, int]]:
        return set().union(*map(self.spans_of, self.highlights))

    @cached_property
    def _allowed(self) -> set[tuple[int, int]]:
        return self._wanted.union(*map(self.spans_of, self.tolerated))
