"""Phrases of the unlabelled corpus whose words are like those in the examples' spans."""

from collections.abc import Sequence

import numpy as np

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import Array
from wslabel.patterns import syntax as s
from wslabel.patterns.automaton import Automaton
from wslabel.patterns.found import END, START
from wslabel.synthesis.held_out import FOLDS
from wslabel.synthesis.induction.gold import Cast, Gold, Spans, TermList
from wslabel.synthesis.induction.term_lists import distinct_phrases, keeps_case
from wslabel.synthesis.words.vocabulary import Vocabulary, sample_of, word_counts

THRESHOLDS = (0.5, 0.4, 0.3, 0.25)  # how likely a word must be inside a span; a list for each
LEAST_COUNT = 2  # in the corpus, for a list to have had a word without the example that shows it
END_RATIO = 0.7  # a word may end a phrase if it does so this often, against standing inside
NOISE = 0.5
_LONGEST_PHRASE = 6


def similar_terms(gold: Gold, corpus: ShardedCorpus) -> list[TermList]:
    """For each label, lists from strict to lenient, of which the covering may take one."""
    shards = sample_of(corpus)
    counts = word_counts(shards, "word")
    words = [word or "_" for word in gold.shard.columns.read("word", 0, gold.shard.token_count)]
    in_spans = [words[token] for token in np.flatnonzero(gold.label_at[:-1] >= 0)]
    vocabulary = Vocabulary([*in_spans, *words], counts, shards)
    word_at = np.array([vocabulary.numbers.get(word, len(vocabulary.words)) for word in words])
    # A list holds only what the corpus has, so it gets no credit for what a pattern must find.
    recurs = np.array([counts[word] >= LEAST_COUNT for word in vocabulary.words])
    by_fold = [_roles(gold, vocabulary, word_at, gold.fold_at != fold) for fold in range(FOLDS)]
    final = _roles(gold, vocabulary, word_at, gold.fold_at >= 0)

    def offer(label: int, threshold: float) -> TermList:
        case_sensitive = keeps_case(gold, label)

        def terms() -> list[str]:
            found = zip(shards, _phrases(vocabulary, final[label], threshold, shards))
            return sorted({t for own in found for t in distinct_phrases(*own, case_sensitive)})

        parts = []
        for fold, roles in enumerate(by_fold):
            [spans] = _phrases(vocabulary, roles[label] * recurs, threshold, [gold.shard])
            parts.append(spans.among(gold.fold_at == fold))
        return TermList("similar", terms, case_sensitive, Cast(label, Spans.joined(parts)))

    return [offer(label, t) for label in range(len(gold.label_names)) for t in THRESHOLDS]


def _roles(gold: Gold, vocabulary: Vocabulary, word_at: Array, visible: Array) -> Array:
    """(labels, 2, words): how likely a word is to be inside a span, and to be its last."""
    tokens = np.flatnonzero(visible & (word_at < vocabulary.teacher_count))
    hits = np.zeros((vocabulary.teacher_count, len(gold.label_names), 2))
    marked = tokens[gold.label_at[tokens] >= 0]
    is_last = gold.end_at[marked] == marked + 1
    np.add.at(hits, (word_at[marked], gold.label_at[marked], is_last.astype(int)), 1)
    chances = np.bincount(word_at[tokens], minlength=len(hits))
    shares = vocabulary.generalize(hits.reshape(len(hits), -1), chances, NOISE)
    return shares.T.reshape(len(gold.label_names), 2, -1)


def _phrases(
    vocabulary: Vocabulary, roles: Array, threshold: float, shards: Sequence[Shard]
) -> list[Spans]:
    """Per shard, the runs of words that are likely inside a span, up to one likely to end it."""
    inner, last = roles
    inside = inner + last >= threshold
    leading, ending = (
        s.Token(
            s.Test("word", "equal", tuple(sorted(vocabulary.words[n] for n in np.flatnonzero(c))))
        )
        for c in (inner >= threshold, inside & (last >= inner * END_RATIO))
    )
    automaton = Automaton([s.Chain((s.Repeat(leading, 0, _LONGEST_PHRASE - 1), ending))])
    return [Spans(*automaton.run(shard).rows[:, [START, END]].T) for shard in shards]
