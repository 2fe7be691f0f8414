"""A linear tagger on fixed word vectors. It takes a second to fit, and cannot memorize much."""

import math

import numpy as np
import torch
from torch.nn.functional import linear

from wslabel.model.examples import OUTSIDE_TAG
from wslabel.model.loss import partial_label_loss

_BATCH_WORDS = 256
_RATE = _DECAY = 3e-3
_LENGTH = 11.0  # the two were chosen for vectors of this length


def start_bias(tags: int, labelled_share: float) -> torch.Tensor:
    """Start from the labels' share, so that no steps go on learning that they are rare."""
    share = min(max(labelled_share, 1e-3), 0.5)
    bias = torch.full([tags], math.log(share / (tags - 1)))
    bias[OUTSIDE_TAG] = math.log(1 - share)
    return bias


def fit_linear(
    vectors: torch.Tensor,
    allowed: torch.Tensor,
    label_weight: float,
    steps: int,
    random: np.random.Generator,
) -> tuple[torch.Tensor, torch.Tensor]:
    """A weight and a bias. `vectors` is (words, width), and `allowed` is (words, tags)."""
    tags, pulls = allowed.shape[1], (allowed.sum(dim=1) > 1).float()
    scale = _LENGTH / vectors[:_BATCH_WORDS].norm(dim=1).mean()
    weight = torch.zeros(tags, vectors.shape[1], requires_grad=True)
    bias = start_bias(tags, 1 - allowed[:, OUTSIDE_TAG].float().mean().item()).requires_grad_()
    optimizer = torch.optim.Adam([weight], weight_decay=_DECAY)
    optimizer.add_param_group({"params": [bias], "weight_decay": 0.0})
    for step in range(steps):
        for group in optimizer.param_groups:
            group["lr"] = _RATE * (1 - step / steps)
        rows = torch.as_tensor(random.integers(len(vectors), size=_BATCH_WORDS))
        scores = linear(vectors[rows], weight * scale, bias).log_softmax(dim=1)
        partial_label_loss(scores, allowed[rows], pulls[rows], label_weight).backward()
        optimizer.step()
        optimizer.zero_grad()
    return weight.detach() * scale, bias.detach()
