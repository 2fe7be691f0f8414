"""Teach the network the oracle's moves on generated rules. No labels are needed."""

import json
from collections.abc import Sequence
from itertools import islice
from math import ceil
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save
from torch.optim import AdamW
from torch.optim.lr_scheduler import CyclicLR
from transformers import AutoTokenizer, BertModel

from experiments.generated_rules import GeneratedRule, generate_rules
from experiments.scorer_oracle import transitions
from wslabel.corpus import ShardedCorpus
from wslabel.errors import logger
from wslabel.output import replace_file
from wslabel.synthesis.contextual.features import describe
from wslabel.synthesis.contextual.network import Network
from wslabel.synthesis.space import Space

ENCODER = "google/bert_uncased_L-2_H-128_A-2"
_BATCH, _MOST_HIGHLIGHTS = 8, 8
_ENCODER_RATE, _HEAD_RATE, _LOWEST_RATE = 2e-4, 6e-3, 0.03  # the lowest is a share of the others
_STAGES, _CYCLES = (0.25, 0.6, 1.0), 3


def pretrained_network(encoder: str = ENCODER) -> Network:
    pieces = AutoTokenizer.from_pretrained(encoder).get_vocab()
    model = BertModel.from_pretrained(encoder, add_pooling_layer=False)
    return Network(model, sorted(pieces, key=pieces.__getitem__))


def train_scorer(network: Network, corpus: ShardedCorpus, rules: int, seed: int = 0) -> Network:
    """A curriculum: each stage goes once through the easiest share of the rules."""
    generated = generate_rules(corpus, seed)
    usable = (rule for rule in generated if len(rule.specification.highlights) <= _MOST_HIGHLIGHTS)
    lessons = sorted(islice(usable, rules), key=_difficulty)
    logger.info(f"{rules:,} rules generated")
    random = Random(seed)
    stages = [random.sample(lessons[:n], n) for n in (ceil(share * rules) for share in _STAGES)]
    optimizer, schedule = _optimizer(network, batches=sum(map(len, stages)) // _BATCH)
    network.train()
    for number, stage in enumerate(stages, 1):
        losses = []
        for first in range(0, len(stage), _BATCH):
            if batch := _losses(network, stage[first : first + _BATCH]):
                loss = torch.stack(batch).mean()
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                schedule.step()
                losses.append(loss.item())
        logger.info(f"stage {number} of {len(stages)}: loss {np.mean(losses[-100:]):.3f}")
    return network.eval()


def save_network(network: Network, path: Path) -> None:
    """One file in half precision, with the vocabulary and the encoder's settings."""
    about = {"config": network.encoder.config.to_diff_dict(), "vocabulary": network.vocabulary}
    tensors = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    with replace_file(path) as file:
        file.write(save(tensors, {"about": json.dumps(about, separators=(",", ":"))}))


def _difficulty(rule: GeneratedRule) -> tuple[int, int]:
    """Short patterns are easier, and among those of one length, short sentences."""
    tests = sum(len(element.tests) for element in rule.elements)
    return tests, max(map(len, rule.specification.sentences))


def _optimizer(network: Network, batches: int) -> tuple[AdamW, CyclicLR]:
    # Word vectors stay as they were pretrained: few would be updated, and word lists use them.
    network.encoder.embeddings.word_embeddings.requires_grad_(False)
    named = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for name, weight in named if name.startswith("encoder") == in_encoder]}
        for in_encoder in (True, False)
    ]
    optimizer, rates = AdamW(groups), [_ENCODER_RATE, _HEAD_RATE]
    lowest, rise = [rate * _LOWEST_RATE for rate in rates], max(batches // (2 * _CYCLES), 1)
    return optimizer, CyclicLR(optimizer, lowest, rates, rise, mode="triangular2")


def _losses(network: Network, rules: Sequence[GeneratedRule]) -> list[torch.Tensor]:
    """The cross-entropy of each of the oracle's moves, against the other moves from its state."""
    spaces = [Space(rule.specification) for rule in rules]
    tokens = network.read([h for rule in rules for h in rule.specification.highlights])
    lanes = [space.offsets[len(space.specification.highlights)] for space in spaces]
    losses = []
    for rule, space, own in zip(rules, spaces, tokens.split(lanes)):
        if path := transitions(space, rule.elements):
            features, bits = zip(*(describe(space, step.state, step.moves) for step in path))
            scores = network(own, np.concatenate(features), np.concatenate(bits))
            by_step = scores.split([len(step.moves) for step in path])
            losses += [-own.log_softmax(dim=0)[step.right] for step, own in zip(path, by_step)]
    return losses
