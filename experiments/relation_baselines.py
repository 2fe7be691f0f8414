"""The paper's way to relation rules: one surface pattern for each cluster of training sentences.

Its system and two of its baselines differ only in what writes that pattern.
"""

from collections import Counter
from collections.abc import Callable, Sequence

from wslabel.document import Document
from wslabel.patterns import Pattern, PatternError
from wslabel.rules import Rules
from wslabel.rules.entries import rule_from_entry
from wslabel.synthesis.elements import Element, Test
from wslabel.synthesis.examples import Sentence, prepare_examples
from wslabel.synthesis.relations.clusters import clusters
from wslabel.synthesis.relations.pairs import Pair, judged_pairs
from wslabel.synthesis.relations.rule_set import MOST_RULES
from wslabel.synthesis.searcher import Limits, solutions
from wslabel.synthesis.specification import PAPER_LAYERS, Highlight, Specification

Writer = Callable[[Sequence[Specification]], Sequence[str | None]]  # a pattern for each, or none

_NOMINAL = "[entity=NOMINAL]+"
_MOST_HIGHLIGHTS, _LONGEST = 5, 7  # as in the generated specifications
_STEPS_ALONE = Limits(steps=1000, seconds=float("inf"))


class Clusters:
    """The 1,000 largest clusters, each with the commonest wordings between its nominals."""

    def __init__(self, examples: Sequence[Document], width: float) -> None:
        judged = judged_pairs(examples, prepare_examples(examples, "en_core_web_sm"))
        self._sizes: list[int] = []
        self._frames: list[tuple[str, tuple[str, ...]]] = []  # the label, and the roles in order
        self._specifications: list[Specification] = []
        for rows in sorted(clusters(judged, width), key=len, reverse=True):
            wordings = _wordings([judged.pairs[row // 2] for row in rows])
            if wordings and len(self._frames) < MOST_RULES:
                label, roles = judged.kinds[judged.truth[rows[0]].argmax()]
                self._sizes.append(len(rows))
                self._frames.append((label, roles[::-1] if rows[0] % 2 else roles))
                highlights = [Highlight(own, (0, len(own))) for own in wordings if len(own)]
                self._specifications.append(Specification(highlights))

    def rules(self, write: Writer) -> Rules:
        """The most often seen first. Where nothing stands between, there is nothing to write."""
        wordy = [own for own in self._specifications if own.highlights]
        written = dict(zip(wordy, write(wordy), strict=True))
        sizes: Counter[tuple[str, str]] = Counter()
        for size, (label, roles), own in zip(self._sizes, self._frames, self._specifications):
            if own not in written or _solves(written[own], own):
                left, right = (f"(?<{role}> {_NOMINAL})" for role in roles)
                sizes[label, f"{left} {written.get(own, '')} {right}"] += size
        return Rules(
            rule_from_entry({"name": f"rule-{number}", "label": label, "pattern": pattern})
            for number, ((label, pattern), _) in enumerate(sizes.most_common())
        )


def no_learning(specifications: Sequence[Specification]) -> list[str | None]:
    """Where one word stands between: its word, lemma or tag, whichever makes the shortest rule."""

    def shortest(sentences: Sequence[Sentence]) -> str:
        choices = (
            sorted({Test(layer, own.layers[layer][0] or "") for own in sentences})
            for layer in PAPER_LAYERS
        )
        return str(Element(tuple(min(choices, key=len))))

    return [
        shortest(own.sentences) if max(map(len, own.sentences)) == 1 else None
        for own in specifications
    ]


def static_search(specifications: Sequence[Specification]) -> list[str | None]:
    found = (next(solutions(own, limits=_STEPS_ALONE), None) for own in specifications)
    return [own and own.pattern.text for own in found]


def _wordings(pairs: Sequence[Pair]) -> list[Sentence]:
    """The words between the nominals, as sentences of their own."""
    between = [_between(pair) for pair in pairs]
    by_text = {own.text: own for own in between}
    counts = Counter(own.text for own in between if len(own) <= _LONGEST)
    return [by_text[text] for text, _ in counts.most_common(_MOST_HIGHLIGHTS)]


def _between(pair: Pair) -> Sentence:
    tokens = slice(pair.left.end, pair.right.start)
    layers = {layer: values[tokens] for layer, values in pair.sentence.layers.items()}
    return Sentence(pair.sentence.id, " ".join(map(str, layers["word"])), layers, edges=())


def _solves(pattern: str | None, specification: Specification) -> bool:
    try:
        return bool(pattern) and specification.is_solved_by(Pattern(pattern or ""))
    except PatternError:
        return False
