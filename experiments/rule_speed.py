"""Rules beside spaCy's matchers and skweak's gazetteer, on a million tokens of Wikipedia.

Both sides get the same tokens and layers, ready in memory. A peer runs once on articles and
once on sentences, and its better time counts. Its matches on sentences must equal ours.
"""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import spacy
from spacy.matcher import DependencyMatcher, Matcher, PhraseMatcher
from spacy.tokens import Doc

import wslabel
from experiments.data import company_names, wikipedia_corpus
from experiments.timing import timed
from wslabel.corpus import Shard
from wslabel.corpus.arrays import containing
from wslabel.patterns import Corpus
from wslabel.rules import Votes
from wslabel.table import format_table

TOKENS, TERMS = 1_000_000, 100_000
NLP = spacy.blank("en")

NO_RARE_WORD = {
    "[tag=/JJ.*/]+ [tag=NN]": [{"TAG": {"REGEX": "^JJ"}, "OP": "+"}, {"TAG": "NN"}],
    "[tag=NNP]+": [{"TAG": "NNP", "OP": "+"}],
    "[tag=IN] [tag=DT]? [tag=NN]": [{"TAG": "IN"}, {"TAG": "DT", "OP": "?"}, {"TAG": "NN"}],
}
# An anchor's attributes, then each step's operator and attributes.
DEPENDENCIES: dict[str, list[Any]] = {
    "[lemma=win] >dobj []": [{"LEMMA": "win"}, (">", {"DEP": "dobj"})],
    "[tag=VBD] >nsubj [tag=NNP]": [{"TAG": "VBD"}, (">", {"DEP": "nsubj", "TAG": "NNP"})],
    "[lemma=bear] >prep [word=in] >pobj [tag=NNP]": [
        {"LEMMA": "bear"},
        (">", {"DEP": "prep", "ORTH": "in"}),
        (">", {"DEP": "pobj", "TAG": "NNP"}),
    ],
    "[tag=NN] >prep [] >pobj [tag=NNS]": [
        {"TAG": "NN"},
        (">", {"DEP": "prep"}),
        (">", {"DEP": "pobj", "TAG": "NNS"}),
    ],
}


class Race:
    def __init__(self) -> None:
        shards = wslabel.read(wikipedia_corpus()).shards
        sizes = accumulate(shard.token_count for shard in shards)
        self.corpus = Corpus(shards[: sum(size < TOKENS for size in sizes) + 1])
        self.articles, self.sentences = (
            [doc for shard in self.corpus.shards for doc in _docs(shard, getattr(shard, cuts))]
            for cuts in ("document_starts", "sentence_starts")
        )
        self.rows = [["work", "peer", "matches", "peer, s", "wslabel, ms", "ratio"]]

    def ours(self, rules: Callable[[], wslabel.Rules]) -> tuple[float, Votes]:
        def apply() -> Votes:
            for shard in self.corpus.shards:
                shard.columns.lookups.clear()  # as if the rules were new to the corpus
            return rules().apply(self.corpus)

        apply()  # loads the compiled kernels
        return timed(apply, repeats=5)

    def report(self, work: str, peer: str, theirs: float, ours: float, matches: int) -> None:
        figures = f"{matches:,}", f"{theirs:.2f}", f"{ours * 1000:.1f}", f"{theirs / ours:,.0f}x"
        self.rows.append([work, peer, *figures])

    def patterns(
        self, work: str, patterns: list[str], matcher: Any, ends: Callable[..., Any]
    ) -> None:
        rules = wslabel.load_rules(
            {"name": str(n), "label": "X", "pattern": pattern} for n, pattern in enumerate(patterns)
        )
        ours, votes = self.ours(lambda: rules)
        on_articles, _ = timed(lambda: [matcher(doc) for doc in self.articles])
        on_sentences, found = timed(lambda: [matcher(doc) for doc in self.sentences])
        expected = {
            (number, NLP.vocab.strings[match[0]], *ends(match))
            for number, matches in enumerate(found)
            for match in matches
        }
        whole = wslabel.load_rules(
            {"name": str(n), "label": "X", "pattern": pattern.replace("?<arg>", "")}
            for n, pattern in enumerate(patterns)
        )
        if _in_sentences(whole.apply(self.corpus)) != expected or len(votes) != len(expected):
            raise SystemExit(f"{work}: the matches differ from the peer's")
        self.report(work, type(matcher).__name__, min(on_articles, on_sentences), ours, len(votes))

    def surface(self, work: str, patterns: dict[str, Any]) -> None:
        matcher = Matcher(NLP.vocab)
        for number, tokens in enumerate(patterns.values()):
            matcher.add(str(number), [tokens], greedy="LONGEST")
        self.patterns(work, [*patterns], matcher, lambda match: match[1:])

    def dependency(self, pattern: str, anchor: Any, *steps: Any) -> None:
        nodes = [{"RIGHT_ID": "0", "RIGHT_ATTRS": anchor}]
        nodes += [
            {
                "LEFT_ID": str(n),
                "REL_OP": operator,
                "RIGHT_ID": str(n + 1),
                "RIGHT_ATTRS": attributes,
            }
            for n, (operator, attributes) in enumerate(steps)
        ]
        matcher = DependencyMatcher(NLP.vocab)
        matcher.add("0", [nodes])
        self.patterns(pattern, [pattern], matcher, lambda match: (match[1][-1], match[1][-1] + 1))

    def terms(self) -> None:
        from skweak.gazetteers import GazetteerAnnotator, Trie

        terms = company_names(TERMS)
        ours, votes = self.ours(
            lambda: wslabel.load_rules({"name": "t", "label": "X", "terms": terms})
        )

        def phrase_matcher() -> None:
            matcher = PhraseMatcher(NLP.vocab, attr="LOWER")
            matcher.add("X", list(NLP.tokenizer.pipe(terms)))
            for doc in self.articles:
                matcher(doc)

        def gazetteer() -> None:
            tries = {"X": Trie([term.split() for term in terms])}
            annotator = GazetteerAnnotator(
                "t", tries, case_sensitive=False, additional_checks=False
            )
            for doc in self.articles:
                list(annotator.find_spans(doc))

        for name, peer in (("PhraseMatcher", phrase_matcher), ("skweak", gazetteer)):
            self.report(
                f"{TERMS:,} terms, building included", name, timed(peer)[0], ours, len(votes)
            )


