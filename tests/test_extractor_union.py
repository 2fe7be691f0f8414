"""The union's policy, and how it is chosen."""

import pytest

from wslabel import Span
from wslabel.extractor.union import UnionPolicy


def ruled(start, end, *sources):
    return Span(start, end, "X", sources or ("rule",))


def modelled(start, end, confidence=0.95):
    return Span(start, end, "X", ("model",), confidence)


@pytest.mark.parametrize(
    ("standing", "expected"),
    [
        ("wins", [(0, 1), (3, 6), (7, 8)]),
        ("longer", [(0, 2), (3, 6), (7, 8)]),
        ("yields", [(0, 2), (4, 5), (7, 8)]),
        ("weighed", [(0, 2), (4, 5)]),
        ("dropped", [(0, 2), (4, 5)]),
    ],
)
def test_standings(standing, expected):
    united = UnionPolicy(default=standing).unite(
        [ruled(0, 1), ruled(3, 6), ruled(7, 8)], [modelled(0, 2), modelled(4, 5)]
    )
    assert [(span.start, span.end) for span in united] == expected


def test_a_span_of_both_sides_names_both():
    assert UnionPolicy().unite([ruled(0, 2)], [modelled(0, 2)]) == [
        Span(0, 2, "X", ("rule", "model"), 0.95)
    ]


def test_the_rule_wins_a_tie_and_touching_spans_both_stay():
    united = UnionPolicy().unite([ruled(0, 2), ruled(5, 6)], [modelled(1, 3), modelled(6, 7)])
    assert united == [ruled(0, 2), ruled(5, 6), modelled(6, 7)]


def test_an_unsure_span_neither_joins_nor_displaces():
    unsure = [modelled(0, 3, 0.6), modelled(5, 6, 0.6)]
    assert UnionPolicy(0.9).unite([ruled(0, 1)], unsure) == [ruled(0, 1)]


def test_a_span_has_the_standing_of_its_most_trusted_rule():
    policy = UnionPolicy(standings={"poor": "dropped"})
    both = ruled(2, 3, "good", "poor")
    assert policy.unite([ruled(0, 1, "poor"), both], []) == [both]
