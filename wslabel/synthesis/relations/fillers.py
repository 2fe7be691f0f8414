"""What may fill a role: a part of speech, an entity, or a word from a list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.patterns.parser import quote
from wslabel.synthesis.elements import Element, Test
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.relations.pairs import Judged, Phrase, usual_parts_of_speech
from wslabel.synthesis.relations.word_lists import WordList

_OFTEN = 0.3  # the share of a role's phrases that makes an entity, or several words, worth a test


@dataclass(frozen=True, eq=False)
class Filler:
    pattern: str
    fits: Array  # per row
    word_list: WordList | None = None


def fillers_of(judged: Judged, kind: int, role: int, lists: Sequence[WordList]) -> list[Filler]:
    """Of those that do equally well the first is used: an entity has the surest edges."""
    own = [judged.phrase(row, role) for row in np.flatnonzero(judged.truth[:, kind]).tolist()]
    pos, entity = (judged.head_values(layer, role) for layer in ("pos", "entity"))
    entities = Counter(entity[judged.truth[:, kind]].tolist())
    fillers = [
        Filler(f"[entity={quote(name)}]+", entity == name)
        for name, count in entities.most_common()
        if name not in ("", "O") and count >= _OFTEN * len(own)
    ]
    heads = usual_parts_of_speech(pos[judged.truth[:, kind]].tolist())
    before, after = _other_words(own)
    fillers.append(Filler(f"{before}{_any_of(heads)}{after}", np.isin(pos, heads)))
    return fillers + [
        Filler(f"{before}@{quote(words.label)}{after}", words.holds, words) for words in lists
    ]


def _other_words(phrases: Sequence[tuple[Sentence, Phrase]]) -> tuple[str, str]:
    """Patterns for what stands before a phrase's head and after it, where that is usual."""
    before = [sentence.layers["pos"][phrase.start : phrase.head] for sentence, phrase in phrases]
    after = [sentence.layers["pos"][phrase.head + 1 : phrase.end] for sentence, phrase in phrases]

    def repeat(runs: Sequence[Sequence[str | None]], template: str) -> str:
        if sum(map(bool, runs)) < _OFTEN * len(runs):
            return ""
        return template.format(_any_of(usual_parts_of_speech([p for run in runs for p in run])))

    return repeat(before, "{}* "), repeat(after, " {}*")


def _any_of(parts_of_speech: Sequence[str]) -> str:
    return str(Element(tuple(Test("pos", pos) for pos in parts_of_speech)))
