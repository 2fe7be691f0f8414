"""Many rules that fit a specification, for the corpus to choose among."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wslabel.synthesis.elements import Element
from wslabel.synthesis.fitting.paths import paths_to
from wslabel.synthesis.fitting.sketch import Sketch
from wslabel.synthesis.fitting.windows import ENTITY, PARTS, far_windows, near_windows
from wslabel.synthesis.searcher import Limits, Scorer, solutions
from wslabel.synthesis.specification import Specification
from wslabel.synthesis.static_scorer import static_scorer

_SOLUTIONS_AS_MARKED, _SOLUTIONS_PER_WINDOW = 6, 2
_STEPS_PER_OTHER_WINDOW = 150


class Search(NamedTuple):
    """The steps are for each run of the searcher, and the seconds for one rule's candidates."""

    scorer: Scorer = static_scorer
    limits: Limits = Limits()


def fitting_sketches(
    specification: Specification, search: Search, bodies: Sequence[str] = ()
) -> list[Sketch]:
    """Token patterns for each window of context and dependency paths, also with `bodies`."""
    deadline = time.monotonic() + search.limits.seconds
    found = [*_search(near_windows(specification), search, deadline)]
    if not found:
        found += islice(_search(far_windows(specification), search, deadline), _SOLUTIONS_AS_MARKED)
    contexts = [(sketch.before, sketch.after) for sketch in found]
    contexts += [("", ""), *((path, "") for path in paths_to(specification.highlights[0]))]
    crossed = [Sketch(before, body, after) for before, after in contexts for body in bodies]
    fitting = [own for own in dict.fromkeys(crossed) if specification.is_solved_by(own.pattern)]
    # The searcher's own bodies are narrower, and only wanted where the plain ones do not fit.
    settled = {(sketch.before, sketch.after) for sketch in fitting}
    return fitting + [own for own in found if (own.before, own.after) not in settled]


def _search(windows: Iterable[Specification], search: Search, deadline: float) -> Iterator[Sketch]:
    steps, count = search.limits.steps, _SOLUTIONS_AS_MARKED
    for window in windows:
        limits = Limits(steps, deadline - time.monotonic())
        for solution in islice(solutions(window, search.scorer, limits, variety=count), count):
            if _has_firm_ends(elements := solution.elements):
                parts = [[str(e) for e in elements if e.part == part] for part in range(len(PARTS))]
                yield Sketch(*map(" ".join, parts))
        steps, count = min(steps, _STEPS_PER_OTHER_WINDOW), _SOLUTIONS_PER_WINDOW


def _has_firm_ends(elements: Sequence[Element]) -> bool:
    """An optional token at the far end of the context looks like a condition, and is none."""
    return not any(end.is_optional and end.part != ENTITY for end in (elements[0], elements[-1]))
