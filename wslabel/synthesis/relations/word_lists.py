"""Lists of the words that tend to fill a role: the examples' own, and the corpus's like them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from wslabel.corpus import ShardedCorpus
from wslabel.corpus.arrays import Array
from wslabel.corpus.pipeline import missing_layers
from wslabel.synthesis.held_out import FOLDS, smoothed
from wslabel.synthesis.naming import unique_name
from wslabel.synthesis.relations.pairs import MANY_EXAMPLES, Judged, Kind, usual_values
from wslabel.synthesis.words.vocabulary import Vocabulary, sample_of

# How far a word must have come from the role's base rate towards certainty.
GRADES = {"likely": 0.06, "typical": 0.22}
NOISE = 2.0
_MOST_TAGGED = 300_000  # tokens of a corpus that has no tags yet


@dataclass(frozen=True, eq=False)
class WordList:
    """`holds` is true for a row if the list, made without that row's fold, has its word."""

    label: str
    words: list[str]
    holds: Array
    precision: float


def word_lists(judged: Judged, corpus: ShardedCorpus) -> dict[tuple[int, int], list[WordList]]:
    """By kind and role, for the kinds that have enough examples."""
    kinds = np.flatnonzero(judged.truth.sum(axis=0) >= MANY_EXAMPLES).tolist()
    if not kinds:
        return {}
    heads = judged.head_values("norm", 0)
    # Turning a row around makes its second phrase the first.
    fills = np.hstack([judged.truth, judged.truth[np.arange(len(heads)) ^ 1]])
    is_argument = fills.any(axis=1)
    parts_of_speech = usual_values(judged.head_values("pos", 0)[is_argument].tolist())
    teachers = [word for word, _ in Counter(heads.tolist()).most_common()]
    vocabulary = Vocabulary(teachers, _counts(corpus, parts_of_speech))
    word_at = np.array([vocabulary.numbers.get(word, -1) for word in heads.tolist()])

    def shares(visible: Array) -> Array:
        """Per word, with a last row for those that are unknown."""
        rows = np.flatnonzero(visible & (word_at >= 0) & (word_at < vocabulary.teacher_count))
        hits = np.zeros((vocabulary.teacher_count, fills.shape[1]))
        np.add.at(hits, word_at[rows], fills[rows])
        chances = np.bincount(word_at[rows], minlength=len(hits))
        return np.pad(vocabulary.generalize(hits, chances, NOISE), [(0, 1), (0, 0)])

    held_out = np.zeros(fills.shape)
    for fold in range(FOLDS):
        own = judged.folds == fold
        held_out[own] = shares(~own)[word_at[own]]
    final, base_rates = shares(judged.folds >= 0), fills.mean(axis=0)

    lists: dict[tuple[int, int], list[WordList]] = {}
    labels: list[str] = []
    for kind, role in ((kind, role) for kind in kinds for role in (0, 1)):
        column = role * len(judged.kinds) + kind
        for grade, way in GRADES.items():
            least = base_rates[column] + way * (1 - base_rates[column])
            words = sorted(vocabulary.words[n] for n in np.flatnonzero(final[:, column] > least))
            holds = held_out[:, column] > least
            name = unique_name([grade, *_role_name(judged.kinds, kind, role)], labels)
            labels.append(name)
            precision = smoothed((int(fills[holds, column].sum()), int(holds.sum())))
            found = WordList(
                name.replace("-", "_"), words, holds[np.arange(len(holds)) ^ role], precision
            )
            lists.setdefault((kind, role), []).extend([found] * bool(words))
    return lists


def _role_name(kinds: Sequence[Kind], kind: int, role: int) -> list[str]:
    """With the relation's label, if another relation has that role too."""
    label, name = kinds[kind].label, kinds[kind].roles[role]
    return [label, name] if sum(name in other.roles for other in kinds) > 1 else [name]


def _counts(corpus: ShardedCorpus, parts_of_speech: Collection[str]) -> Counter[str]:
    is_tagged = not any(missing_layers(shard, ["pos"]) for shard in corpus.shards)
    sample = ShardedCorpus(sample_of(corpus) if is_tagged else sample_of(corpus, _MOST_TAGGED))
    sample.require(["pos"])
    counts: Counter[str] = Counter()
    for shard in sample.shards:
        columns = (shard.columns.read(layer, 0, shard.token_count) for layer in ("norm", "pos"))
        counts.update(word for word, pos in zip(*columns) if word and pos in parts_of_speech)
    return counts
