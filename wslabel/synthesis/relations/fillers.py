"""What may fill a role: an entity, a part of speech, or a word from a list."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wslabel.corpus.arrays import Array
from wslabel.patterns.parser import quote
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.relations.arguments import NOUNS, TokenClass, usual_entities
from wslabel.synthesis.relations.pairs import Judged, Phrase, usual_values
from wslabel.synthesis.relations.word_lists import WordList

_OFTEN = 0.3  # the share of a role's phrases that makes an entity, or several words, worth a test


@dataclass(frozen=True, eq=False)
class Filler:
    pattern: str
    fits: Array  # per row
    word_list: WordList | None = None


def fillers_of(
    judged: Judged, kind: int, role: int, lists: Sequence[WordList], arguments: TokenClass
) -> list[Filler]:
    """Of those that do equally well the first is used: an entity has the surest edges."""
    related = judged.truth[:, kind]
    pos, entity = (judged.head_values(layer, role) for layer in ("pos", "entity"))
    entities = usual_entities(entity[related])
    if arguments != NOUNS and entities.values:
        fits = np.isin(entity, entities.values)
        whole = Filler(f"{entities}+", fits)
        around = f"{entities}* (?={entities}) ", ""
    else:
        heads = TokenClass("pos", tuple(usual_values(pos[related].tolist())))
        fits = np.ones(len(pos), bool)
        around = _other_words(
            [judged.phrase(row, role) for row in np.flatnonzero(related).tolist()]
        )
        whole = Filler(str(heads).join(around), np.isin(pos, heads.values))
    by_entity = [
        Filler(f"[entity={quote(name)}]+", entity == name)
        for name in entities.values
        if np.mean(entity[related] == name) >= _OFTEN
    ]
    by_list = [Filler(f"@{quote(own.label)}".join(around), own.holds & fits, own) for own in lists]
    return [*{filler.pattern: filler for filler in [*by_entity, whole, *by_list]}.values()]


def _other_words(phrases: Sequence[tuple[Sentence, Phrase]]) -> tuple[str, str]:
    """Patterns for what stands before a phrase's head and after it, where that is usual."""
    before = [sentence.layers["pos"][phrase.start : phrase.head] for sentence, phrase in phrases]
    after = [sentence.layers["pos"][phrase.head + 1 : phrase.end] for sentence, phrase in phrases]

    def repeat(runs: Sequence[Sequence[str | None]], template: str) -> str:
        if sum(map(bool, runs)) < _OFTEN * len(runs):
            return ""
        usual = usual_values([pos for run in runs for pos in run])
        return template.format(TokenClass("pos", tuple(usual)))

    return repeat(before, "{}* "), repeat(after, " {}*")
