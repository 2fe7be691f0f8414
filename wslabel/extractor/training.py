"""From texts, rules and gold to an extractor."""

import numpy as np

from wslabel.aggregate import WeakLabels, fit_aggregator
from wslabel.corpus import Reading, Shard, Source, as_corpus
from wslabel.corpus.language import ENGLISH, language_of
from wslabel.errors import WslabelError, logger
from wslabel.extractor import poster, sampling
from wslabel.extractor.checks import check_labels, check_votes, without_gold
from wslabel.extractor.extractor import Extractor
from wslabel.extractor.gold import Annotated, read_gold, sentences_in
from wslabel.extractor.lessons import Lessons, first_words
from wslabel.extractor.manifest import Manifest
from wslabel.extractor.recipe import teach as teach_by_default
from wslabel.extractor.sentences import word_count
from wslabel.extractor.taught import fingerprints
from wslabel.model import DEFAULT_MODEL, MULTILINGUAL_MODEL
from wslabel.output import PathLike
from wslabel.rules import RuleSource, load_rules

_RECIPES = {
    "default": (sampling.sample_sentences, teach_by_default),
    "poster": (poster.sample_sentences, poster.teach),
}
_PROBE_WORDS = 2000


def train(
    corpus: Source,
    rules: RuleSource | None = None,
    *,
    gold: Source | None = None,
    dev: Source | None = None,
    model: PathLike | None = None,
    epochs: int | None = None,
    seed: int = 0,
    aggregator: str | None = None,
    recipe: str = "default",
    checkpoint: PathLike | None = None,
    text_column: str | None = None,
) -> Extractor:
    """Fine-tune `model` on the weak labels of `corpus`, then on `gold`, and join it to the rules.

    The corpus's own `votes` count as rules' votes, and its own spans are never used. The model
    is never trained on `dev`, which only sets how far each rule and the model are trusted.
    `model` defaults to DistilBERT, the multilingual one if the corpus is not English. `epochs`
    is the number of passes of every stage. The same call resumes from the file `checkpoint`
    after an interruption. `text_column` names the text of whatever is given as a path.
    """
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**63:
        raise WslabelError("Epochs must be at least 1, and the seed from 0 to 2**63 - 1.")
    if recipe not in _RECIPES:
        raise WslabelError(f"There is no recipe {recipe!r}. Use {' or '.join(_RECIPES)}.")
    sample_sentences, teach = _RECIPES[recipe]
    loaded = load_rules(() if rules is None else rules)
    texts = as_corpus(corpus, Reading(text_column=text_column))
    votes = loaded.apply(texts).parts
    aggregate = fit_aggregator(aggregator, votes)
    parts = [*map(aggregate, votes)]
    check_votes(parts, loaded, has_gold=gold is not None)

    def weak_labels(shard: Shard) -> WeakLabels:
        return aggregate(loaded.vote(shard))

    def annotated(source: Source | None, role: str) -> list[Annotated]:
        reading = Reading(texts.pipeline, text_column=text_column)
        return [] if source is None else read_gold(source, role, reading, weak_labels)

    random = np.random.default_rng(seed)
    weak = sample_sentences(parts, random) if any(map(len, parts)) else []
    gold_parts, dev_parts = annotated(gold, "gold"), annotated(dev, "a dev set")
    gold_sentences, dev_sentences = sentences_in(gold_parts), sentences_in(dev_parts)
    labels = check_labels(weak, gold_sentences, dev_sentences)
    dev_parts = without_gold(dev_parts, gold_sentences)
    if model is None:
        model = DEFAULT_MODEL if language_of(texts.pipeline) == ENGLISH else MULTILINGUAL_MODEL
    lessons = Lessons(
        loaded,
        weak,
        gold_parts,
        dev_parts,
        labels,
        texts.pipeline,
        model,
        epochs,
        seed,
        random,
        checkpoint,
    )
    _describe(lessons, texts.token_count)

    tagger, policy = teach(lessons)
    lessons.remove_checkpoints()
    with_spans = [s for s in (*dev_sentences, *weak, *gold_sentences) if s.weak or s.gold]
    tagger.probe = [sentence.words for sentence in first_words(with_spans, _PROBE_WORDS)]
    expects_votes = any(shard.voters for shard in texts.shards)
    taught = sorted({*fingerprints(s.words for s in (*gold_sentences, *dev_sentences))})
    manifest = Manifest(
        labels, aggregate, texts.pipeline, policy, bool(loaded), expects_votes, taught
    )
    return Extractor(loaded, tagger, manifest)


def _describe(lessons: Lessons, corpus_words: int) -> None:
    if lessons.weak:
        spans = sum(len(sentence.weak) for sentence in lessons.weak)
        sampled = f", sampled from {corpus_words:,}" * (word_count(lessons.weak) < corpus_words)
        logger.info(f"Weak labels: {spans:,} spans in {word_count(lessons.weak):,} tokens{sampled}")
    for name, parts in [("Gold", lessons.gold), ("Dev set", lessons.dev)]:
        if sentences := sentences_in(parts):
            spans = sum(len(sentence.gold) for sentence in sentences)
            logger.info(f"{name}: {spans:,} spans in {word_count(sentences):,} tokens")
