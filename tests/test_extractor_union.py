"""The union's policy, and how it is chosen."""

from itertools import product

import pytest

from wslabel import Span
from wslabel.extractor.recall import guessed_misses, measured_misses
from wslabel.extractor.sentences import Sentence
from wslabel.extractor.tuning import cautious_policy, fitted_policy
from wslabel.extractor.union import UnionPolicy


def ruled(start, end, *sources):
    return Span(start, end, "X", sources or ("rule",))


def modelled(start, end, confidence=0.95):
    return Span(start, end, "X", ("model",), confidence)


def sentence(weak=(), gold=()):
    return Sentence(["la"] * 9, list(weak), [], [Span(*offsets, "X") for offsets in gold])


@pytest.mark.parametrize(
    ("standing", "expected"),
    [
        ("wins", [(0, 1), (3, 6), (7, 8)]),
        ("longer", [(0, 2), (3, 6), (7, 8)]),
        ("yields", [(0, 2), (4, 5), (7, 8)]),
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


def test_without_gold_an_eager_model_must_be_surer():
    agreed = [(sentence([ruled(0, 1)]), [modelled(0, 1, 0.999)])] * 10
    added = [(sentence(), [modelled(0, 1, confidence)]) for confidence in (0.99, 0.98, 0.97, 0.96)]
    assert cautious_policy(agreed + added[:2], missed_per_found=0.4).threshold == 0.9
    assert cautious_policy(agreed + added, missed_per_found=0.4).threshold == 0.97


def test_a_briefly_trained_model_is_not_silenced():
    agreed = [(sentence([ruled(0, 1)]), [modelled(0, 1, 0.7)])] * 10
    assert cautious_policy(agreed, missed_per_found=0.4).threshold == 0.7


def test_gold_drops_a_poor_rule_and_lowers_the_threshold():
    weak = [ruled(0, 1, "good"), ruled(3, 4, "poor")]
    tagged = [(sentence(weak, [(0, 1), (6, 7)]), [modelled(6, 7, 0.7)])] * 10
    policy = fitted_policy(tagged, UnionPolicy(0.9))
    assert policy.unite(weak, tagged[0][1]) == [weak[0], modelled(6, 7, 0.7)]


def test_a_lucky_gain_changes_no_policy():
    tagged = [(sentence([ruled(0, 1)], [(0, 1)]), [])] * 30
    tagged += [(sentence(gold=[(6, 7)]), [modelled(6, 7, 0.7)])] * 6
    tagged += [(sentence(), [modelled(6, 7, 0.7)])] * 3
    assert fitted_policy(tagged, UnionPolicy(0.9)) == UnionPolicy(0.9)


def test_without_gold_varied_matches_suggest_few_misses():
    def matching(words):
        return guessed_misses([Sentence([word], [ruled(0, 1)], [], []) for word in words])

    names = ["".join(letters) for letters in product("abcdefghij", repeat=3)]
    assert matching(names) == pytest.approx(1 / 0.85 - 1)
    assert matching(names[:5] * 200) == pytest.approx(1 / 0.6 - 1)
    assert matching(map(str, range(1000))) == pytest.approx(1 / 0.6 - 1)


def test_gold_measures_what_the_rules_miss():
    assert measured_misses([sentence([ruled(0, 2), ruled(8, 9)], [(0, 2), (4, 5)])]) == 0.5
