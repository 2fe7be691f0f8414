"""The ways to write what stands between two arguments: a dependency path, or surface tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wslabel.patterns.parser import quote
from wslabel.synthesis.elements import Element, Test
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.relations.pairs import Pair

_LONGEST_PATH, _MOST_WORDS, _LONGEST_ENDING, _WIDEST_GAP = 6, 5, 3, 4
_FUNCTION_WORDS = frozenset({"ADP", "SCONJ", "PART"})
_NOUNS = frozenset({"NOUN", "PROPN"})
_IN_NOUN_PHRASES = _NOUNS | {"ADJ", "DET", "NUM", "PRON"}
_NOUN, _NO_NOUN = "[pos=NOUN | pos=PROPN]", "[pos!=NOUN & pos!=PROPN]"
_MODIFIERS = f"[pos=/{'|'.join(sorted(_IN_NOUN_PHRASES))}/]*?"


class Link(NamedTuple):
    """Pattern text around a token with one of the `lemmas`, if there are any.

    With `turned`, the relation's second argument is written first.
    """

    before: str
    lemmas: tuple[str, ...] = ()
    after: str = ""
    on_surface: bool = False
    turned: bool = False

    def between(self, first: str, second: str) -> str:
        source, destination = (second, first) if self.turned else (first, second)
        word = str(Element(tuple(Test("lemma", lemma) for lemma in self.lemmas))) * bool(
            self.lemmas
        )
        parts = [source, self.before, word, self.after, destination]
        if self.on_surface:  # on to the last noun of the next phrase
            parts[-1:] = _MODIFIERS, destination, f"(?!{_NOUN})"
        return " ".join(filter(None, parts))


def links_of(pair: Pair) -> tuple[list[Link], list[Link]]:
    """Those that fit the pair as (left, right), and as (right, left); the most telling first."""
    links = [*dict.fromkeys([*_path_links(pair), *_surface_links(pair)])]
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
        yield from (link(named, hole) for named in (content, ()) for hole in content)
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


def _surface_links(pair: Pair) -> Iterator[Link]:
    """The words up to the right argument's noun phrase: a verb among them, all, or the last."""
    layers, start, end = pair.sentence.layers, pair.left.end, pair.right.start
    pos = layers["pos"]
    if pair.right.end < len(pos) and pos[pair.right.end] in _NOUNS:
        return
    while end > start and pos[end - 1] in _IN_NOUN_PHRASES:
        end -= 1
    words = [quote(word or "") for word in layers["norm"][start:end]]
    first_noun = next((t - start for t in range(start, end) if pos[t] in _NOUNS), len(words))
    for token in range(start, end) if first_noun == len(words) else ():
        if pos[token] == "VERB":
            after = f"{_NO_NOUN}* {words[-1]}" * (token + 1 < end)
            yield Link(f"{_NO_NOUN}*", (layers["lemma"][token] or "",), after, on_surface=True)
    if len(words) <= _MOST_WORDS:
        yield Link(_spaced(words), on_surface=True)
    for gap in range(max(len(words) - _LONGEST_ENDING, 0), len(words)):
        if gap <= min(first_noun, _WIDEST_GAP):
            yield Link(_spaced([f"{_NO_NOUN}{{0,{_WIDEST_GAP}}}", *words[gap:]]), on_surface=True)


def _spaced(parts: Sequence[str]) -> str:
    return " ".join(filter(None, parts))
