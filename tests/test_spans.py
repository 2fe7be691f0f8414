import random

import pytest

from wslabel.spans import spans_to_tags, tags_to_spans, union_spans


@pytest.mark.parametrize(
    "tags",
    [
        "I-A I-A B-A O I-B",  # IOB1
        "B-A I-A B-A O B-B",  # IOB2
        "B-A L-A U-A O U-B",  # BILOU
        "B-A E-A S-A O S-B",  # IOBES
        "b-A i-A b-A o B",  # lower case, and a bare label
    ],
)
def test_every_scheme_gives_the_same_spans(tags):
    assert tags_to_spans(tags.split()) == [(0, 2, "A"), (2, 3, "A"), (4, 5, "B")]


def test_overlapping_spans_cannot_be_tags():
    with pytest.raises(ValueError, match="overlaps"):
        spans_to_tags([(0, 2, "A"), (1, 3, "B")], 3)


def test_union_prefers_the_longer_then_the_first():
    assert union_spans([(0, 2, "A"), (4, 5, "A")], [(1, 3, "B"), (4, 6, "B"), (6, 7, "B")]) == [
        (0, 2, "A"),
        (4, 6, "B"),
        (6, 7, "B"),
    ]


def test_unions_drop_only_beaten_spans_and_survive_as_tags():
    generator = random.Random(0)
    for _ in range(300):
        starts = generator.choices(range(12), k=generator.randrange(8))
        spans = [(s, s + generator.randint(1, 4), generator.choice(["A", "B-X"])) for s in starts]
        kept = union_spans(spans)
        for start, end, _ in spans:
            assert any(a < end and start < b and b - a >= end - start for a, b, _ in kept)
        for scheme in ("IO", "BIO"):
            assert tags_to_spans(spans_to_tags(kept, 16, scheme)) == kept
