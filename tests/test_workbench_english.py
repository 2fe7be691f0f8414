"""The plain-English reading of rules."""

import pytest

from wslabel.rules import load_rules
from wslabel.workbench.english import describe

READINGS = {
    "I strongly recommend": "“I strongly recommend”",
    "(?<arg> [tag=/NN.*/]{1,3}) (was | is) born": "1 to 3 nouns, before “is” or “was”, then “born”",
    'in (?<arg> /\\d{4}/) ","': "a 4-digit number, after “in”, and before “,”",
    "<s> /.+ly/? [pos=ADJ & !lemma=good]": "the start of the sentence, then perhaps a word ending "
    "in “ly”, then an adjective that is not a form of “good”",
    "[entity=PERSON]+ (?!said)": "a person's name, then a point not followed by “said”",
    "[entity=GPE] [tag=NNP] [tag=NNP]": "a word of a place name, then 2 proper nouns",
    "(to you)? []{,2} /x(y|z)/": "perhaps “to you”, then up to 2 words, then a word that fits "
    "/x(y|z)/",
    "[tag=RB]* ate >npadvmod []": "any word, as the noun modifier of (perhaps some adverbs, then "
    "“ate”)",
    "[lemma=eat] >dobj [tag=NNS]": "a plural noun, as the object of a form of “eat”",
    "program <pobj for <prep (?<arg> [tag=VB])": "a plain verb, whose preposition is “for”, whose "
    "object is “program”",
    "ate >dobj >conj* []": "any word, as the object of “ate”, or in a list with such a word",
    "ate >dobj >appos? []": "what is reached from “ate”: its object, then perhaps its apposition",
    "trigger = ate\neater = >nsubj": "“ate”, with its eater (its subject)",
    "@CITY | old town": "either a span labelled CITY or “old town”",
}


@pytest.mark.parametrize(("pattern", "reading"), READINGS.items())
def test_reading(pattern, reading):
    [rule] = load_rules({"name": "a", "label": "B", "pattern": pattern})
    assert describe(rule) == f"Finds {reading}."


@pytest.mark.parametrize(
    "pattern", ["a (>>{1,2} b)+", "(?^ a </x/ [])", "dog~ [incoming=/n.*/ | mine=x]*", "(a b){2}"]
)
def test_every_construct_has_a_reading(pattern):
    [rule] = load_rules({"name": "a", "label": "B", "pattern": pattern})
    assert describe(rule).startswith("Finds ")
