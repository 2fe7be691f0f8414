"""A loss for partial labels, under which no vote is not a vote for outside."""

import torch

from wslabel.model.examples import OUTSIDE_TAG

_LABEL_WEIGHT = 2.0


def partial_label_loss(
    log_probabilities: torch.Tensor, allowed: torch.Tensor, pulls: torch.Tensor, label_weight: float
) -> torch.Tensor:
    """The mean loss of a batch of words. The first two tensors are (words, tags).

    Every word pays the cross-entropy of its allowed tags, `label_weight` times over if it is
    known to have a label. It also pays its pull times its probability of having any label. That
    draws an unknown word towards outside, as most are. But unlike cross-entropy it is at most
    1, and lets go once the model is sure, so a word that the rules missed can resist.
    """
    allowed_loss = -log_probabilities.masked_fill(~allowed, -torch.inf).logsumexp(dim=1)
    weights = torch.where(allowed[:, OUTSIDE_TAG], 1.0, label_weight)
    entity_probability = 1 - log_probabilities[:, OUTSIDE_TAG].exp()
    return (weights * allowed_loss + pulls * entity_probability).mean()


def weak_label_weight(labelled_share: float) -> float:
    """How much a weakly labelled word outweighs an unknown one.

    Of words that it cannot tell apart, the model learns the probability `weight * labelled /
    unknown`. So where labels are dense the weight must fall, or every word would get one.

    >>> weak_label_weight(0.05), weak_label_weight(0.25), weak_label_weight(0.5)
    (2.0, 1.5, 1.0)
    """
    even_odds = 0.5 * (1 - labelled_share) / max(labelled_share, 1e-9)
    return max(1.0, min(even_odds, _LABEL_WEIGHT))
