"""A spaCy pipeline's entities as votes."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wslabel.corpus import Shard
from wslabel.corpus.pipeline import load_pipeline
from wslabel.plugins.outside import Labels, lasting_name, model_rules, renaming, spacy_docs
from wslabel.rules import Rules
from wslabel.rules.rule import Finding


def pipeline_rules(pipeline: Any, labels: Labels | None, name: str | None) -> Rules:
    saved = lasting_name(pipeline) if isinstance(pipeline, str | os.PathLike) else None
    finder = _Entities(saved or pipeline)
    nlp = finder.nlp
    setters = [pipe for pipe in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(pipe).assigns]
    known = {label for pipe in setters for label in getattr(nlp.get_pipe(pipe), "labels", ())}
    # A component of the user's own may set entities without saying so.
    is_listed = labels is None or all(
        type(p).__module__.startswith("spacy.") for _, p in nlp.pipeline
    )
    names = renaming(labels, sorted(known) if is_listed else None)
    name = name or (Path(saved).name if saved else f"{nlp.lang}_{nlp.meta['name']}")
    return model_rules(finder, name, names, "spacy.from_pipeline", saved)


@dataclass(frozen=True)
class _Entities:
    pipeline: Any  # a name travels to other processes more cheaply than what it names

    @property
    def nlp(self) -> Any:
        return load_pipeline(self.pipeline) if isinstance(self.pipeline, str) else self.pipeline

    def __call__(self, shard: Shard) -> Iterator[Finding]:
        for doc, (number, shift, _) in spacy_docs(shard, self.nlp):
            for span in doc.ents:
                yield number, shift + span.start_char, shift + span.end_char, span.label_
