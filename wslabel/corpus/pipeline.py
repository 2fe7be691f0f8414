"""Compute the layers that a shard lacks, with a spaCy pipeline, over the shard's own tokens."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from wslabel.corpus.arrays import Array, containing, distinct
from wslabel.corpus.columns import SET_MARK, Column, Columns
from wslabel.corpus.graph import Graph, label_columns
from wslabel.corpus.language import only_tokenizes
from wslabel.corpus.normalize import plain
from wslabel.corpus.shard import Shard
from wslabel.errors import WslabelError
from wslabel.lean_imports import import_spacy

DEFAULT_PIPELINE = "en_core_web_sm"
WORD_LAYERS = frozenset({"raw", "word", "norm"})
TAGGER_LAYERS = frozenset({"lemma", "tag", "pos"})
EDGE_LAYERS = frozenset({"incoming", "outgoing"})
PIPELINE_LAYERS = TAGGER_LAYERS | EDGE_LAYERS | {"chunk", "entity"}

_PASSAGE = 1000  # tokens that spaCy is given at a time, which bounds its memory
_PASSAGES_PER_BATCH = 4


class MissingPipeline(WslabelError):
    """The spaCy pipeline is not installed, or cannot be loaded."""

    def needed_by(self, user: str, layers: Collection[str]) -> WslabelError:
        needed = ", ".join(sorted(PIPELINE_LAYERS.intersection(layers)))
        return WslabelError(f"{user} needs the layer {needed}, but {self}")


def missing_layers(shard: Shard, layers: Collection[str]) -> frozenset[str]:
    columns = shard.columns
    return frozenset(
        layer
        for layer in PIPELINE_LAYERS.intersection(layers)
        if shard.token_count and (layer not in columns.rows or layer in columns.unfinished)
    )


def add_layers(shard: Shard, layers: Collection[str]) -> Shard:
    """Give the shard these layers, in place. Values that the input brought are kept."""
    wanted = missing_layers(shard, layers)
    if not wanted:
        return shard
    if wanted - {"entity"}:
        wanted |= TAGGER_LAYERS  # they come at no further cost
    if wanted & (EDGE_LAYERS | {"chunk"}):
        wanted |= EDGE_LAYERS | {"chunk"}
    wanted = missing_layers(shard, wanted)

    values: dict[str, list[str]] = {layer: [] for layer in sorted(wanted - EDGE_LAYERS)}
    parse = bool(wanted & (EDGE_LAYERS | {"chunk"}))
    unparsed = _uncomputed(shard, "incoming")
    edges = shard.graph.edges(0, shard.token_count)
    for first, doc in _annotated(shard, parse, "entity" in wanted, bool(wanted - {"entity"})):
        for layer, found in values.items():
            found += read_layer(doc, layer)
        if parse and unparsed[first]:
            edges += [(first + t.head.i, first + t.i, t.dep_) for t in doc if t.head.i != t.i]

    columns = {layer: shard.columns.column(layer) for layer in shard.columns.layers}
    for layer, found in values.items():
        if layer in columns:
            (entries, ids), lacking = columns[layer], _uncomputed(shard, layer).tolist()
            found = [new if lack else entries[old] for new, lack, old in zip(found, lacking, ids)]
        entries, ids = distinct(found)
        columns[layer] = Column([plain(entry) or SET_MARK for entry in entries], ids)
    if wanted & EDGE_LAYERS:
        columns |= label_columns(edges, np.ones(shard.token_count, bool))
        shard.graph = Graph.of(edges, shard.token_count)
    shard.columns = Columns.of(columns)
    return shard


@cache
def load_pipeline(name: str) -> Any:
    if only_tokenizes(name):
        raise MissingPipeline(
            f"the language {name} alone gives only tokens. In its place, name a trained spaCy "
            "pipeline for that language with --pipeline."
        )
    try:
        return import_spacy().load(name)
    except OSError:
        raise MissingPipeline(
            f"the spaCy pipeline {name} is not installed. Install it with "
            f"`python -m spacy download {name}`, or name another with --pipeline."
        ) from None
    except (
        ValueError,
        ImportError,
        AttributeError,
    ) as error:  # damaged, or another kind of package
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise MissingPipeline(
            f"spaCy cannot load the pipeline {name}: {cause}. Install it again, or name another "
            "with --pipeline."
        ) from None


def _uncomputed(shard: Shard, layer: str) -> Array:
    columns = shard.columns
    if layer not in columns.unfinished:
        return np.full(shard.token_count, layer not in columns.rows)
    return columns.values[columns.rows[layer]] == columns.id_range(layer)[0]


def _annotated(shard: Shard, parse: bool, recognize: bool, tag: bool) -> Iterator[tuple[int, Any]]:
    """Each passage's first token and its spaCy `Doc`."""
    nlp = load_pipeline(shard.pipeline)
    make_doc = import_spacy().tokens.Doc
    words = shard.words()
    spaces = np.append(shard.starts[1:] > shard.ends[:-1], False).tolist()
    opens = np.zeros(shard.token_count + 1, bool)
    opens[shard.sentence_starts] = True
    cuts = passage_bounds(shard, _PASSAGE)
    docs = (
        make_doc(nlp.vocab, words[a:b], spaces[a:b], sent_starts=[True, *opens[a + 1 : b].tolist()])
        for a, b in pairwise(cuts)
    )
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    runs = {"parser": parse, "ner": recognize, "entity_ruler": recognize, "senter": False}
    # The parser goes last, so that no other layer depends on whether it was needed.
    for name in sorted(factories, key=lambda name: factories[name] == "parser"):
        feeds_ner = recognize and "ner" in getattr(nlp.get_pipe(name), "listening_components", ())
        if runs.get(factories[name], tag or feeds_ner):
            docs = _piped(nlp.get_pipe(name), docs)
    return zip(cuts, docs)


def _piped(component: Any, docs: Any) -> Any:
    if hasattr(component, "pipe"):
        return component.pipe(docs, batch_size=_PASSAGES_PER_BATCH)
    return map(component, docs)


def passage_bounds(shard: Shard, most_tokens: int) -> list[int]:
    """Cut documents at sentence starts; only a sentence longer than a passage is cut inside."""
    cuts = [0]
    for end in shard.document_starts[1:].tolist():
        while cuts[-1] < end:
            limit = cuts[-1] + most_tokens
            opener = int(shard.sentence_starts[containing(shard.sentence_starts, limit)])
            cuts.append(min(end, opener if opener > cuts[-1] else limit))
    return cuts


def read_layer(doc: Any, layer: str) -> list[str]:
    if layer == "chunk":
        chunks = ["O"] * len(doc)
        has_chunks = doc.has_annotation("DEP") and doc.noun_chunks_iterator is not None
        for chunk in doc.noun_chunks if has_chunks else ():
            chunks[chunk.start : chunk.end] = ["B-NP", *["I-NP"] * (len(chunk) - 1)]
        return chunks
    if layer == "entity":
        return [token.ent_type_ or "O" for token in doc]
    return [doc.vocab.strings[key] for key in doc.to_array(layer.upper()).tolist()]
