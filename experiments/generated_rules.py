"""Random rules from a corpus, each with the specification that the matcher retrieves for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import containing
from wslabel.patterns import Pattern
from wslabel.patterns.found import CAPTURE_START, END, SENTENCE, START, Found
from wslabel.synthesis.elements import Element, Test, write_pattern
from wslabel.synthesis.examples import NEEDED_LAYERS, read_sentence
from wslabel.synthesis.specification import PAPER_LAYERS, Highlight, Specification

_LONGEST_SPAN, _LONGEST_SENTENCE, _MOST_SENTENCES = 7, 60, 5
_TRIES, _CHANCE_OF_A_TRY = 2, 0.5  # at an alternation, and as many at a quantifier


@dataclass(frozen=True)
class GeneratedRule:
    elements: tuple[Element, ...]
    specification: Specification
    shard: Shard  # where its sentences come from

    @property
    def pattern(self) -> str:
        return write_pattern(self.elements)


def generate_rules(corpus: ShardedCorpus, seed: int = 0) -> Iterator[GeneratedRule]:
    """Without end: a random span as tests, with alternations and quantifiers that add matches."""
    corpus.require(NEEDED_LAYERS)
    random = Random(seed)
    sizes = [shard.token_count for shard in corpus.shards]
    while True:
        draft = _Draft(random.choices(corpus.shards, sizes)[0], random)
        for change in (draft.add_alternative, draft.add_quantifier) * _TRIES:
            if random.random() < _CHANCE_OF_A_TRY:
                change(random.randrange(len(draft.elements)))
        if highlights := draft.retrieve():
            yield GeneratedRule(tuple(draft.elements), Specification(highlights), draft.shard)


class _Draft:
    """A rule, and the sentences that show why each of its parts is there."""

    def __init__(self, shard: Shard, random: Random) -> None:
        self.shard, self._random = shard, random
        number = random.randrange(len(shard.sentence_starts) - 1)
        low, high = shard.sentence_starts[number : number + 2].tolist()
        length = random.randint(1, min(_LONGEST_SPAN, high - low))
        start = random.randint(low, high - length)
        self.elements = [Element((self._test(token),)) for token in range(start, start + length)]
        self._witnesses = [number]

    def add_alternative(self, at: int) -> None:
        """Put a wildcard in one place, and add what else the corpus has there."""
        element, written = self.elements[at], [*map(str, self.elements)]
        written[at] = f"(?<other> [!({' | '.join(map(str, element.tests))})])"
        if all(own.is_optional for own in self.elements if own is not element):
            others = np.arange(self.shard.token_count)  # no need to search for every token
        else:
            others = Pattern(" ".join(written)).find(self.shard).captures[:, CAPTURE_START]
        if len(others):
            token = int(others[self._random.randrange(len(others))])
            tests = tuple(sorted({*element.tests, self._test(token)}))
            self.elements[at] = element._replace(tests=tests)
            self._witnesses.append(int(containing(self.shard.sentence_starts, token)))

    def add_quantifier(self, at: int) -> None:
        """Keep a quantifier only if the corpus has further matches for it."""
        changed = [*self.elements]
        changed[at] = changed[at]._replace(quantifier=self._random.choice("?*+"))
        if all(element.is_optional for element in changed):
            return  # it would match everywhere
        before, after = self._find(self.elements), self._find(changed)
        if len(new := after.rows[~np.isin(after.span_keys(), before.span_keys()), SENTENCE]):
            self.elements = changed
            self._witnesses.append(int(new[self._random.randrange(len(new))]))

    def retrieve(self) -> list[Highlight]:
        """Every match in the witnesses, and in some more sentences that are drawn at random."""
        rows, starts = self._find(self.elements).rows, self.shard.sentence_starts
        numbers = np.unique(rows[:, SENTENCE])
        numbers = numbers[starts[numbers + 1] - starts[numbers] <= _LONGEST_SENTENCE]
        witnesses = [number for number in dict.fromkeys(self._witnesses) if number in numbers]
        size = max(self._random.randint(1, _MOST_SENTENCES), len(witnesses))
        drawn = numbers[self._random.sample(range(len(numbers)), min(size, len(numbers)))]
        highlights = []
        for number in [*dict.fromkeys([*witnesses, *drawn.tolist()])][:size]:
            sentence = read_sentence(self.shard, number)
            spans = rows[rows[:, SENTENCE] == number, START : END + 1] - starts[number]
            highlights += [Highlight(sentence, (start, end)) for start, end in spans.tolist()]
        return highlights

    def _find(self, elements: list[Element]) -> Found:
        return Pattern(write_pattern(elements)).find(self.shard)

    def _test(self, token: int) -> Test:
        layer = self._random.choice(PAPER_LAYERS)
        return Test(layer, self.shard.columns.read(layer, token, token + 1)[0] or "")
