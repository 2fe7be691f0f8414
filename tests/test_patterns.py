"""Searching with patterns."""

import pytest
from support import annotated, needs_pipeline

import wslabel
from wslabel import WslabelError
from wslabel.patterns import PatternError

FED = annotated(
    "Ana and Bo fed cats , dogs and hens",
    [(3, 0, "nsubj"), (0, 2, "conj"), (3, 4, "dobj"), (3, 6, "dobj"), (3, 8, "dobj")],
    tag="NNP CC NNP VBD NNS , NNS CC NNS",
)


def texts(text, pattern):
    return [match.text for match in wslabel.read([text]).search(pattern)]


def captures(text, pattern):
    return [[c.text for c in match.captures] for match in wslabel.read([text]).search(pattern)]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("(a+ | b)*?", "a b", ["", "", ""]),
        ("c (a | a b)?", "c a b", ["c a b"]),
        ("(a b | a)+?", "a b", ["a"]),
        ("([] [])+", "a b c d", ["a b c d"]),
        ("(a+ | b)+", "a a b", ["a a b"]),
        ("c? []+", "c b a a b b", ["c b a a b b"]),
        ("a (b c)", "a b c", ["a b c"]),
        ("(?<=a+ | b c) d", "a a d b c d c d", ["d", "d"]),
        ("<s> []", "One ends. Two ends.", ["One", "Two"]),
        ("ends [] Two", "One ends. Two ends.", []),
        ("DÖG", "dog Dög do\u0308g", ["dog", "Dög", "do\u0308g"]),
        ("[norm=Maple]", "maple", ["maple"]),
        ("[word=Maple]", "maple Maple", ["Maple"]),
        ("colour~", "color coluor cool", ["color", "coluor"]),
        (r"/\d+/", "12 d ٣", ["12", "٣"]),
        (r"/\D\w+/", "Zoë 12", ["Zoë"]),
        (r"[word=/\p{Lu}.*/]", "Éva école", ["Éva"]),
        ("/CAFÉ|straße/", "cafe Strasse", ["cafe", "Strasse"]),
        ("/<10-12>/", "9 10 12 13", ["10", "12"]),
        (r'"\u00e9" "\"" # a comment', 'é "', ['é "']),
        ("हिन्दी", "हिन्दी भाषा", ["हिन्दी"]),
    ],
)
def test_surface_patterns(pattern, text, expected):
    assert texts(text, pattern) == expected


def test_a_capture_is_kept_for_each_round_of_a_repeat():
    assert captures("a b a c", "((?<x> a) (?<y> b)?)+ c") == [["a", "b", "a"]]


def test_a_traversal_keeps_the_whole_source():
    record = annotated("Ana Lima ran", [(2, 1, "nsubj")], tag="NNP NNP VBD")
    assert captures(record, "(?<who> [tag=NNP]+) <nsubj ran") == [["Ana Lima"]]


def test_a_hop_group_ends_on_a_cycle():
    record = annotated("a b c", [(0, 1, "x"), (1, 2, "x"), (2, 0, "x")])
    assert texts(record, "a (>x [])+") == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("quantifier", "expected"),
    [
        ("", [["cats"], ["dogs"], ["hens"]]),
        ("+", [["cats", "dogs", "hens"]]),
        ("{2}", [["cats", "dogs"], ["cats", "hens"], ["dogs", "hens"]]),
        ("{4,}", []),
    ],
)
def test_an_argument_takes_each_subset_of_its_fillers(quantifier, expected):
    assert captures(FED, f"trigger = fed\nfood{quantifier} = >dobj") == expected


def test_events_combine_their_arguments():
    found = captures(FED, "trigger = fed\nwho = >nsubj >conj?\nfood = >dobj /c.*|d.*/")
    assert found == [["Ana", "cats"], ["Ana", "dogs"], ["Bo", "cats"], ["Bo", "dogs"]]


def test_matches_can_be_counted_sliced_and_limited():
    corpus = wslabel.read([f"the {tree} " * 9000 for tree in ("oak", "elm", "oak", "ash")])
    matches = corpus.search("the (?<arg> [])")
    assert len(corpus.shards) > 1
    assert len(matches) == 36_000
    assert matches.most_common(2, "arg") == [("oak", 18_000), ("elm", 9000)]
    assert [match.id for match in matches[26_999:27_001]] == ["2", "3"]
    assert (matches[-1].start, matches[-1].captures[0].text) == (71_992, "ash")
    assert len(corpus.search("the", limit=27_001)) == 27_001


