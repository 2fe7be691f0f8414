"""From a few marked examples to rules, through the API and the command."""

import re
from itertools import combinations

import pytest

import wslabel
from tests.support import needs_pipeline, run, write_jsonl
from wslabel.document import Document, Span
from wslabel.errors import WslabelError
from wslabel.formats import to_record
from wslabel.synthesis import candidates

pytestmark = needs_pipeline

CITIES = ["Boston", "New Orleans", "Denver", "Paris", "Chicago", "Los Angeles", "Berlin", "Madrid"]
TEXTS = [
    *(f"We met the mayor of {city} last week." for city in CITIES),
    *(f"Her father was born in {city} after the war." for city in ["Lisbon", "Dublin", "Cairo"]),
    "The former mayor of Atlanta spoke.",
    "The mayors of Houston and Dallas agreed.",
    "She is the president of France.",
    "A friend of Maria Lopez read a history of Rome and the works of Plato.",
    "The file AB-1234 replaces file XY-9876 of 12 May.",
]
MAYOR = "Regina Romero is the {mayor of} <Tucson>, Arizona."


def example(marked, id_="example", label="CITY"):
    """{Braces} mark context and <angles> an entity."""
    document = Document(id_, "", [])
    for piece in re.split(r"(\{.*?\}|<.*?>)", marked):
        start = len(document.text)
        document.text += piece[1:-1] if piece[:1] in ("{", "<") else piece
        if piece.startswith("{"):
            document.context.append((start, len(document.text)))
        elif piece.startswith("<"):
            document.spans.append(Span(start, len(document.text), label))
    return document


def examples(*marked):
    return [example(text, f"e{number}") for number, text in enumerate(marked)]


def found(rules, texts):
    corpus = wslabel.read(texts)
    by_id = {document.id: document.text for document in corpus}
    return {by_id[vote.id][vote.start : vote.end] for vote in wslabel.Rules(rules).apply(corpus)}


def assert_fits(rules, documents):
    votes = {(v.id, v.start, v.end, v.label) for v in wslabel.Rules(rules).apply(documents)}
    assert votes == {(d.id, s.start, s.end, s.label) for d in documents for s in d.spans or ()}


@pytest.fixture(scope="module")
def corpus():
    return wslabel.read(TEXTS)


@pytest.mark.parametrize("scorer", ["static", "contextual"])
def test_the_papers_example_finds_other_cities_whole(corpus, scorer):
    rules = wslabel.synthesize(corpus, [example(MAYOR)], scorer=scorer)
    assert [rule.enabled for rule in rules] == [True] + [False] * (len(rules) - 1)
    assert rules[0].name == "mayor-of-city"
    assert rules[0].notes["example"] == "Regina Romero is the mayor of Tucson, Arizona."
    assert set(CITIES) <= found(rules, corpus) <= {*CITIES, "Atlanta", "Houston", "Dallas"}


def test_without_context_the_corpus_picks_the_telling_words(corpus):
    [best, *_] = candidates(corpus, examples("Regina Romero is the mayor of <Tucson>, Arizona."))
    assert set(CITIES) <= found([best.rule], corpus)
    assert not {"France", "Rome", "Plato"} & found([best.rule], corpus)


def test_candidates_fit_the_example_and_differ_in_what_they_extract(corpus):
    offered = candidates(corpus, [example(MAYOR)])
    assert len(offered) >= 3
    for candidate in offered:
        assert_fits([candidate.rule], [example(MAYOR)])
        assert list(candidate.matches) == list(corpus.search(candidate.rule.pattern))
    places = [{(m.id, m.captures[0].start) for m in own.matches} for own in offered]
    assert all(first != second for first, second in combinations(places, 2))
    assert len({candidate.rule.name for candidate in offered}) == len(offered)


def test_patterns_that_were_offered_do_not_come_again(corpus):
    seen = []
    while offered := candidates(corpus, [example(MAYOR)], count=2, exclude=seen):
        assert not {candidate.rule.pattern.text for candidate in offered} & set(seen)
        seen += [candidate.rule.pattern.text for candidate in offered]
    assert len(seen) > 2


