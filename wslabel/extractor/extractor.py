"""Rules and a tagger that answer together."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from wslabel.aggregate import WeakLabels
from wslabel.corpus import Reading, Source, map_shards
from wslabel.document import Document, Span
from wslabel.errors import WslabelError, logger
from wslabel.extractor.manifest import MANIFEST, MODEL_FOLDER, RULES_FOLDER, Manifest
from wslabel.extractor.sentences import sentences_of, tag, to_documents
from wslabel.extractor.union import UnionPolicy
from wslabel.output import PathLike, replace_folder
from wslabel.rules import Rules, load_rules

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger

Side = Literal["rules", "model"]


class Extractor:
    """Made by `train` or `load`. The tagger, and torch with it, loads when it is first needed."""

    def __init__(self, rules: Rules, open_tagger: Callable[[], "Tagger"], manifest: Manifest):
        self.rules = rules
        self._open_tagger = open_tagger
        self._manifest = manifest

    def __repr__(self) -> str:
        return f"<Extractor of {', '.join(self.labels)}, with {len(self.rules)} rules>"

    @property
    def labels(self) -> list[str]:
        """Those that the model learned."""
        return self._manifest.labels

    @property
    def policy(self) -> UnionPolicy:
        return self._manifest.policy

    @cached_property
    def tagger(self) -> "Tagger":
        return self._open_tagger()

    def predict(self, texts: Source, only: Side | None = None) -> list[Document]:
        """The documents in order, with the union of rules and model as `spans`, or `only` one.

        `texts` is a corpus, a path, documents or a list of strings. Spans that the documents
        already have are ignored, and their `votes` count as the rules' do.
        """
        return list(self.stream(texts, only))

    def stream(
        self,
        texts: Source,
        only: Side | None = None,
        *,
        reading: Reading | None = None,
        tokenized: bool = False,
    ) -> Iterator[Document]:
        """`predict` in flat memory. `tokenized` fills in each document's tokens and sentences."""
        if only not in (None, "rules", "model"):
            raise WslabelError(f"`only` is {only!r}. Use 'rules' or 'model', or None for both.")
        reading = reading or Reading()
        reading = replace(reading, pipeline=reading.pipeline or self._manifest.pipeline)
        rules, aggregate = self.rules, self._manifest.aggregator
        lacks_votes, is_empty = self._manifest.expects_votes and only != "model", True
        for weak in map_shards(lambda shard: aggregate(rules.vote(shard)), texts, reading):
            lacks_votes, is_empty = lacks_votes and not weak.votes.shard.voters, False
            documents = weak.documents(tokenized)
            if only == "rules":
                yield from documents
                continue
            for document, model_spans in zip(documents, self._model_spans(weak)):
                if only == "model":
                    yield replace(document, spans=self.policy.confident(model_spans), relations=[])
                else:
                    united = self.policy.unite(document.spans or [], model_spans)
                    yield replace(document, spans=united)
        if lacks_votes and not is_empty:
            logger.warning(
                "The extractor was trained on documents with `votes`, and these have none. "
                "Add the same functions' votes, or their spans will be missing from the result."
            )

    def save(self, path: PathLike) -> None:
        """Write a folder that needs no other file and no connection, whole or not at all."""
        with replace_folder(path, MANIFEST) as folder:
            if self._manifest.has_rules:
                self.rules.save(folder / RULES_FOLDER)
            self.tagger.save(folder / MODEL_FOLDER)
            self._manifest.write(folder)

    def _model_spans(self, weak: WeakLabels) -> list[list[Span]]:
        """By document."""
        return to_documents(weak.votes.shard, tag(self.tagger, sentences_of(weak)))


def load(path: PathLike, *, trust_code: bool = False) -> Extractor:
    """Open a saved extractor. Its Python rules, if it has any, run only with `trust_code`."""
    folder = Path(path)
    manifest = Manifest.read(folder)
    rules = Rules()
    if manifest.has_rules:
        rules_folder = folder / RULES_FOLDER
        if not trust_code and any(f.suffix.lower() == ".py" for f in rules_folder.glob("*")):
            raise WslabelError(
                f"{rules_folder} holds Python rules, which can do anything that you can. If you "
                "trust them, pass --trust-code, or trust_code=True in Python."
            )
        rules = load_rules(rules_folder)
    return Extractor(rules, partial(_load_tagger, folder.resolve() / MODEL_FOLDER), manifest)


def _load_tagger(folder: Path) -> "Tagger":
    from wslabel.model.tagger import Tagger

    return Tagger.load(folder)