@pytest.mark.parametrize(
    ("pattern", "column", "cause"),
    [
        ("", 1, "expected a word"),
        ("a ()", 4, "expected a word"),
        ("a | | b", 5, "expected a word"),
        ("[dog]", 5, "expected `=`"),
        ("[word=3]", 7, "quote"),
        ("well-known", 5, "quote"),
        ("[!!tag=NN]", 3, "expected"),
        ("a [lema=b]", 4, "use lemma"),
        ("tag=NN", 1, "brackets"),
        ("a{3,2}", 2, "swap"),
        ("a{2}?", 5, ""),
        ("a**", 3, ""),
        ("/re/~", 5, ""),
        ("a /(/", 3, "regex"),
        ('a "b', 3, "never closed"),
        ("a (b c", 3, "never closed"),
        ("a >x*? b", 5, "lazily"),
        ("(a >x b)", 4, "edge"),
        ("a >x", 5, "expected a word"),
        (">x a", 1, "expected a word"),
        ("trigger = a", 12, "argument"),
        ("a{1001}", 2, "above 1000"),
        ("a{" + "9" * 5000 + "}", 2, "above 1000"),
        ("((a{100}){100}){100}", 1, "100,000 steps"),
        ("a " + "(" * 6 + ">x b" + ")*" * 6, 1, "100,000 steps"),
        ("(" * 100_000 + "a", 51, "50 groups"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_points_at_its_column(pattern, column, cause):
    with pytest.raises(PatternError, match=f"column {column} of the pattern: .*{cause}"):
        texts("a", pattern)


@pytest.mark.parametrize("pattern", ["(la+)+ elm", "(la | la la)+ oak oak", "[]* (?=elm) []"])
def test_a_hopeless_pattern_fails_in_linear_time(pattern):
    assert texts("elm oak " + "la " * 100_000 + "oak", "la " + pattern) == []


def test_a_match_can_be_as_long_as_its_sentence():
    [match] = wslabel.read(["la " * 100_000 + "oak"]).search("(?<arg> la+) oak")
    assert (match.end, match.captures[0].end) == (300_003, 299_999)


def test_too_many_events_are_refused():
    record = annotated(" ".join("a" * 30), [(0, to, "x") for to in range(1, 30)])
    with pytest.raises(WslabelError, match="10,000 events"):
        texts(record, "trigger = a\nhalf{15} = >x")


@needs_pipeline
def test_missing_layers_are_computed():
    corpus = wslabel.read(["Regina Romero is the mayor of Tucson. She fed two cats."])
    [match] = corpus.search("[lemma=mayor] of (?<arg> [tag=NNP]+)")
    assert (match.captures[0].start, match.captures[0].end) == (30, 36)
    assert corpus.search("[lemma=feed] >dobj [chunk=B-NP] [chunk=I-NP]*")[0].text == "two cats"
    assert corpus.search("[entity=PERSON]+")[0].text.endswith("Romero")


@needs_pipeline
def test_given_layers_are_kept_where_others_are_computed():
    corpus = wslabel.read(
        [annotated("Two dogs barked .", tag="W X Y Z"), {"text": "Two dogs barked."}]
    )
    assert [match.id for match in corpus.search("[lemma=dog & tag=X]")] == ["0"]
    assert [match.id for match in corpus.search("[lemma=dog & tag=NNS]")] == ["1"]


@needs_pipeline
@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("[tag=nnp]", "never produces the tag nnp; did you mean NNP?"),
        ("[tag=/n.*/]", "never produces any tag that fits"),
        ("[entity=LOCATION]", "never produces the entity LOCATION"),
        ("ate >nmod_with []", "never produces the edge label nmod_with; spaCy goes through"),
        ('[word="New York"]', "is several tokens in a text; write New York"),
        ('"well-known"', 'is several tokens in a text; write well "-" known'),
    ],
)
def test_a_test_that_can_never_hold_is_named(pattern, message, caplog):
    assert texts("Ana ate with Bo in New York.", pattern) == []
    assert message in caplog.text


@needs_pipeline
def test_a_label_that_is_merely_absent_is_not_reported(caplog):
    assert texts("Ana ate.", "[tag=JJS] >dative []") == []
    assert not caplog.text


@pytest.mark.parametrize(
    ("word", "text"),
    [("'m", "I'm"), ("'re", "we're"), ("u.s.", "the U.S. army"), ("mr.", "Mr. Bo"),
     ("so that", "so\nthat"), ("10 000", {"text": "10 000", "tokens": [{"start": 0, "end": 6}]})],
)  # fmt: skip
def test_what_can_match_is_not_taken_for_several_tokens(word, text, caplog):
    assert len(texts(text, f'"{word}"')) == 1
    assert not texts("nothing here", f'"{word}"') and not caplog.text
