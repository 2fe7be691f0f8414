"""Parts of a corpus's documents, as documents of their own."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from wslabel.corpus.arrays import Array, containing
from wslabel.corpus.pipeline import EDGE_LAYERS, PIPELINE_LAYERS, WORD_LAYERS, missing_layers
from wslabel.corpus.shard import Shard
from wslabel.corpus.sharded import ShardedCorpus
from wslabel.document import Document, Tokens, Vote


def excerpt(
    shard: Shard, first: int, end: int, layers: Collection[str] = PIPELINE_LAYERS
) -> Document:
    """The tokens [first, end) of one document, which rules will treat as they do in the shard.

    It keeps its sentences, its votes, the input's own layers, and those of the pipeline's
    `layers` that the shard has. Its id is the document's, with the offsets if it is only a part.
    """
    number = int(containing(shard.document_starts, first))
    shift = shard.text_starts[number]
    low, high = int(shard.starts[first] - shift), int(shard.ends[end - 1] - shift)
    id_, text = shard.ids[number], shard.texts[number][low:high]
    if [first, end] != shard.document_starts[number : number + 2].tolist():
        id_ += f"#{low}-{high}"
    starts, ends = (
        (a[first:end] - shard.starts[first]).tolist() for a in (shard.starts, shard.ends)
    )

    unwanted = PIPELINE_LAYERS - set(layers) | missing_layers(shard, layers)
    kept = set(shard.columns.layers) - unwanted
    values = {
        layer: shard.columns.read(layer, first, end)
        for layer in sorted(kept - EDGE_LAYERS - WORD_LAYERS)
    }
    inside = [edge for edge in shard.graph.edges(first, end) if 0 <= edge[0] < end - first]
    tokens = Tokens(text, starts, ends, values, inside if kept & EDGE_LAYERS else None)

    openers = shard.sentence_starts[slice(*containing(shard.sentence_starts, [first, end - 1]) + 1)]
    cuts = [0, *(openers - first).tolist(), end - first]
    sentences = [(starts[a], ends[b - 1]) for a, b in pairwise(cuts)]
    cast = shard.votes[(first <= shard.votes[:, 1]) & (shard.votes[:, 2] <= end)].tolist()
    votes = [
        Vote(starts[a - first], ends[b - 1 - first], label, source, veto, id_)
        for voter, a, b in cast
        for source, label, veto in [shard.voters[voter]]
    ]
    return Document(id_, text, tokens=tokens, sentences=sentences, votes=votes)


def passage_starts(shard: Shard, tokens: int) -> Array:
    """Bounds that cut each document into runs of sentences, of about `tokens` tokens each."""
    openers = shard.sentence_starts[:-1]
    numbers = containing(shard.document_starts, openers)
    lengths = np.diff(shard.document_starts)[numbers]
    counts = np.maximum(np.round(lengths / tokens), 1).astype(np.int64)
    places = (openers - shard.document_starts[numbers]) * counts // lengths
    opens = (np.diff(numbers, prepend=-1) != 0) | (np.diff(places, prepend=-1) != 0)
    return np.append(openers[opens], shard.token_count)


def without_texts(
    corpus: ShardedCorpus, texts: Sequence[str], layers: Collection[str] = ()
) -> Iterator[Document]:
    """What is left of a corpus once the sentences that hold or touch these texts are gone."""
    wanted = [text for text in {text.strip() for text in texts} if text]
    for shard in corpus.shards:
        whole, cuts = "\n".join(shard.texts), shard.sentence_starts
        is_kept = np.ones(len(cuts) - 1, bool)
        for text in wanted:
            at = -1
            while (at := whole.find(text, at + 1)) >= 0:
                first, end = shard.token_spans(0, at, at + len(text))
                is_kept[containing(cuts, first) : containing(cuts, end - 1) + 1] = False
        opens = np.isin(cuts, shard.document_starts)
        opens[1:-1] |= np.diff(is_kept)
        for low, high in pairwise(np.flatnonzero(opens).tolist()):
            if is_kept[low]:
                yield excerpt(shard, int(cuts[low]), int(cuts[high]), layers)
