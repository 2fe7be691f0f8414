"""How much the rules miss, as the words missed for each word found: 1 / recall - 1."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from wslabel.document import Span
from wslabel.extractor.sentences import Sentence

# Around the 0.7 of the method's paper. The guess is rough, so it never strays far from that.
_CLOSED_RECALL, _OPEN_RECALL = 0.6, 0.85
_OPEN_NOVELTY = 0.7
_WORDS_SEEN = 300


def measured_misses(annotated: Sequence[Sentence]) -> float | None:
    """From gold. None if the rules find none of it."""
    found = missed = 0
    for sentence in annotated:
        gold, weak = _labelled_words(sentence.gold), _labelled_words(sentence.weak)
        found, missed = found + len(gold & weak), missed + len(gold - weak)
    return missed / found if found else None


def guessed_misses(sentences: Sequence[Sentence]) -> float:
    """Without gold, from how varied the labelled words are.

    Rules that keep matching the same few words miss the long tail of rare ones. Rules that keep
    matching new words, as a large dictionary does, already reach into it.
    """
    counts = Counter(
        re.sub(r"\d+", "0", word.lower())
        for sentence in sentences
        for span in sentence.weak
        for word in sentence.words[span.start : span.end]
    )
    # Good-Turing: the chance that a labelled word is new, after a fixed number of them.
    total = max(counts.total(), _WORDS_SEEN)
    novelty = sum(n / total * (1 - _WORDS_SEEN / total) ** (n - 1) for n in counts.values())
    openness = min(novelty / _OPEN_NOVELTY, 1.0)
    return 1 / (_CLOSED_RECALL + openness * (_OPEN_RECALL - _CLOSED_RECALL)) - 1


def _labelled_words(spans: Iterable[Span]) -> set[tuple[int, str]]:
    return {(word, span.label) for span in spans for word in range(span.start, span.end)}
