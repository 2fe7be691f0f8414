"""The paper's sequence-to-sequence baseline: t5-small translates a specification into a rule."""

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from experiments.generated_rules import generate_rules
from experiments.train_scorer import seen_and_unseen
from wslabel.synthesis.specification import Specification

MODEL = "google-t5/t5-small"
_BATCH, _WRITTEN_AT_ONCE, _RATE = 8, 64, 1e-3
_MOST_HIGHLIGHTS, _MOST_PIECES = 5, 64


class Translator:
    def __init__(self) -> None:
        torch.manual_seed(0)
        self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self._network = AutoModelForSeq2SeqLM.from_pretrained(MODEL)

    def train(self, minutes: float) -> "Translator":
        """On the rules that the scorer is trained on, for minutes of processor time."""
        generated = generate_rules(seen_and_unseen()[0])
        lessons = ((_source(rule.specification), rule.pattern) for rule in generated)
        optimizer = torch.optim.AdamW(self._network.parameters(), _RATE, fused=True)
        self._network.train()
        spent, losses = 0.0, []
        for batch in _batches(lessons):
            began = time.process_time()
            optimizer.param_groups[0]["lr"] = _RATE * min(1, 2 - 2 * spent / (60 * minutes))
            sources, targets = (self._encoded(side) for side in zip(*batch))
            labels = targets.input_ids.masked_fill(targets.attention_mask == 0, -100)
            loss = self._network(**sources, labels=labels).loss
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1)
            optimizer.step()
            losses.append(loss.item())
            if (spent := spent + time.process_time() - began) >= 60 * minutes:
                break
        print(f"t5 saw {len(losses) * _BATCH:,} rules; loss {losses[-1]:.2f}", file=sys.stderr)
        self._network.eval()
        return self

    def __call__(self, specifications: Sequence[Specification]) -> list[str]:
        sources = [*map(_source, specifications)]
        by_length, patterns = sorted(set(sources), key=lambda own: (len(own), own)), []
        for first in range(0, len(by_length), _WRITTEN_AT_ONCE):
            encoded = self._encoded(by_length[first : first + _WRITTEN_AT_ONCE])
            pieces = self._network.generate(**encoded, max_new_tokens=_MOST_PIECES)
            patterns += self._tokenizer.batch_decode(pieces, skip_special_tokens=True)
        written = dict(zip(by_length, patterns))
        return [written[source] for source in sources]

    def _encoded(self, texts: Sequence[str]):
        return self._tokenizer(
            [*texts], padding=True, truncation=True, max_length=_MOST_PIECES, return_tensors="pt"
        )


def _source(specification: Specification) -> str:
    """Each different highlight, as words with their tags."""
    wordings = (
        " ".join(
            f"{own.sentence.layers['word'][token]} {own.sentence.layers['tag'][token]}"
            for token in range(own.cuts[0], own.cuts[-1])
        )
        for own in specification.highlights
    )
    return " ; ".join([*dict.fromkeys(wordings)][:_MOST_HIGHLIGHTS])


def _batches(lessons: Iterator[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    """Of like lengths, so that little time goes into padding."""
    while pool := sorted(islice(lessons, 4 * _BATCH), key=lambda own: len("".join(own))):
        yield from (pool[first : first + _BATCH] for first in range(0, len(pool), _BATCH))
