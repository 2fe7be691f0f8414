"""Anonymize documents: find the originals, replace them, and rebuild what points at the text."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, count
from typing import Any

from wslabel.anonymizer import DEFAULT_RECOGNIZER
from wslabel.anonymizer.finder import Finder
from wslabel.anonymizer.mentions import UNREAD, Mention
from wslabel.anonymizer.metadata import Metadata, bare_fields, respelled, strings_in
from wslabel.anonymizer.names import Names
from wslabel.anonymizer.rewriting import GRAMMAR_LAYERS, Rewriting
from wslabel.corpus import Reading, Source
from wslabel.corpus.build import batches
from wslabel.document import Document, Relation, Span, Tokens
from wslabel.errors import logger
from wslabel.output import PathLike

_BATCH_CHARACTERS = 50_000  # enough sentences for the model to find some of like length
_STALE_FIELDS = ("text", "token_start", "token_end")  # of a span that has moved
_PASSING_LAYERS = (*GRAMMAR_LAYERS, "lemma", "word")
# Loading a model takes longer than a few sentences do.
_last_finder: Callable[[Any], Finder] = lru_cache(maxsize=1)(Finder)


def anonymize(
    texts: Source, *, model: PathLike = DEFAULT_RECOGNIZER, keep: Collection[str] = ()
) -> list[Document]:
    """The documents in order, with placeholders such as [PERSON_1], and their spans moved to match.

    Ids, fields and rules' names that might hold a name are left out, unless `keep` lists them.
    """
    documents = Reading().documents(texts)
    finder = _last_finder(model)
    return [*anonymized(documents, finder, [keep] if isinstance(keep, str) else keep)]


def anonymized(
    documents: Iterable[Document], finder: Finder, keep: Collection[str] = ()
) -> Iterator[Document]:
    """`anonymize` in flat memory."""
    metadata, positions = Metadata(keep), count()
    replaced: Counter[str] = Counter()
    for batch in batches(documents, _BATCH_CHARACTERS):
        strings = [_strings(document, metadata) for document in batch]
        distinct = [*dict.fromkeys(chain.from_iterable(strings))]
        found = dict(zip(distinct, finder.find(distinct)))
        for document, own, position in zip(batch, strings, positions):
            mentions = {text: found[text] for text in own}
            yield _Rebuilder(document, mentions, finder, metadata, replaced).build(position)
    counts = ", ".join(f"{times:,} {kind}" for kind, times in replaced.most_common())
    logger.info(f"Replaced {counts or 'nothing'}.")
    if replaced[UNREAD]:
        logger.warning(
            f"Words in a script that the model cannot read are now [{UNREAD}_N]. "
            "For texts in such a language, name a model of that language with --model."
        )
    metadata.report()


def _strings(document: Document, metadata: Metadata) -> list[str]:
    """The text, and all else that is searched like it."""
    carriers = [document.extra, *(span.extra for span in document.spans or ())]
    kept = [value for fields in carriers for value in metadata.kept(fields).values()]
    return [document.text, *strings_in(kept), *([document.id] if "id" in metadata.keep else [])]


class _Rebuilder:
    """Builds the new document part by part, so that nothing passes by oversight."""

    def __init__(
        self,
        document: Document,
        mentions: Mapping[str, list[Mention]],
        finder: Finder,
        metadata: Metadata,
        replaced: Counter[str],
    ) -> None:
        self._old, self._metadata = document, metadata
        originals = ((text[a:b], kind) for text in mentions for a, b, kind in mentions[text])
        self._names = Names(originals, finder.vocabulary.is_ordinary)
        plans = {text: self._names.replacements(text, mentions[text]) for text in mentions}
        replaced.update(new[1:].partition("_")[0] for *_, new in plans[document.text])
        self._rewriting = Rewriting(document.text, plans[document.text])
        self._spellings = {text: Rewriting(text, plan).text for text, plan in plans.items()}
        self._label = cache(self._new_label)

    def build(self, position: int) -> Document:
        old, move = self._old, self._rewriting.move
        holds_name = (
            self._names.replacements(old.id) or self._spellings.get(old.id, old.id) != old.id
        )
        id_ = self._metadata.id(old.id, position, bool(holds_name))
        return Document(
            id=id_,
            text=self._rewriting.text,
            spans=None if old.spans is None else self._spans(old.spans),
            tokens=None if old.tokens is None else self._tokens(old.tokens),
            sentences=old.sentences and self._rewriting.move_apart(old.sentences)[0],
            votes=[self._moved(v, source=self._source(v.source), id=id_) for v in old.votes],
            relations=[
                Relation(
                    self._label(relation.label),
                    tuple(self._moved(a, name=self._label(a.name)) for a in relation.arguments),
                    tuple(map(self._source, relation.sources)),
                )
                for relation in old.relations
            ],
            context=[move(*offsets) for offsets in old.context],
            extra=self._fields(old.extra),
        )

    def _moved(self, item: Any, **changes: Any) -> Any:
        """A span, a vote or an argument."""
        start, end = self._rewriting.move(item.start, item.end)
        label = item.label and self._label(item.label)
        return replace(item, start=start, end=end, label=label, **changes)

    def _spans(self, spans: list[Span]) -> list[Span]:
        """Two that come to be the same, as those of a first and a last name may, are one."""
        pairs = [(span, self._span(span)) for span in spans]
        firsts = {new: old for old, new in reversed(pairs)}
        return [new for old, new in pairs if firsts[new] == old]

    def _span(self, span: Span) -> Span:
        fields = {name: value for name, value in span.extra.items() if name not in _STALE_FIELDS}
        extra = self._fields(fields)
        return self._moved(span, sources=tuple(map(self._source, span.sources)), extra=extra)

    def _tokens(self, tokens: Tokens) -> Tokens:
        layers = self._metadata.passing(tokens.layers, _PASSING_LAYERS)
        moved = self._rewriting.move_tokens(replace(tokens, layers=layers))
        words = [token.text for token in moved]
        layers = {
            name: [self._layer_value(name, value, word) for value, word in zip(values, words)]
            for name, values in moved.layers.items()
        }
        return replace(moved, layers=layers)

    def _layer_value(self, layer: str, value: Any, word: str) -> Any:
        if value == word or layer in ("tag", "pos", "morph", "chunk"):  # the tag MD is not Maryland
            return value
        return respelled(value, {text: self._label(text) for text in strings_in(value)})

    def _fields(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        keep = self._metadata.keep
        return {
            self._label(str(name)): respelled(value, self._spellings) if name in keep else value
            for name, value in self._metadata.passing(fields, bare_fields(fields)).items()
        }

    def _source(self, name: str) -> str:
        return self._label(self._metadata.source(name))

    def _new_label(self, label: str) -> str:
        placeholder = self._names.held_by(label)
        self._metadata.new_labels += bool(placeholder)
        return placeholder.strip("[]") if placeholder else label
