"""What the voters from other libraries share."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wslabel.corpus import Shard
from wslabel.corpus.pipeline import passage_bounds
from wslabel.errors import WslabelError
from wslabel.output import PathLike
from wslabel.rules import Rules
from wslabel.rules.rule import BatchRule, Finder

Labels = Mapping[str, str] | Iterable[str]  # the other library's, perhaps each with ours for it

_LONGEST_FOR_SPACY = 20_000  # tokens; a parser takes about 1 GB for so many


class Passage(NamedTuple):
    number: int  # of its document
    start: int  # in its document's characters
    text: str


def passages(shard: Shard, start_tokens: ArrayLike, end_tokens: ArrayLike) -> list[Passage]:
    texts = list(shard.texts)
    places = shard.character_spans(np.asarray(start_tokens, int), np.asarray(end_tokens, int))
    rows = zip(*(column.tolist() for column in places))
    return [Passage(number, start, texts[number][start:end]) for number, start, end in rows]


def spacy_docs(shard: Shard, nlp: Any) -> Iterable[tuple[Any, Passage]]:
    """Each document as `nlp` makes it, and a very long one in parts."""
    cuts = passage_bounds(shard, _LONGEST_FOR_SPACY)
    parts = passages(shard, cuts[:-1], cuts[1:])
    batch_size = max(_LONGEST_FOR_SPACY * len(parts) // shard.token_count, 1)
    return zip(nlp.pipe((part.text for part in parts), batch_size=batch_size), parts)


def renaming(labels: Labels | None, known: Collection[str] | None = None) -> dict[str, str]:
    """From their labels to ours. Without `labels`, all the `known` ones keep their names."""
    chosen = (known or ()) if labels is None else [labels] if isinstance(labels, str) else labels
    names = dict(chosen) if isinstance(chosen, Mapping) else {label: label for label in chosen}
    if not names:
        raise WslabelError('There are no labels to vote for. Name them, as in labels=["PERSON"].')
    if known and (unknown := names.keys() - set(known)):
        raise WslabelError(
            f"The model has no label {min(unknown)}. Choose from {', '.join(sorted(known))}."
        )
    return names


def model_rules(
    finder: Finder, name: str, labels: Mapping[str, str], maker: str, model: str | None
) -> Rules:
    """A rule per label. With the name of its `model`, each is saved as a call of `maker`."""
    call = "wslabel.plugins.{}({!r}, labels={!r}, name={!r})".format
    return Rules(
        BatchRule(
            name=name,
            label=ours,
            key=theirs,
            function=finder,
            recipe=model and call(maker, model, {theirs: ours}, name),
        )
        for theirs, ours in labels.items()
    )


def lasting_name(model: PathLike) -> str:
    """A folder by its absolute path, so that saved rules and other processes find it."""
    return str(Path(model).resolve()) if Path(model).exists() else os.fspath(model)
