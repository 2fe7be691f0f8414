"""spaCy's `Doc`s as a shard, with their own tokens, sentences and layers."""

from collections.abc import Collection, Sequence
from operator import add
from typing import Any

import numpy as np

from wslabel.corpus import Shard
from wslabel.corpus.build import build_shard
from wslabel.corpus.language import ENGLISH
from wslabel.corpus.pipeline import DEFAULT_PIPELINE, EDGE_LAYERS, PIPELINE_LAYERS, read_layer
from wslabel.document import Document, Tokens
from wslabel.formats.tokenized import without_blanks
from wslabel.rules import Rules

_ANNOTATIONS = {"lemma": "LEMMA", "tag": "TAG", "pos": "POS", "entity": "ENT_IOB", "chunk": "DEP"}


def shard_of(docs: Sequence[Any], rules: Rules, pipeline: str | None) -> Shard:
    """It has the layers that the rules may read. `pipeline` computes those that the docs lack."""
    layers = PIPELINE_LAYERS if rules.has_python else rules.layers
    language = docs[0].lang_ or ENGLISH
    pipeline = pipeline or (DEFAULT_PIPELINE if language == ENGLISH else language)
    documents = [_document(str(number), doc, layers) for number, doc in enumerate(docs)]
    return build_shard(documents, pipeline, bare=True)


def _document(id_: str, doc: Any, layers: Collection[str]) -> Document:
    columns = doc.to_array(["IDX", "LENGTH", "IS_SPACE", "SENT_START"]).astype(np.int64)
    starts, lengths, is_blank, opens = columns.reshape(-1, 4).T
    ends = starts + lengths
    values = {
        layer: [value or None for value in read_layer(doc, layer)]
        for layer in layers
        if layer in _ANNOTATIONS and doc.has_annotation(_ANNOTATIONS[layer])
    }
    edges = None
    if not EDGE_LAYERS.isdisjoint(layers) and doc.has_annotation("DEP"):
        edges = [(token.head.i, token.i, token.dep_) for token in doc if token.head.i != token.i]
    tokens = Tokens(_text(doc), starts.tolist(), ends.tolist(), values, edges)
    document = Document(
        id_, tokens.text, tokens=without_blanks(tokens) if is_blank.any() else tokens
    )
    if opens[1:].any():
        openers = np.flatnonzero(opens == 1)
        closers = np.append(openers[1:], len(doc)) - 1
        document.sentences = [*zip(starts[openers].tolist(), ends[closers].tolist())]
    return document


def _text(doc: Any) -> str:
    """`doc.text`, without the object per token that would be half of all the work here."""
    words, spaced = doc.to_array(["ORTH", "SPACY"]).reshape(-1, 2).T.tolist()
    return "".join(map(add, map(doc.vocab.strings.__getitem__, words), map(" ".__mul__, spaced)))
