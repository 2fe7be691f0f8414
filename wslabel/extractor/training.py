"""From texts, rules and gold to an extractor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wslabel.aggregate import WeakLabels, fit_aggregator
from wslabel.corpus import Reading, Shard, Source, as_corpus
from wslabel.corpus.arrays import bounds
from wslabel.errors import WslabelError, logger
from wslabel.extractor.checks import check_labels, check_votes, without_gold
from wslabel.extractor.extractor import Extractor
from wslabel.extractor.gold import read_gold
from wslabel.extractor.manifest import Manifest
from wslabel.extractor.recall import guessed_misses, measured_misses
from wslabel.extractor.sampling import sample_sentences
from wslabel.extractor.sentences import Sentence, tag
from wslabel.extractor.tuning import cautious_policy, fitted_policy
from wslabel.extractor.union import UnionPolicy
from wslabel.model import DEFAULT_MODEL
from wslabel.output import PathLike
from wslabel.rules import RuleSource, load_rules

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger

_TAGGED_WORDS = 25_000  # of the training sample, to see how much the model would add
_HELD_OUT_SHARE = 0.2
_MIN_HELD_OUT_SPANS = 15


@dataclass(frozen=True)
class _Data:
    weak: list[Sentence]
    gold: list[Sentence]
    dev: list[Sentence]


def train(
    corpus: Source,
    rules: RuleSource | None = None,
    *,
    gold: Source | None = None,
    dev: Source | None = None,
    model: PathLike = DEFAULT_MODEL,
    epochs: int | None = None,
    seed: int = 0,
    aggregator: str | None = None,
    text_column: str | None = None,
) -> Extractor:
    """Fine-tune `model` on the weak labels of `corpus`, then on `gold`, and join it to the rules.

    The corpus's own `votes` count as rules' votes, and its own spans are never used. The model
    is never trained on `dev`, which measures what the rules miss and sets the union's policy.
    `epochs` is the number of passes over the weak labels, and over the gold. `text_column`
    names the text of whatever is given as a path.
    """
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**63:
        raise WslabelError("Epochs must be at least 1, and the seed from 0 to 2**63 - 1.")
    loaded = load_rules(() if rules is None else rules)
    texts = as_corpus(corpus, Reading(text_column=text_column))
    votes = loaded.apply(texts).parts
    aggregate = fit_aggregator(aggregator, votes)
    parts = [*map(aggregate, votes)]
    check_votes(parts, loaded, has_gold=gold is not None)

    def weak_labels(shard: Shard) -> WeakLabels:
        return aggregate(loaded.vote(shard))

    def annotated(source: Source | None, role: str) -> list[Sentence]:
        reading = Reading(texts.pipeline, text_column=text_column)
        return [] if source is None else read_gold(source, role, reading, weak_labels)

    random = np.random.default_rng(seed)
    weak = sample_sentences(parts, random) if any(map(len, parts)) else []
    gold_sentences, dev_sentences = annotated(gold, "gold"), annotated(dev, "a dev set")
    labels = check_labels(weak, gold_sentences, dev_sentences)
    data = _Data(weak, gold_sentences, without_gold(dev_sentences, gold_sentences))
    _describe(data, texts.token_count)

    from wslabel.model.tagger import Tagger  # torch is slow to load, so bad data is told first

    tagger = Tagger.pretrained(model, labels, seed)
    policy = _teach(tagger, data, epochs, random)
    expects_votes = any(shard.voters for shard in texts.shards)
    manifest = Manifest(labels, aggregate, texts.pipeline, policy, bool(loaded), expects_votes)
    return Extractor(loaded, lambda: tagger, manifest)


def _teach(
    tagger: "Tagger", data: _Data, epochs: int | None, random: np.random.Generator
) -> UnionPolicy:
    """Weak labels first, so that gold has the last word. Returns the policy that suits."""
    from wslabel.model.training import GOLD, LAST_GOLD, WEAK, Trainer

    trainer = Trainer(tagger, int(random.integers(2**63)))
    missed = measured_misses([*data.gold, *data.dev])
    if missed is None:
        missed = guessed_misses(data.weak)
    if data.weak:
        trainer.learn([sentence.weak_example() for sentence in data.weak], WEAK, epochs, missed)
    taught, held_out = (data.gold, []) if data.dev else _hold_out(data.gold, random)
    if taught:
        trainer.learn([sentence.gold_example() for sentence in taught], GOLD, epochs)
        policy = UnionPolicy()
    else:
        lengths = bounds([len(sentence.words) for sentence in data.weak])
        sample = data.weak[: lengths.searchsorted(_TAGGED_WORDS)]
        policy = cautious_policy([*zip(sample, tag(tagger, sample))], missed)
    if judges := data.dev or held_out:
        policy = fitted_policy([*zip(judges, tag(tagger, judges))], policy)
    if held_out:
        trainer.learn([sentence.gold_example() for sentence in data.gold], LAST_GOLD)
    return policy


def _hold_out(
    gold: list[Sentence], random: np.random.Generator
) -> tuple[list[Sentence], list[Sentence]]:
    """Gold to teach, and gold to judge the rules against the model, if there is enough for both."""
    shuffled = [gold[index] for index in random.permutation(len(gold))]
    cut = int(_HELD_OUT_SHARE * len(gold))
    held_out = shuffled[:cut]
    is_enough = sum(len(sentence.gold) for sentence in held_out) >= _MIN_HELD_OUT_SPANS
    has_rules = any(sentence.weak for sentence in held_out)
    return (shuffled[cut:], held_out) if is_enough and has_rules else (gold, [])


def _describe(data: _Data, corpus_words: int) -> None:
    def words(sentences: Sequence[Sentence]) -> int:
        return sum(len(sentence.words) for sentence in sentences)

    if data.weak:
        spans = sum(len(sentence.weak) for sentence in data.weak)
        sampled = f", sampled from {corpus_words:,}" * (words(data.weak) < corpus_words)
        logger.info(f"Weak labels: {spans:,} spans in {words(data.weak):,} tokens{sampled}")
    for name, sentences in [("Gold", data.gold), ("Dev set", data.dev)]:
        if sentences:
            spans = sum(len(sentence.gold) for sentence in sentences)
            logger.info(f"{name}: {spans:,} spans in {words(sentences):,} tokens")