def hundred_rules(corpus: Corpus) -> dict[str, Any]:
    """For the commonest nouns that take `of`, which is the hard case for postings."""
    nouns = corpus.search("(?<noun> [tag=NN & word=/[a-z]+/]) [word=of]").most_common(100, "noun")
    rest = [{"ORTH": "of"}, {"TAG": "DT", "OP": "?"}, {"TAG": "NNP", "OP": "+"}]
    return {
        f"[lemma={noun}] [word=of] [tag=DT]? (?<arg> [tag=NNP]+)": [{"LEMMA": noun}, *rest]
        for noun, _ in nouns
    }


def _docs(shard: Shard, cuts: Any) -> list[Doc]:
    count = shard.token_count
    layers = ("word", "tag", "lemma", "incoming")
    words, tags, lemmas, labels = (shard.columns.read(layer, 0, count) for layer in layers)
    heads = list(range(count))
    for head, dependent, _ in shard.graph.edges(0, count):
        heads[dependent] = head
    return [
        Doc(
            NLP.vocab,
            words[a:b],
            tags=[tag or "" for tag in tags[a:b]],
            lemmas=[lemma or "" for lemma in lemmas[a:b]],
            heads=[head - a for head in heads[a:b]],
            deps=[label or "ROOT" for label in labels[a:b]],
        )
        for a, b in pairwise(cuts.tolist())
    ]


def _in_sentences(votes: Votes) -> set[tuple[int, str, int, int]]:
    """Each vote's sentence, rule, and tokens within the sentence."""
    found: set[tuple[int, str, int, int]] = set()
    earlier = 0
    for part in votes.parts:
        sentences = containing(part.shard.sentence_starts, part.start)
        first = part.shard.sentence_starts[sentences]
        columns = earlier + sentences, part.voter.astype(str), part.start - first, part.end - first
        found.update(zip(*(column.tolist() for column in columns)))
        earlier += len(part.shard.sentence_starts) - 1
    return found


def main() -> None:
    race = Race()
    race.surface("100 rules", hundred_rules(race.corpus))
    for pattern, tokens in NO_RARE_WORD.items():
        race.surface(pattern, {pattern: tokens})
    for pattern, nodes in DEPENDENCIES.items():
        race.dependency(pattern, *nodes)
    race.terms()
    print(f"{race.corpus.token_count:,} tokens")
    print(format_table(race.rows, left=2))


if __name__ == "__main__":
    main()
