"""Dependency paths that lead from a telling word to an entity."""

import re
from collections import deque
from collections.abc import Iterator

from wslabel.patterns.parser import quote
from wslabel.synthesis.elements import Element, Test, inflects
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.specification import Highlight

_MOST_EDGES, _MOST_EDGES_TO_MARKED, _MOST_CUES = 3, 5, 3
_LISTED = "conj"  # leads from one item of a list to the next, in spaCy's labels and Universal ones
_Route = tuple[tuple[int, str], ...]  # each token, and the step that leaves it


def paths_to(highlight: Highlight) -> Iterator[str]:
    """From the marked words, or else the nearest ones. Each ends in the step to the entity."""
    sentence, marked, (_, start, end, _) = highlight.sentence, highlight.marked, highlight.cuts
    routes = [
        route
        for route in _routes(sentence, range(start, end))
        if sentence.tells(cue := route[0][0])
        and len(route) <= (_MOST_EDGES_TO_MARKED if cue in marked else _MOST_EDGES)
    ]
    routes.sort(key=lambda route: route[0][0] not in marked)
    for route in routes[:_MOST_CUES]:
        path = " ".join(f"{_word(sentence, token)} {step}" for token, step in route)
        yield path
        if not path.endswith(_LISTED):
            yield f"{path} >{_LISTED}*"


def _routes(sentence: Sentence, entity: range) -> Iterator[_Route]:
    """The shortest route to the entity from each other token, the nearest first."""
    arrivals: dict[int, list[tuple[int, str]]] = {}
    for head, dependent, label in sentence.edges:
        written = label if re.fullmatch(r"[A-Za-z][\w:-]*", label) else quote(label)
        arrivals.setdefault(dependent, []).append((head, f">{written}"))
        arrivals.setdefault(head, []).append((dependent, f"<{written}"))
    waiting: deque[tuple[int, _Route]] = deque((token, ()) for token in entity)
    seen = set(entity)
    while waiting:
        token, route = waiting.popleft()
        for origin, step in arrivals.get(token, ()):
            if origin not in seen:
                seen.add(origin)
                waiting.append((origin, longer := ((origin, step), *route)))
                yield longer


def _word(sentence: Sentence, token: int) -> Element:
    layer = "lemma" if inflects(sentence.layers["tag"][token]) else "norm"
    return Element((Test(layer, sentence.layers[layer][token] or ""),))
