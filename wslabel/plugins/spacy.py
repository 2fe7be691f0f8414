"""The `wslabel` component of a spaCy pipeline, and spaCy's pipelines as voters.

spaCy imports this module whenever it makes a pipeline, so the rest of wslabel waits for its use.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.util import filter_spans, minibatch

from wslabel.errors import WslabelError

if TYPE_CHECKING:
    from wslabel.document import Document
    from wslabel.extractor import Extractor
    from wslabel.output import PathLike
    from wslabel.plugins.outside import Labels
    from wslabel.rules import Rules

_DEFAULTS = {"path": None, "spans_key": "wslabel", "set_ents": False, "pipeline": None}


@Language.factory("wslabel", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language, name: str, path: str | None, spans_key: str, set_ents: bool, pipeline: str | None
) -> "Component":
    return Component(path, spans_key, set_ents, pipeline)


def from_pipeline(
    pipeline: "PathLike | Language", labels: "Labels | None" = None, *, name: str | None = None
) -> "Rules":
    """A pipeline's entities as votes. `labels` picks some, or renames them: {"GPE": "CITY"}."""
    from wslabel.plugins.spacy_voter import pipeline_rules

    return pipeline_rules(pipeline, labels, name)


class Component:
    """Puts the spans of rules or of an extractor in `doc.spans[spans_key]`.

    `path` is first read when it is needed, as `spacy.load` replaces it with the saved copy.
    """

    def __init__(
        self, path: str | None, spans_key: str, set_ents: bool, pipeline: str | None
    ) -> None:
        self.path, self.spans_key, self.set_ents = path, spans_key, set_ents
        self.pipeline = pipeline
        self.trust_code = False  # not in the config, which comes with the code that it would allow
        self._is_restored = False
        self._model: Rules | Extractor | None = None

    def __call__(self, doc: Any) -> Any:
        return self._annotate([doc])[0]

    def pipe(self, docs: Iterable[Any], *, batch_size: int = 1000) -> Iterator[Any]:
        for batch in minibatch(docs, batch_size):
            yield from self._annotate(batch)

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        self._loaded().save(path)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> "Component":
        from wslabel.rules.trust import holds_python

        self.path, self._is_restored, self._model = str(Path(path).resolve()), True, None
        if not holds_python(_saved_rules(Path(path))):
            self._loaded()
        return self

    def _loaded(self) -> "Rules | Extractor":
        if self._model is None:
            self._model = self._load()
        return self._model

    def _load(self) -> "Rules | Extractor":
        from wslabel.extractor import load
        from wslabel.rules import load_rules
        from wslabel.rules.trust import refuse_python

        if self.path is None:
            raise WslabelError('Name rules or an extractor: config={"path": "rules.yml"}.')
        rules = _saved_rules(Path(self.path))
        is_extractor = rules != Path(self.path)
        if (is_extractor or self._is_restored) and not self.trust_code:
            refuse_python(rules, 'set nlp.get_pipe("wslabel").trust_code = True')
        return (
            load(self.path, trust_code=self.trust_code) if is_extractor else load_rules(self.path)
        )

    def _annotate(self, docs: list[Any]) -> list[Any]:
        for doc, document in zip(docs, self._labelled(docs), strict=True):
            found = document.spans or []
            spans = [doc.char_span(span.start, span.end, span.label) for span in found]
            doc.spans[self.spans_key] = spans
            doc.spans[self.spans_key].attrs = {
                "sources": [list(span.sources) for span in found],
                "confidences": [span.confidence for span in found],
            }
            if self.set_ents:
                doc.ents = filter_spans([*spans, *doc.ents])
        return docs

    def _labelled(self, docs: list[Any]) -> "Iterable[Document]":
        from wslabel.aggregate import Aggregator
        from wslabel.corpus import ShardedCorpus
        from wslabel.plugins.spacy_docs import shard_of
        from wslabel.rules import Rules

        model = self._loaded()
        if isinstance(model, Rules):
            return Aggregator()(model.vote(shard_of(docs, model, self.pipeline))).documents()
        shard = shard_of(docs, model.rules, self.pipeline or model.pipeline)
        return model.predict(ShardedCorpus([shard]))


def _saved_rules(path: Path) -> Path:
    """Those of an extractor, or else `path` itself."""
    from wslabel.extractor.manifest import MANIFEST, RULES_FOLDER

    return path / RULES_FOLDER if (path / MANIFEST).is_file() else path
