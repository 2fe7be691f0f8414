"""Put placeholders into a text, and move what points into it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from wslabel.anonymizer.names import Replacement
from wslabel.document import Offsets, Tokens

# What these layers say of a name holds for its placeholder; any other may spell the name out.
GRAMMAR_LAYERS = ("tag", "pos", "morph", "entity", "chunk")


class Rewriting:
    """`text` is the new text. The replacements are in order and apart."""

    def __init__(self, original: str, replacements: Sequence[Replacement]) -> None:
        self._starts = [replacement.start for replacement in replacements]
        self._ends = [replacement.end for replacement in replacements]
        self._shifts = [0]  # of the text before each replacement, and after the last
        parts, done = [], 0
        for start, end, placeholder in replacements:
            parts += [original[done:start], placeholder]
            self._shifts.append(self._shifts[-1] + len(placeholder) - (end - start))
            done = end
        self.text = "".join([*parts, original[done:]])

    def move(self, start: int, end: int) -> Offsets:
        """A span that holds a part of an original comes to hold its whole placeholder.

        >>> Rewriting("to Ana Li now", [Replacement(3, 9, "[PERSON_1]")]).move(7, 13)
        (3, 17)
        """
        first, after = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < after:
            start, end = min(start, self._starts[first]), max(end, self._ends[after - 1])
        return start + self._shifts[first], end + self._shifts[after]

    def move_apart(self, spans: Iterable[Offsets]) -> tuple[list[Offsets], list[int]]:
        """Spans that come to share a placeholder become one. Also, which each has become."""
        moved: list[Offsets] = []
        places = []
        for start, end in (self.move(*span) for span in spans):
            if moved and start < moved[-1][1]:
                start = moved.pop()[0]
            moved.append((start, end))
            places.append(len(moved) - 1)
        return moved, places

    def move_tokens(self, tokens: Tokens) -> Tokens:
        """A placeholder is one token, with the first word's grammar and the edges of them all."""
        moved, places = self.move_apart(zip(tokens.starts, tokens.ends))
        firsts = [bisect_left(places, place) for place in range(len(moved))]
        words = [self.text[start:end] for start, end in moved]
        same = [word == tokens[first].text for word, first in zip(words, firsts)]
        layers = {
            name: [
                values[first] if unchanged or name in GRAMMAR_LAYERS else word
                for first, unchanged, word in zip(firsts, same, words)
            ]
            for name, values in tokens.layers.items()
        }
        edges = None
        if tokens.edges is not None:
            joined = ((places[head], places[to], label) for head, to, label in tokens.edges)
            edges = [edge for edge in dict.fromkeys(joined) if edge[0] != edge[1]]
        return Tokens(self.text, [s for s, _ in moved], [e for _, e in moved], layers, edges)
