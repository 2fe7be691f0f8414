"""A transformer reads each highlighted sentence once; a small head then scores every move."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import BertWordPieceTokenizer
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from wslabel.corpus.arrays import Array
from wslabel.synthesis.contextual.features import FEATURE_COUNT
from wslabel.synthesis.contextual.weights import WEIGHTS, read_weights
from wslabel.synthesis.specification import Highlight

_WIDTH = 64


class Network(nn.Module):
    def __init__(self, encoder: BertModel, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.encoder, self.vocabulary = encoder, list(vocabulary)
        self._tokenizer = BertWordPieceTokenizer({piece: n for n, piece in enumerate(vocabulary)})
        self._tokenizer.enable_truncation(encoder.config.max_position_embeddings)
        self._tokenizer.enable_padding()
        self.project = nn.Linear(encoder.config.hidden_size, 2 * _WIDTH)
        self.features = nn.EmbeddingBag(FEATURE_COUNT, _WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.2)
        self.head = nn.Sequential(
            nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1)
        )

    def read(self, highlights: Sequence[Highlight]) -> Tensor:
        """(bits, 2, width): the token at each bit of the highlights' lanes, as two roles see it."""
        sentences = [[word or "_" for word in h.sentence.layers["word"]] for h in highlights]
        encodings = self._tokenizer.encode_batch(sentences, is_pretokenized=True)
        marked, rows, pieces = [], [], []
        for row, (highlight, encoding) in enumerate(zip(highlights, encodings)):
            inside = range(highlight.cuts[0], highlight.cuts[-1])
            marked.append([word in inside for word in encoding.word_ids])
            firsts = {word: piece for piece, word in reversed([*enumerate(encoding.word_ids)])}
            # [CLS] stands in for the sentence's end, and for words that were cut off.
            pieces += [firsts.get(word, 0) for word in range(len(highlight.sentence) + 1)]
            rows += [row] * (len(highlight.sentence) + 1)
        states = self.encoder(
            input_ids=torch.tensor([encoding.ids for encoding in encodings]),
            attention_mask=torch.tensor([encoding.attention_mask for encoding in encodings]),
            token_type_ids=torch.tensor(marked).long(),
        ).last_hidden_state
        return self.project(states[rows, pieces]).view(-1, 2, _WIDTH)

    def forward(self, tokens: Tensor, features: Array, bits: Array) -> Tensor:
        """Each move's score, averaged over the sentences. `features.describe` gives the arrays."""
        places = torch.from_numpy(bits).flatten(0, 1)
        described = self.features(torch.from_numpy(features).flatten(0, 1))
        around = [tokens[:, role].index_select(0, places[:, role]) for role in range(2)]
        return self.head(described + around[0] + around[1]).view(len(bits), -1).mean(dim=1)

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> "Network":
        tensors, about = read_weights(path)
        encoder = BertModel(BertConfig(**about["config"]), add_pooling_layer=False)
        network = cls(encoder, about["vocabulary"])
        network.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
        return network.eval()
