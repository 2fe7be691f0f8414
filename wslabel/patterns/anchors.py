"""What every match of a pattern must hold, so that matching can start from its postings."""

from collections.abc import Iterable
from typing import NamedTuple

from wslabel.patterns import syntax as s
from wslabel.patterns.opcodes import FAR

Landmark = s.Test | s.Mention | s.Expansion
_OPEN_LAYERS = ("norm", "word", "raw", "lemma")


class Anchor(NamedTuple):
    """One of the landmarks stands between `near` and `far` tokens after a match's start."""

    landmarks: tuple[Landmark, ...]
    near: int
    far: int

    def anywhere(self) -> "Anchor":
        """The same, for another part of a pattern that only shares its sentence."""
        return Anchor(self.landmarks, -FAR, FAR)


def width(tree: s.Surface) -> tuple[int, int]:
    """The least and the most tokens that a match covers."""
    match tree:
        case s.Token():
            return 1, 1
        case s.Chain(parts):
            least, most = map(sum, zip(*map(width, parts)))
            return least, min(most, FAR)
        case s.Choice(branches):
            leasts, mosts = zip(*map(width, branches))
            return min(leasts), max(mosts)
        case s.Repeat(body, fewest, repeats):
            least, most = width(body)
            return least * fewest, min(most * (FAR if repeats is None else repeats), FAR)
        case s.Capture(body):
            return width(body)
        case s.Mention() | s.Expansion():
            return 1, FAR
    return 0, 0


def anchors(tree: s.Surface | s.Constraint | None) -> list[Anchor]:
    """Each of them holds for every match; the matcher takes the rarest in each shard."""
    match tree:
        case s.Test() | s.Mention() | s.Expansion():
            return [Anchor((tree,), 0, 0)]
        case s.Token(body) | s.Capture(body) | s.Look(body, behind=False, negated=False):
            return anchors(body)
        case s.Repeat(body, least) if least:
            return anchors(body)
        case s.Look(behind=True, negated=False):
            return _anchors_before(tree.body)
        case s.And(conditions):
            return [found for condition in conditions for found in anchors(condition)]
        case s.Or(branches) | s.Choice(branches):
            return _one_of(map(anchors, branches))
        case s.Chain(parts):
            shifted: list[Anchor] = []
            least = most = 0
            for part in parts:
                shifted += [
                    Anchor(landmarks, near + least, min(far + most, FAR))
                    for landmarks, near, far in anchors(part)
                ]
                least, most = (a + b for a, b in zip((least, most), width(part)))
            return shifted
    return []


def _anchors_before(body: s.Surface) -> list[Anchor]:
    least, most = width(body)
    return [Anchor(marks, near - most, far - least) for marks, near, far in anchors(body)]


def hop_anchors(source: s.Surface, hops: s.Hops) -> list[Anchor]:
    """What a source needs if the hops are to lead anywhere from it."""
    first = hops[0] if hops else None
    edges = _first_edges(first.path) if isinstance(first, s.Hop) and not anchors(source) else []
    inside = [Anchor(edge.landmarks, 0, max(width(source)[1] - 1, 0)) for edge in edges]
    return inside + _destinations(hops)


def argument_anchors(event: s.Event) -> list[Anchor]:
    """What a trigger needs if its required arguments are to have fillers."""
    required = [argument for argument in event.arguments if argument.least]
    return [anchor for argument in required for anchor in hop_anchors(event.trigger, argument.hops)]


def _destinations(hops: s.Hops) -> list[Anchor]:
    found: list[Anchor] = []
    for hop in hops:
        if isinstance(hop, s.Hop):
            found += [anchor.anywhere() for anchor in anchors(hop.destination)]
        elif hop.least:
            found += _destinations(hop.hops)
    return found


def _first_edges(path: s.Path) -> list[Anchor]:
    match path:
        case s.Step(to_head, s.Test(_, kind, values)):
            return anchors(s.Test("incoming" if to_head else "outgoing", kind, values))
        case s.Chain(parts):
            return _first_edges(parts[0])
        case s.Choice(branches):
            return _one_of(map(_first_edges, branches))
        case s.Repeat(body, least) if least:
            return _first_edges(body)
    return []


def _one_of(branches: Iterable[list[Anchor]]) -> list[Anchor]:
    picks = [max(options, key=_likely_rarity, default=None) for options in branches]
    if not all(picks):
        return []
    landmarks, nears, fars = zip(*filter(None, picks))
    return [
        Anchor(tuple(dict.fromkeys(m for marks in landmarks for m in marks)), min(nears), max(fars))
    ]


def _likely_rarity(anchor: Anchor) -> int:
    """Long words are rarer than short ones, and any word than a tag or a regex."""
    return min(
        min(map(len, test.values))
        if isinstance(test, s.Test) and test.layer in _OPEN_LAYERS and test.kind == "equal"
        else 0
        for test in anchor.landmarks
    )
