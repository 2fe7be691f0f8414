"""A few-shot prompted local language model as a labeling function."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import numpy as np

from wslabel.corpus import Shard, Source
from wslabel.corpus.annotated import annotated_sentences
from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.output import PathLike
from wslabel.plugins.alignment import NOTHING, SEPARATOR, align
from wslabel.plugins.outside import Labels, lasting_name, passages, renaming
from wslabel.rules import Rules
from wslabel.rules.rule import BatchRule, Finding

_LONGEST_SENTENCE = 100  # tokens; a longer one is asked about in parts
_LONGEST_SHOT = 50

Shot = tuple[str, tuple[tuple[int, int], ...]]  # a sentence, and its spans of one label


def few_shot(
    model: PathLike,
    examples: Source,
    labels: Labels | None = None,
    *,
    shots: int = 8,
    seed: int = 0,
    name: str | None = None,
) -> Rules:
    """A rule per label, which asks a causal or seq2seq model about each sentence.

    Its prompt has `shots` sentences drawn from the annotated `examples`, a quarter of them
    without the label. `labels` picks some, or describes them: {"TERM": "parts of a laptop"}.
    """
    if shots < 1:
        raise WslabelError("`shots` must be 1 or more.")
    saved, annotated = lasting_name(model), [*annotated_sentences(examples)]
    known = sorted({span.label for sentence in annotated for span in sentence.spans or ()})
    if not known:
        raise WslabelError('The examples have no "spans". Annotate a few sentences.')
    name, rules = name or Path(saved).name, []
    for label, description in renaming(labels, known).items():
        drawn = _draw(annotated, label, shots, seed)
        records = [
            {
                "text": text,
                "spans": [[*span, label] for span in spans],
                "sentences": [[0, len(text)]],
            }
            for text, spans in drawn
        ]
        recipe = (
            f"wslabel.plugins.llm.few_shot({saved!r}, {records!r}, "
            f"{ {label: description}!r}, shots={shots}, seed={seed}, name={name!r})"
        )
        finder = _Asking(saved, description, drawn)
        rules.append(BatchRule(name=name, label=label, key=None, function=finder, recipe=recipe))
    return Rules(rules)


@dataclass(frozen=True)
class _Asking:
    model: str
    description: str
    shots: tuple[Shot, ...]

    def __call__(self, shard: Shard) -> Iterator[Finding]:
        from wslabel.plugins.language_model import load_language_model

        instruction = (
            f"Copy from the sentence all phrases of this kind: {self.description}. "
            f'Separate them with "{SEPARATOR.strip()}". If there are none, answer "{NOTHING}".'
        )
        shown = [
            (_one_line(text), SEPARATOR.join(_one_line(text[a:b]) for a, b in spans) or NOTHING)
            for text, spans in self.shots
        ]
        cuts = _sentence_parts(shard)
        sentences = [_one_line(part.text) for part in passages(shard, cuts[:-1], cuts[1:])]
        distinct = list(dict.fromkeys(sentences))
        said = dict(
            zip(distinct, load_language_model(self.model).answer(instruction, shown, distinct))
        )
        words = shard.words()
        found = [
            (first + start, first + end)
            for sentence, (first, last) in zip(sentences, pairwise(cuts))
            for start, end in align(said[sentence], words[first:last])
        ]
        for number, start, text in passages(shard, *np.reshape(found, (-1, 2)).T):
            yield number, start, start + len(text), None


def _sentence_parts(shard: Shard) -> list[int]:
    sentences = pairwise(shard.sentence_starts.tolist())
    return [
        *(cut for a, b in sentences for cut in range(a, b, _LONGEST_SENTENCE)),
        shard.token_count,
    ]


def _draw(annotated: Sequence[Document], label: str, count: int, seed: int) -> tuple[Shot, ...]:
    """The same shots in the same order, if they are drawn again from themselves."""
    pool = sorted(
        {
            (own.text, tuple(sorted((s.start, s.end) for s in own.spans or () if s.label == label)))
            for own in annotated
        }
    )
    pool.sort(key=lambda shot: sha256(f"{seed} {shot[0]}".encode()).digest())
    by_length = sorted(pool, key=lambda shot: len(shot[0].split()) > _LONGEST_SHOT)
    negatives = [shot for shot in by_length if not shot[1]][: count // 4]
    chosen = {*negatives, *[shot for shot in by_length if shot[1]][: count - len(negatives)]}
    return tuple(shot for shot in pool if shot in chosen)


def _one_line(text: str) -> str:
    return " ".join(text.split())