def test_no_candidate_matches_a_negative(corpus):
    given = examples(MAYOR, "The former mayor of Atlanta spoke.")
    for candidate in candidates(corpus, given):
        assert_fits([candidate.rule], given)


def test_a_difference_far_from_the_entity_is_found(corpus):
    ending = "said that he had met with the old mayor of"
    given = examples(f"Yesterday Tom {ending} <Tucson>.", f"Never Tom {ending} Tucson.")
    assert_fits(wslabel.synthesize(corpus, given), given)


def test_unlike_examples_get_a_simple_rule_each(corpus):
    given = examples(MAYOR, "He was {born in} <Oslo>.", "Ask the {mayor of} <San Diego> now.")
    enabled = [rule for rule in wslabel.synthesize(corpus, given) if rule.enabled]
    assert [rule.name for rule in enabled] == ["mayor-of-city", "born-in-city"]
    assert_fits(enabled, given)
    [best, *_] = candidates(corpus, given)
    assert_fits([best.rule], given)
    assert {"Boston", "Lisbon"} <= found([best.rule], corpus)


def test_each_label_gets_rules_that_leave_the_others_alone(corpus):
    given = [example(MAYOR), example("He is the {president of} <Peru>.", "other", "COUNTRY")]
    assert_fits(wslabel.synthesize(corpus, given), given)
    with pytest.raises(WslabelError, match="one label at a time"):
        candidates(corpus, given)


def test_a_dependency_path_reaches_across_words_that_vary():
    firms = ["Microsoft", "Intel", "Boeing", "IBM", "Toyota", "Nokia"]
    asides = ["quietly", "in March", "last year", "soon afterwards", "finally", "on Monday"]
    texts = [f"The firm was acquired {aside} by {firm}." for firm, aside in zip(firms, asides)]
    given = examples("The shop was {acquired} in 2010 by <Oracle>.")
    rules = wslabel.synthesize(texts, given)
    assert ">agent" in rules[0].pattern.text
    assert found(rules, texts) == set(firms)


def test_a_phrase_keeps_its_head_and_frees_its_modifiers():
    phrases = ["I strongly recommend him", "We recommend Maria", "I very highly recommend them"]
    texts = [f"{phrase} for the post." for phrase in [*phrases, "I often saw him"]]
    rules = wslabel.synthesize(texts, examples("In short, <I warmly recommend her>."))
    assert found(rules, texts) == set(phrases)


def test_an_example_from_the_corpus_is_no_evidence_for_its_own_context():
    marked = "<I support this application>, and the school will protect her time."
    texts = [example(marked).text, "We fully support his proposal.", "They took the train."]
    rules = wslabel.synthesize(texts, examples(marked))
    assert found(rules, texts) == {"I support this application", "We fully support his proposal"}


def test_a_term_that_recurs_is_a_rule_by_itself():
    texts = ["The price is fair.", "I like the price.", "What a price!", "The dog is old."]
    assert found(wslabel.synthesize(texts, examples("The <price> is low.")), texts) == {"price"}


def test_a_repeated_example_adds_no_rule(corpus):
    once, twice = (wslabel.synthesize(corpus, examples(*[MAYOR] * n)) for n in (1, 2))
    assert twice.to_yaml() == once.to_yaml()


def test_one_path_takes_every_item_of_a_list():
    texts = ["We saw cities such as Boston and Denver.", "Cities such as Madrid grew.", "Peru won."]
    given = examples("They visited {cities such as} <Paris>, <Rome> and <New York>.")
    [rule] = [rule for rule in wslabel.synthesize(texts, given) if rule.enabled]
    assert found([rule], texts) == {"Boston", "Denver", "Madrid"}


def test_codes_are_known_by_their_shape():
    texts = ["Part K9X7 fits.", "We sent B2C4 and 12 more.", "Z1Z1 is sold out in May."]
    rules = wslabel.synthesize(texts, examples("Please order <Q5R8> today."))
    assert found(rules, texts) == {"K9X7", "B2C4", "Z1Z1"}


