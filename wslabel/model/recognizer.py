"""Run a named-entity model that others trained, from the Hugging Face hub or a folder."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from numpy.typing import NDArray

from wslabel.document import Document, Span, Token
from wslabel.errors import WslabelError
from wslabel.model import encoder
from wslabel.model.batching import length_sorted_batches, padded
from wslabel.model.decoding import Prediction
from wslabel.model.hardware import best_device, fast_precision
from wslabel.model.tagging import CPU_BATCH_SUBWORDS
from wslabel.model.windows import Windower
from wslabel.output import PathLike
from wslabel.spans import OUTSIDE, TAG, touched_tokens


class Recognizer:
    """A token classifier with IO, BIO or BILOU tags. `labels` are its own, without prefixes."""

    def __init__(self, model: PathLike) -> None:
        network, self.tokenizer = encoder.load_pretrained(model)
        tags = [tag for _, tag in sorted(network.config.id2label.items())]
        if OUTSIDE not in tags:
            raise WslabelError(
                f"The model {model} was not trained to find entities: it has no tag {OUTSIDE}. "
                "Name one that was, such as dslim/bert-base-NER."
            )
        parts = [TAG.fullmatch(tag) for tag in tags]
        names = [part[2] if part else tag for part, tag in zip(parts, tags)]  # None for outside
        self.labels: list[str] = [name for name in dict.fromkeys(names) if name]
        self._label_of_tag = np.array([[name == label for label in self.labels] for name in names])
        self._opens = np.array([bool(part) and tag[0] in "BSU" for part, tag in zip(parts, tags)])
        self._device = best_device()
        self._network = network.to(self._device).eval()
        self._windower = Windower.of(self.tokenizer, network.config)

    def spans(self, documents: Sequence[Document]) -> list[list[Span]]:
        """The entities of documents that have `tokens` and `sentences`, in characters."""
        sentences = [[*_sentences(document)] for document in documents]
        found = iter(self.predict([[t.text for t in tokens] for d in sentences for tokens in d]))
        return [
            [
                Span(tokens[start].start, tokens[end - 1].end, label, confidence=confidence)
                for tokens, predictions in zip(own, islice(found, len(own)))
                for start, end, label, confidence in predictions
            ]
            for own in sentences
        ]

    def predict(
        self,
        sentences: Sequence[Sequence[str]],
        labels: Collection[str] | None = None,
        threshold: float = 0.5,
    ) -> list[list[Prediction]]:
        """The entities of each list of words, however long it is.

        A word is in one when `labels`, or else all labels, together reach `threshold` there.
        """
        wanted = np.array([labels is None or label in labels for label in self.labels])
        return [[*self._decode(rows, wanted, threshold)] for rows in self.probabilities(sentences)]

    def probabilities(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """(words, tags) for each sentence. A word that yields no subword has zeros."""
        results = [np.zeros((len(words), len(self._opens)), np.float32) for words in sentences]
        for batch in length_sorted_batches(self._windower.cut(sentences), CPU_BATCH_SUBWORDS):
            inputs, _ = padded(batch, self._windower.padding)
            tensors = {name: torch.as_tensor(a, device=self._device) for name, a in inputs.items()}
            with torch.inference_mode(), fast_precision(self._device):
                logits = self._network(**tensors).logits
            for window, rows in zip(batch, logits.float().softmax(dim=-1).cpu().numpy()):
                results[window.sentence][window.words] = rows[window.starts]
        return results

    def _decode(
        self, rows: NDArray[np.float32], wanted: NDArray[np.bool_], threshold: float
    ) -> Iterator[Prediction]:
        by_label = rows @ (self._label_of_tag & wanted)  # (words, labels)
        shares = by_label.sum(axis=1)
        best = np.where(shares >= threshold, by_label.argmax(axis=1), -1)
        opening = rows @ (self._label_of_tag[:, wanted].any(axis=1) & self._opens)
        cuts = np.flatnonzero((np.diff(best, prepend=-2) != 0) | (opening > shares / 2)).tolist()
        for start, end in zip(cuts, [*cuts[1:], len(best)]):
            if (label := best[start]) >= 0:
                confidence = round(float(by_label[start:end, label].mean()), 4)
                yield Prediction(start, end, self.labels[label], confidence)


def _sentences(document: Document) -> Iterator[list[Token]]:
    tokens = document.tokens
    assert tokens is not None and document.sentences is not None
    for sentence in document.sentences:
        yield tokens[slice(*touched_tokens(tokens.starts, tokens.ends, *sentence))]
