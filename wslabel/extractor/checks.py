"""What is wrong with the training data, said before any time goes on training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wslabel.aggregate import WeakLabels
from wslabel.errors import WslabelError, logger
from wslabel.extractor.gold import Annotated, sentences_in
from wslabel.extractor.sentences import Sentence
from wslabel.rules import Rules

_RARE_LABEL_SPANS = 20


def check_votes(parts: Sequence[WeakLabels], rules: Rules, has_gold: bool) -> None:
    """Refuse to train on nothing, and name the rules that add nothing."""
    voters = {voter for part in parts for voter in part.votes.voters}
    if not any(map(len, parts)):
        if not any(part.votes.shard.token_count for part in parts):
            cause, fix = "The corpus has no words", "Check its path and its text column"
        elif not voters:
            if has_gold:
                return
            cause = "There are no rules, and the documents have no `votes`"
            fix = "Give --rules, or annotated documents as --gold; a corpus's own spans are unused"
        elif any((~part.votes.is_veto).any() for part in parts):
            cause, fix = "The vetoes cancel every vote", "Narrow them"
        else:
            cause, fix = "No rule fires on the corpus", "Try them with `wslabel search`"
        if not has_gold:
            raise WslabelError(f"{cause}, so there is nothing to learn from. {fix}.")
        logger.warning(f"{cause}, so the model learns from the gold alone.")
        return
    fired = {source for part in parts for source in rules.observe(part.votes).fired}
    if silent := sorted({voter.source for voter in voters if not voter.veto} - fired):
        logger.warning(f"Rules that never fire on the corpus: {_some(silent)}.")


def check_labels(
    weak: Sequence[Sentence], gold: Sequence[Sentence], dev: Sequence[Sentence]
) -> list[str]:
    """The labels that the model will learn, in order."""
    weak_counts = Counter(span.label for sentence in weak for span in sentence.weak)
    gold_counts = Counter(span.label for sentence in gold for span in sentence.gold)
    counts = weak_counts + gold_counts
    labels = sorted(counts)
    if rare := [f"{n} ({counts[n]})" for n in labels if counts[n] < _RARE_LABEL_SPANS]:
        logger.warning(
            f"Labels with under {_RARE_LABEL_SPANS} spans are hard to learn: {_some(rare)}. "
            "Add texts, rules or gold."
        )
    if gold and (unseen := sorted(weak_counts.keys() - gold_counts.keys())):
        logger.warning(
            f"The gold never has the rules' labels {_some(unseen)}, so it teaches the model not "
            "to find them. Check their spelling, or annotate them too."
        )
    dev_labels = {span.label for sentence in dev for span in sentence.gold}
    if dev and dev_labels.isdisjoint(labels):
        raise WslabelError(
            f"The dev set has the labels {_some(sorted(dev_labels))}, and training has only "
            f"{_some(labels)}. Spell them alike."
        )
    if unlearned := sorted(dev_labels - counts.keys()):
        logger.warning(f"Labels of the dev set that training never has: {_some(unlearned)}.")
    return labels


def without_gold(dev: Sequence[Annotated], gold: Sequence[Sentence]) -> list[Annotated]:
    """Leave out the dev sentences that the model will be taught, since those would flatter it."""
    taught = {tuple(sentence.words) for sentence in gold}
    fresh = [
        replace(p, sentences={n: s for n, s in p.sentences.items() if tuple(s.words) not in taught})
        for p in dev
    ]
    before, after = len(sentences_in(dev)), len(sentences_in(fresh))
    if after < before:
        logger.warning(
            f"{before - after:,} of the {before:,} sentences of the dev set are also in "
            "the gold, and are left out of the dev set. Keep the two apart."
        )
    return fresh if any(part.places for part in fresh) else []


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