def test_a_word_brings_a_list_of_its_likes_that_the_corpus_has():
    instruments = ["cello", "piano", "flute", "trumpet", "clarinet", "guitar"]
    texts = [f"A {word} lay there." for word in [*instruments, "dog", "letter"]]
    offered = candidates(wslabel.read(texts), examples("He plays the <violin>."))
    [listed] = [own.rule for own in offered if own.rule.name == "city-like-violin"]
    assert found([listed], texts) == set(instruments)


def test_a_rare_cue_is_joined_by_its_likes():
    texts = [f"She asked the chairman of {firm}." for firm in ["Microsoft", "IBM", "NASA", "Sony"]]
    rules = wslabel.synthesize(texts, examples("He is the {CEO of} <Intel>."))
    assert "chairman" in rules[0].pattern.text
    assert len(found(rules, texts)) == len(texts)


@pytest.mark.parametrize(
    "marked",
    [
        'He {said "} <C:\\temp\\1> " twice.',
        "🎉 Café {près de} <Zürich> ✓",
        "It {costs $} <12.50/kg> (or $ 3).",
        "<Tucson>",
        "{To}  <New\tYork> | [tag=NN] # now",
        "Both <Paris> and <Rome> are large. Another sentence follows.",
    ],
)
def test_any_text_gives_rules_that_load_again(corpus, marked):
    given = examples(marked)
    assert_fits(wslabel.parse_rules(wslabel.synthesize(corpus, given).to_yaml()), given)


def test_a_conflict_names_just_the_examples_in_it(corpus):
    given = examples("She saw <Tucson>.", "Rain fell.", "She saw Tucson.", "He saw Peter.")
    with pytest.raises(WslabelError, match="the examples e0 and e2 conflict") as error:
        candidates(corpus, given)
    assert "Tucson" not in str(error.value)


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ([], {}, "no `spans`"),
        (examples("Nothing here."), {}, "no `spans`"),
        (examples(MAYOR), {"scorer": "oracle"}, "Choose static or contextual"),
        (examples(*[MAYOR] * 101), {}, "101 spans of CITY.*at most 100"),
        (examples(MAYOR), {"count": 0}, "above zero"),
    ],
)
def test_bad_input_is_explained(corpus, given, options, message):
    with pytest.raises(WslabelError, match=message):
        wslabel.synthesize(corpus, given, **options)


def test_a_missing_pipeline_is_named_with_its_install_command():
    corpus = wslabel.read(TEXTS, pipeline="xx_absent_sm")
    with pytest.raises(WslabelError, match=r"lemma, tag.*python -m spacy download xx_absent_sm"):
        wslabel.synthesize(corpus, [example(MAYOR)])


def test_an_empty_corpus_still_gives_a_rule():
    assert_fits(wslabel.synthesize([], [example(MAYOR)]), [example(MAYOR)])


@pytest.fixture
def files(tmp_path):
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": text} for text in TEXTS])
    return texts, write_jsonl(tmp_path / "examples.jsonl", [to_record(example(MAYOR))])


def test_the_command_writes_a_rule_file_and_shows_what_each_rule_finds(files, tmp_path, capsys):
    texts, given = files
    assert run("synthesize", texts, "--examples", given, "-o", tmp_path / "rules.yml") == 0
    assert set(CITIES) <= found(wslabel.load_rules(tmp_path / "rules.yml"), TEXTS)
    assert re.search(r"mayor-of-city +yes +Boston, New Orleans", capsys.readouterr().out)
    assert run("synthesize", texts, "--examples", given, "--count", 1) == 0
    printed = capsys.readouterr()
    assert len(wslabel.parse_rules(printed.out)) == 1
    assert "Boston" not in printed.err


def test_the_command_leaves_its_inputs_and_an_old_output_alone(files, tmp_path):
    texts, given = files
    before, old = given.read_text(), tmp_path / "old.yml"
    old.write_text("rules: []")
    assert run("synthesize", texts, "--examples", given, "-o", given) == 1
    assert run("synthesize", texts, "--examples", texts, "-o", old) == 1
    assert (given.read_text(), old.read_text()) == (before, "rules: []")
