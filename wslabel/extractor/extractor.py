"""Rules and a tagger that answer together."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from wslabel.aggregate import Aggregator, WeakLabels
from wslabel.corpus import Reading, Shard, Source, as_corpus, map_shards
from wslabel.corpus.cluster import Scheduler
from wslabel.document import Document
from wslabel.errors import WslabelError, logger
from wslabel.extractor.manifest import MANIFEST, MODEL_FOLDER, RULES_FOLDER, Manifest
from wslabel.extractor.model_folder import ModelFolder
from wslabel.extractor.sentences import sentences_of, tag, to_documents
from wslabel.extractor.union import UnionPolicy
from wslabel.output import PathLike, replace_folder
from wslabel.rules import Rules, load_rules

if TYPE_CHECKING:
    from wslabel.model.tagger import Tagger
    from wslabel.model.tagging import Tagging

Side = Literal["rules", "model"]


class Extractor:
    """Made by `train` or `load`. The tagger, and torch with it, loads when it is first needed."""

    def __init__(self, rules: Rules, model: "Tagger | ModelFolder", manifest: Manifest) -> None:
        self.rules = rules
        self._model = model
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

    @property
    def pipeline(self) -> str:
        return self._manifest.pipeline

    @cached_property
    def tagger(self) -> "Tagging":
        return self._model.load() if isinstance(self._model, ModelFolder) else self._model

    def predict(
        self, texts: Source, only: Side | None = None, *, scheduler: Scheduler = None
    ) -> list[Document]:
        """The documents in order, with the union of rules and model as `spans`, or `only` one.

        `texts` is a corpus, a path, documents or a list of strings. Spans that the documents
        already have are ignored, and their `votes` count as the rules' do. `scheduler` is a
        Dask cluster's address or client.
        """
        return list(self.stream(texts, only, scheduler=scheduler))

    def predict_sides(self, texts: Source) -> dict[str, list[Document]]:
        """What `rules`, `model` and their `union` each find, for one run of the model."""
        corpus = as_corpus(texts, Reading(self.pipeline))
        ruled, modelled = self.predict(corpus, "rules"), self.predict(corpus, "model")
        united = [
            replace(own, spans=self.policy.unite(own.spans or [], other.spans or []))
            for own, other in zip(ruled, modelled)
        ]
        return {"rules": ruled, "model": modelled, "union": united}

    def stream(
        self,
        texts: Source,
        only: Side | None = None,
        *,
        reading: Reading | None = None,
        tokenized: bool = False,
        scheduler: Scheduler = None,
    ) -> Iterator[Document]:
        """`predict` in flat memory. `tokenized` fills in each document's tokens and sentences."""
        if only not in (None, "rules", "model"):
            raise WslabelError(f"`only` is {only!r}. Use 'rules' or 'model', or None for both.")
        reading = reading or Reading()
        reading = replace(reading, pipeline=reading.pipeline or self.pipeline)
        label = partial(_weak_labels, self.rules, self._manifest.aggregator)
        shards: Iterator[tuple[list[Document], bool]]
        if scheduler is None:  # the model stays in this process, where it uses every core itself
            shards = (self._finish(w, only, tokenized) for w in map_shards(label, texts, reading))
        else:
            finish = partial(self._portable(only)._finish, only=only, tokenized=tokenized)
            shards = map_shards(lambda shard: finish(label(shard)), texts, reading, scheduler)
        lacks_votes, is_empty = self._manifest.expects_votes and only != "model", True
        for documents, has_votes in shards:
            lacks_votes, is_empty = lacks_votes and not has_votes, False
            yield from documents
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
            self._model.save(folder / MODEL_FOLDER)
            if not isinstance(self._model, ModelFolder):
                from wslabel.model.quantizing import add_quantized

                add_quantized(self._model, folder / MODEL_FOLDER)
            self._manifest.write(folder)

    def _finish(
        self, weak: WeakLabels, only: Side | None, tokenized: bool
    ) -> tuple[list[Document], bool]:
        """A shard's results, and whether its documents brought votes."""
        shard, documents = weak.votes.shard, [*weak.documents(tokenized)]
        if only != "rules":
            by_document = to_documents(shard, tag(self.tagger, sentences_of(weak)))
            for document, model_spans in zip(documents, by_document):
                if only == "model":
                    document.spans, document.relations = self.policy.confident(model_spans), []
                else:
                    document.spans = self.policy.unite(document.spans or [], model_spans)
        return documents, bool(shard.voters)

    def _portable(self, only: Side | None) -> "Extractor":
        """A copy that can be sent to a cluster: it holds the tagger's files, if it needs them."""
        if only == "rules":
            return Extractor(self.rules, ModelFolder(), self._manifest)
        if not isinstance(folder := self._model, ModelFolder):
            self._model.save((folder := ModelFolder()).path)
        return Extractor(self.rules, folder, self._manifest)


def _weak_labels(rules: Rules, aggregate: Aggregator, shard: Shard) -> WeakLabels:
    return aggregate(rules.vote(shard))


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
    return Extractor(rules, ModelFolder(folder.resolve() / MODEL_FOLDER), manifest)
