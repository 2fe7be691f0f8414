"""A loss for partial labels, under which no vote is not a vote for outside."""

import torch

from wslabel.model.examples import OUTSIDE_TAG

_MAX_LABEL_WEIGHT = 4.5


def partial_label_loss(
    log_probabilities: torch.Tensor, allowed: torch.Tensor, label_weight: float
) -> torch.Tensor:
    """The mean loss of a batch of words. Both tensors are (words, tags).

    Every word pays the cross-entropy of its allowed tags, `label_weight` times over if it is
    known to have a label. An unknown word also pays its probability of having any label. That
    pulls it towards outside, as most unknown words are. But unlike cross-entropy it is at most
    1, and stops pulling once the model is sure, so a word that the rules missed can resist.
    """
    allowed_loss = -log_probabilities.masked_fill(~allowed, -torch.inf).logsumexp(dim=1)
    weights = torch.where(allowed[:, OUTSIDE_TAG], 1.0, label_weight)
    is_unknown = allowed.sum(dim=1) > 1
    entity_probability = 1 - log_probabilities[:, OUTSIDE_TAG].exp()
    return (weights * allowed_loss + is_unknown * entity_probability).mean()


def weak_label_weight(missed_per_found: float, labelled_share: float) -> float:
    """How much a labelled word outweighs an unknown one: more, the more that the rules miss.

    Of words that it cannot tell apart, the model learns the probability `weight * labelled /
    unknown`. So where labels are dense the weight must fall, or every word would get one.

    >>> weak_label_weight(0.4, 0.05), weak_label_weight(0.4, 0.2), weak_label_weight(0.0, 0.05)
    (4.0, 2.0, 1.0)
    """
    even_odds = 0.5 * (1 - labelled_share) / max(labelled_share, 1e-9)
    return max(1.0, min(10 * missed_per_found, even_odds, _MAX_LABEL_WEIGHT))
