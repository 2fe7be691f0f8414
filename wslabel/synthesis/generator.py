"""Random rules from a corpus, each with the specification that the matcher retrieves for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import Array
from wslabel.patterns import Pattern
from wslabel.patterns.found import CAPTURE_START, END, SENTENCE, START
from wslabel.synthesis.elements import Element, Test, write_pattern
from wslabel.synthesis.examples import NEEDED_LAYERS, read_sentence
from wslabel.synthesis.specification import PAPER_LAYERS, Highlight, Specification

_LONGEST_SPAN, _LONGEST_SENTENCE, _MOST_SENTENCES = 7, 60, 5
_CHANCE_OF_A_CHANGE = 0.5  # for each of the tries at an alternation, and at a quantifier
_TRIES = 2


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
        [shard] = random.choices(corpus.shards, sizes)
        elements = _random_span(shard, random)
        for change in (_with_alternation, _with_quantifier) * _TRIES:
            if random.random() < _CHANCE_OF_A_CHANGE:
                elements = change(elements, shard, random)
        if specification := _retrieve(elements, shard, random):
            yield GeneratedRule(tuple(elements), specification, shard)


def _random_span(shard: Shard, random: Random) -> list[Element]:
    number = random.randrange(len(shard.sentence_starts) - 1)
    low, high = shard.sentence_starts[number : number + 2].tolist()
    length = random.randint(1, min(_LONGEST_SPAN, high - low))
    start = random.randint(low, high - length)
    return [Element((_random_test(shard, start + at, random),)) for at in range(length)]


def _random_test(shard: Shard, token: int, random: Random) -> Test:
    layer = random.choice(PAPER_LAYERS)
    return Test(layer, shard.columns.read(layer, token, token + 1)[0] or "")


def _with_alternation(elements: list[Element], shard: Shard, random: Random) -> list[Element]:
    """Put a wildcard in one place, and add what else the corpus has there."""
    at = random.randrange(len(elements))
    written = [*map(str, elements)]
    written[at] = f"(?<other> [!({' | '.join(map(str, elements[at].tests))})])"
    others = Pattern(" ".join(written)).find(shard).captures[:, CAPTURE_START]
    if not len(others):
        return elements
    test = _random_test(shard, int(others[random.randrange(len(others))]), random)
    widened = elements[at]._replace(tests=tuple(sorted([*elements[at].tests, test])))
    return [*elements[:at], widened, *elements[at + 1 :]]


def _with_quantifier(elements: list[Element], shard: Shard, random: Random) -> list[Element]:
    """Keep a quantifier only if the corpus has further matches for it."""
    at = random.randrange(len(elements))
    quantified = elements[at]._replace(quantifier=random.choice("?*+"))
    changed = [*elements[:at], quantified, *elements[at + 1 :]]
    if all(element.quantifier in ("?", "*") for element in changed):
        return elements  # it would match everywhere
    before, after = (Pattern(write_pattern(e)).find(shard).span_keys() for e in (elements, changed))
    return changed if set(after.tolist()) - set(before.tolist()) else elements


def _retrieve(elements: list[Element], shard: Shard, random: Random) -> Specification | None:
    rows: Array = Pattern(write_pattern(elements)).find(shard).rows
    starts = shard.sentence_starts
    lengths = starts[rows[:, SENTENCE] + 1] - starts[rows[:, SENTENCE]]
    numbers = sorted(set(rows[lengths <= _LONGEST_SENTENCE, SENTENCE].tolist()))
    highlights = []
    for number in random.sample(numbers, min(len(numbers), random.randint(1, _MOST_SENTENCES))):
        sentence = read_sentence(shard, number)
        spans = rows[rows[:, SENTENCE] == number][:, START : END + 1] - starts[number]
        highlights += [Highlight(sentence, (start, end)) for start, end in spans.tolist()]
    return Specification(highlights) if highlights else None
