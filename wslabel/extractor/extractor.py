"""Rules and a tagger that answer together."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from wslabel.aggregate import Aggregator, WeakLabels
from wslabel.corpus import Reading, Shard, Source, map_shards
from wslabel.corpus.arrays import Array
from wslabel.corpus.cluster import Scheduler
from wslabel.document import TRAINED_ON, Document
from wslabel.errors import WslabelError, logger
from wslabel.extractor.candidates import Candidates, model_spans
from wslabel.extractor.checksums import changed_file, checksums
from wslabel.extractor.joining import joined
from wslabel.extractor.manifest import MANIFEST, MODEL_FOLDER, RULES_FOLDER, Manifest
from wslabel.extractor.model_folder import ModelFolder
from wslabel.extractor.sentences import by_document, sentence_words
from wslabel.extractor.taught import mostly_taught
from wslabel.extractor.union import UnionPolicy
from wslabel.extractor.weighing import weighed_spans
from wslabel.output import PathLike, replace_folder
from wslabel.rules import Rules, load_rules
from wslabel.rules.trust import refuse_python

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
        self._taught = frozenset(manifest.taught)

    def __repr__(self) -> str:
        enabled = sum(rule.enabled for rule in self.rules)
        return f"<Extractor of {', '.join(self.labels)}, with {enabled} rules>"

    @property
    def labels(self) -> list[str]:
        """Those that the model learned."""
        return self._manifest.labels

    @property
    def policy(self) -> UnionPolicy:
        return self._manifest.policy

    @policy.setter
    def policy(self, policy: UnionPolicy) -> None:
        self._manifest = replace(self._manifest, policy=policy)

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
        sides: dict[str, list[Document]] = {"rules": [], "model": [], "union": []}
        for weak in map_shards(self._labeller(), texts, Reading(self.pipeline)):
            probabilities = self._probabilities(weak)
            for side, documents in sides.items():
                documents += self._documents(weak, probabilities, side)
        return sides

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
        label = self._labeller()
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
        with replace_folder(path, MANIFEST, (RULES_FOLDER, MODEL_FOLDER)) as folder:
            if self._manifest.has_rules:
                self.rules.save(folder / RULES_FOLDER)
            self._model.save(folder / MODEL_FOLDER)
            if not isinstance(self._model, ModelFolder):
                from wslabel.model.quantizing import add_quantized

                add_quantized(self._model, folder / MODEL_FOLDER)
            sums = {part: checksums(folder / part) for part in (RULES_FOLDER, MODEL_FOLDER)}
            replace(self._manifest, checksums=sums).write(folder)

    def _labeller(self) -> Callable[[Shard], WeakLabels]:
        return partial(_weak_labels, self.rules, self._manifest.aggregator)

    def _finish(
        self, weak: WeakLabels, only: Side | None, tokenized: bool
    ) -> tuple[list[Document], bool]:
        """A shard's results, and whether its documents brought votes."""
        if only == "rules":
            documents = [*weak.documents(tokenized)]
        else:
            documents = self._documents(weak, self._probabilities(weak), only or "union", tokenized)
        return documents, bool(weak.votes.shard.voters)

    def _probabilities(self, weak: WeakLabels) -> Array:
        shard = weak.votes.shard
        by_word = self.tagger.word_probabilities(sentence_words(shard))
        return joined(by_word, self.labels, self.policy.joinings, shard)

    def _documents(
        self, weak: WeakLabels, probabilities: Array, side: str, tokenized: bool = False
    ) -> list[Document]:
        shard, documents, policy = weak.votes.shard, [*weak.documents(tokenized)], self.policy
        if side == "rules":
            return documents
        if side == "union" and policy.weights:
            spans = weighed_spans(Candidates(weak, self.labels, probabilities), policy.weights)
        else:
            spans = model_spans(weak, self.labels, probabilities)
        for document, own in zip(documents, by_document(shard, spans)):
            if side == "model":
                document.spans, document.relations = policy.confident(own), []
            else:
                document.spans = policy.unite(document.spans or [], own)
        for number in mostly_taught(shard, self._taught) if self._taught else ():
            documents[number].extra[TRAINED_ON] = True
        return documents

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
        if not trust_code:
            refuse_python(rules_folder, "pass --trust-code, or trust_code=True in Python")
        if changed := changed_file(rules_folder, manifest.checksums.get(RULES_FOLDER, {})):
            logger.warning(
                f"{changed} has changed since it was saved. Unless you edited it, copy the whole "
                "extractor folder again."
            )
        rules = load_rules(rules_folder)
    model = ModelFolder(folder.resolve() / MODEL_FOLDER, manifest.checksums.get(MODEL_FOLDER))
    return Extractor(rules, model, manifest)
