"""Annotated documents as sentences of tokens, with the layers that rules may test."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from wslabel.corpus import Shard, ShardedCorpus
from wslabel.corpus.arrays import bounds, containing
from wslabel.corpus.build import build_shard
from wslabel.corpus.pipeline import DEFAULT_PIPELINE, MissingPipeline, add_layers, missing_layers
from wslabel.document import Document, Edge, Offsets, Tokens
from wslabel.errors import logger
from wslabel.patterns.spelling import span_texts
from wslabel.spans import TokenSpan
from wslabel.synthesis.elements import is_content

NEEDED_LAYERS = frozenset({"lemma", "tag"})
EDGES = "outgoing"
_SLOW_LAYERS = ("entity", EDGES)
_SMALL_CORPUS = 50_000  # tokens, which the whole pipeline annotates in seconds
_READ_LAYERS = ("word", "norm", "lemma", "tag", "pos", "entity", "chunk")


@dataclass(frozen=True, eq=False)
class Sentence:
    """`edges`, `spans` and `context` count its own tokens."""

    id: str  # its document's
    text: str = field(repr=False)
    layers: Mapping[str, Sequence[str | None]] = field(repr=False)
    edges: Sequence[Edge] = field(repr=False)
    spans: Sequence[TokenSpan] = ()
    context: frozenset[int] = frozenset()
    in_negative: bool = False  # its whole document has no spans

    def __len__(self) -> int:
        return len(self.layers["word"])

    def tells(self, token: int) -> bool:
        """Whether a word says enough of its surroundings to be a rule's cue."""
        return is_content(self.layers["tag"][token]) and self.layers["lemma"][token] != "be"

    @property
    def words_by_lemma(self) -> dict[str, str]:
        pairs = zip(self.layers["lemma"], self.layers["norm"])
        return {lemma: word for lemma, word in pairs if lemma and word}

    def spellings(self, token: int) -> set[str | None]:
        return {self.layers["norm"][token], self.layers["lemma"][token]}


@dataclass(frozen=True)
class Examples:
    """Sentence `n` of the shard is `sentences[n]`."""

    shard: Shard
    sentences: list[Sentence]


def usable_layers(corpus: ShardedCorpus) -> frozenset[str]:
    """Give the corpus lemmas and tags. A large one has entities and edges only if indexed so."""
    if corpus.token_count <= _SMALL_CORPUS:
        with suppress(MissingPipeline):  # the texts may have brought what is needed
            corpus.require([*NEEDED_LAYERS, *_SLOW_LAYERS])
    try:
        corpus.require(NEEDED_LAYERS)
    except MissingPipeline as error:
        raise error.needed_by("rule synthesis", NEEDED_LAYERS) from None
    lacking = {layer for shard in corpus.shards for layer in missing_layers(shard, _SLOW_LAYERS)}
    return NEEDED_LAYERS.union(_SLOW_LAYERS) - lacking


def prepare_examples(
    documents: Sequence[Document], pipeline: str, layers: Collection[str] = NEEDED_LAYERS
) -> Examples:
    """Spans grow to the tokens they touch. One that leaves its sentence is left out."""
    shard = build_shard(documents, pipeline)
    try:
        add_layers(shard, layers)
    except MissingPipeline as error:
        if missing_layers(shard, NEEDED_LAYERS.intersection(layers)):
            raise error.needed_by("rule synthesis", NEEDED_LAYERS) from None
    count = len(shard.sentence_starts) - 1
    spans: list[set[TokenSpan]] = [set() for _ in range(count)]
    contexts: list[set[int]] = [set() for _ in range(count)]
    left_out = []
    for number, document in enumerate(documents):
        for span in document.spans or ():
            if place := place_of(shard, number, (span.start, span.end)):
                spans[place[0]].add((place[1], place[2], span.label))
            else:
                left_out.append(f"{document.id}, characters {span.start} to {span.end}")
        for offsets in document.context:
            if place := place_of(shard, number, offsets):
                contexts[place[0]].update(range(place[1], place[2]))
    if left_out:
        logger.warning(
            f"{len(left_out)} of the examples' spans lie in no single sentence and are left out, "
            f"the first in document {left_out[0]}. Shorten them, or give `sentences`."
        )
    owners = containing(shard.document_starts, shard.sentence_starts[:-1]).tolist()
    sentences = [
        replace(
            read_sentence(shard, number),
            spans=sorted(spans[number]),
            context=frozenset(contexts[number]),
            in_negative=not documents[owner].spans,
        )
        for number, owner in enumerate(owners)
    ]
    return Examples(shard, sentences)


def read_sentence(shard: Shard, number: int) -> Sentence:
    start, end = shard.sentence_starts[number : number + 2].tolist()
    columns = shard.columns
    return Sentence(
        id=shard.ids[int(containing(shard.document_starts, start))],
        text=span_texts(shard, np.array([start]), np.array([end]))[0],
        layers={
            layer: columns.read(layer, start, end)
            for layer in _READ_LAYERS
            if layer in columns.rows
        },
        edges=shard.graph.edges(start, end),
    )


@lru_cache(maxsize=4)  # every window of context asks for the same sentences
def shard_of(sentences: tuple[Sentence, ...]) -> Shard:
    """Just these sentences, in this order, for the matcher to run on."""
    return build_shard([*map(_document, sentences)], DEFAULT_PIPELINE)


def _document(sentence: Sentence) -> Document:
    words = [word or "_" for word in sentence.layers["word"]]
    text, cuts = " ".join(words), bounds([len(word) + 1 for word in words])
    layers = {name: values for name, values in sentence.layers.items() if name != "word"}
    tokens = Tokens(text, cuts[:-1].tolist(), (cuts[1:] - 1).tolist(), layers, sentence.edges)
    return Document(sentence.id, text, tokens=tokens, sentences=[(0, len(text))])


def place_of(shard: Shard, document_number: int, offsets: Offsets) -> tuple[int, int, int] | None:
    """The sentence that holds some characters, and their tokens in it."""
    [start], [end] = shard.token_spans([document_number], [offsets[0]], [offsets[1]])
    if start >= end:
        return None
    number = int(containing(shard.sentence_starts, start))
    low, high = shard.sentence_starts[number : number + 2]
    return (number, int(start - low), int(end - low)) if end <= high else None
