"""What `wslabel label` does in `command_speed`, written for skweak: TEXTS TERMS OUTPUT."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
NAME = {"IS_TITLE": True, "OP": "+"}
# A label, the pattern for wslabel, the one for spaCy, and how many of its tokens are context.
PATTERNS: dict[str, Any] = {
    "dates": (
        "DATE",
        rf"({' | '.join(MONTHS)}) /\d+/",
        [{"LOWER": {"IN": MONTHS}}, {"IS_DIGIT": True}],
        0,
    ),
    "cities": (
        "PLACE",
        r"city of (?<arg> [word=/\p{Lu}\p{Ll}*/]+)",
        [{"LOWER": "city"}, {"LOWER": "of"}, NAME],
        2,
    ),
    "presidents": (
        "PERSON",
        r"president (?<arg> [word=/\p{Lu}\p{Ll}*/]+)",
        [{"LOWER": "president"}, NAME],
        1,
    ),
}


def main(texts: Path, terms: Path, output: Path) -> None:
    import spacy
    from skweak import gazetteers, heuristics, voting
    from spacy.matcher import Matcher

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")

    def finder(label: str, _: str, tokens: Any, context: int) -> Callable[..., Iterator[Any]]:
        matcher = Matcher(nlp.vocab)
        matcher.add(label, [tokens], greedy="LONGEST")
        return lambda doc: ((start + context, end, label) for _, start, end in matcher(doc))

    annotators = [heuristics.FunctionAnnotator(n, finder(*rule)) for n, rule in PATTERNS.items()]
    trie = gazetteers.Trie([term.split() for term in json.loads(terms.read_bytes())])
    annotators.append(
        gazetteers.GazetteerAnnotator("companies", {"ORG": trie}, additional_checks=False)
    )
    voter = voting.SequentialMajorityVoter("voter", ["DATE", "PLACE", "PERSON", "ORG"])
    with texts.open("rb") as lines, output.open("w", encoding="utf-8") as file:
        for record in map(json.loads, lines):
            doc = nlp(record["text"])
            for annotator in annotators:
                doc = annotator(doc)
            spans = voter(doc).spans["voter"]
            record["spans"] = [
                {"start": s.start_char, "end": s.end_char, "label": s.label_} for s in spans
            ]
            file.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
