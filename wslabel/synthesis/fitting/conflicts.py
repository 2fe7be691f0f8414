"""Say which examples keep a rule from being found."""

from dataclasses import replace

from wslabel.errors import WslabelError
from wslabel.synthesis.examples import Sentence
from wslabel.synthesis.fitting.pool import Search, fitting_sketches
from wslabel.synthesis.specification import Specification


def conflict(specification: Specification, search: Search) -> WslabelError:
    """For one highlight that no rule was found for: the fewest sentences that stand in its way."""
    own = specification.highlights[0].sentence

    def is_stuck(others: list[Sentence]) -> bool:
        kept = {own, *others}
        narrowed = replace(
            specification,
            negatives=[sentence for sentence in specification.negatives if sentence in kept],
            tolerated=[other for other in specification.tolerated if other.sentence in kept],
        )
        return not fitting_sketches(narrowed, search)

    if is_stuck([]):
        limits = search.limits
        return WslabelError(
            f"example {own.id}: no rule for its span was found within {limits.steps:,} steps and "
            f"{limits.seconds:g} s. Mark every span of that kind in its sentence, let no two "
            "overlap, or raise the limits."
        )
    # The likeliest culprits share the most words with it; the search halves them.
    words = set(own.layers["norm"])
    others = [sentence for sentence in specification.sentences if sentence is not own]
    others.sort(key=lambda other: -len(words.intersection(other.layers["norm"])))
    while len(others) > 1:
        halves = others[: len(others) // 2], others[len(others) // 2 :]
        if not (stuck := next(filter(is_stuck, halves), None)):
            break
        others = stuck
    ids = ", ".join(dict.fromkeys(other.id for other in others))
    return WslabelError(
        f"the examples {own.id} and {ids} conflict: no rule was found that extracts the span in "
        f"{own.id} and nothing unmarked in {ids}. Mark them alike, or leave one of them out."
    )
