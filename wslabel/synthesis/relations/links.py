"""The ways to write what stands between two arguments: a dependency path, or surface tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wslabel.patterns.parser import quote
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.relations.arguments import NOUNS, TokenClass
from wslabel.synthesis.relations.pairs import Pair

_LONGEST_PATH, _MOST_WORDS = 6, 5
_FUNCTION_WORDS = frozenset({"ADP", "SCONJ", "PART"})
_NO_CUES = frozenset({"DET", "NUM", "PUNCT"})
_IN_NOUN_PHRASES = ("ADJ", "DET", "NOUN", "NUM", "PRON", "PROPN")
_MODIFIERS = f"[pos=/{'|'.join(_IN_NOUN_PHRASES)}/]*?"


class Link(NamedTuple):
    """Pattern text around a token with one of the `lemmas`, if there are any.

    `closing` follows the last argument. With `turned`, the relation's second is written first.
    """

    before: str
    lemmas: tuple[str, ...] = ()
    after: str = ""
    closing: str = ""
    turned: bool = False

    def between(self, first: str, second: str) -> str:
        source, destination = (second, first) if self.turned else (first, second)
        word = str(TokenClass("lemma", self.lemmas)) if self.lemmas else ""
        return _spaced([source, self.before, word, self.after, destination, self.closing])


def links_of(pair: Pair, arguments: TokenClass) -> tuple[list[Link], list[Link]]:
    """Those that fit the pair as (left, right), and as (right, left); the most telling first."""
    # Two entities that touch read as one, and a path would lead from it to itself.
    paths = () if arguments != NOUNS and pair.left.end == pair.right.start else _path_links(pair)
    links = [*dict.fromkeys([*paths, *_surface_links(pair, arguments)])]
    return links, [link._replace(turned=not link.turned) for link in links]


def _path_links(pair: Pair) -> Iterator[Link]:
    """With every word on the path, with one word besides the prepositions, and with none."""
    up, down = _climbs(pair.sentence, pair.left.head, pair.right.head)
    # Of several sources that reach one token the matcher keeps one, so start from higher up.
    if turned := len(up) > len(down):
        up, down = down, up
    steps = [f"<{quote(label)}" for _, label in up] + [
        f">{quote(label)}" for _, label in down[::-1]
    ]
    if not 0 < len(steps) <= _LONGEST_PATH:
        return
    reached = [head for head, _ in up] + [head for head, _ in down[-2::-1]] * (len(down) > 1)
    inner = reached[: len(steps) - 1]
    lemmas, pos = pair.sentence.layers["lemma"], pair.sentence.layers["pos"]
    written = {token: f"[lemma={quote(lemmas[token] or '')}]" for token in inner}
    content = [token for token in inner if pos[token] not in _FUNCTION_WORDS]

    def link(named: Sequence[int], hole: int | None) -> Link:
        stops = [written[token] * (token in named or token not in content) for token in inner]
        parts = [part for step, stop in zip(steps, [*stops, ""]) for part in (step, stop)]
        if hole is None:
            return Link(_spaced(parts), turned=turned)
        cut = 2 * inner.index(hole) + 1
        return Link(
            _spaced(parts[:cut]), (lemmas[hole] or "",), _spaced(parts[cut + 1 :]), turned=turned
        )

    if [label for _, label in up] != [label for _, label in down]:  # it could lead back
        yield from (link(content, hole) for hole in content[:1])
        yield from (link((), hole) for hole in content)
        yield link((), None)


def _climbs(
    sentence: Sentence, left: int, right: int
) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """Each token's way up to where the two meet, as heads and labels; empty if they never do."""
    heads = {dependent: (head, label) for head, dependent, label in sentence.edges}
    ways: list[list[tuple[int, str]]] = []
    for token in (left, right):
        ways.append([(token, "")])
        while ways[-1][-1][0] in heads and len(ways[-1]) <= _LONGEST_PATH:
            ways[-1].append(heads[ways[-1][-1][0]])
    above_right = [token for token, _ in ways[1]]
    for height, (token, _) in enumerate(ways[0]):
        if token in above_right:
            return ways[0][1 : height + 1], ways[1][1 : above_right.index(token) + 1]
    return [], []


def _surface_links(pair: Pair, arguments: TokenClass) -> Iterator[Link]:
    """All the words between, or one of them amid any others that could be no argument."""
    sentence, start, end = pair.sentence, pair.left.end, pair.right.start
    if arguments.has(sentence, pair.right.end):
        return
    pos, lemmas = sentence.layers["pos"], sentence.layers["lemma"]
    gap, closing, modifiers = f"{arguments.others}*", f"(?!{arguments})", ""
    if arguments == NOUNS:  # go on to the last noun of the next phrase
        modifiers = _MODIFIERS
        while end > start and pos[end - 1] in _IN_NOUN_PHRASES:
            end -= 1
    words = {token: quote(sentence.layers["norm"][token] or "") for token in range(start, end)}
    if len(words) <= _MOST_WORDS:
        yield Link(_spaced([*words.values(), modifiers]), closing=closing)
    if any(arguments.has(sentence, token) for token in words):
        return
    for token in (token for token in words if pos[token] not in _NO_CUES):
        lemma = (lemmas[token] or "",)
        if token + 1 < end and pos[token + 1] in _FUNCTION_WORDS:
            yield Link(gap, lemma, _spaced([words[token + 1], gap, modifiers]), closing)
        yield Link(gap, lemma, _spaced([gap, modifiers]), closing)


def _spaced(parts: Sequence[str]) -> str:
    return " ".join(filter(None, parts))
