"""An untrained encoder of a few thousand weights, and a small world for it to learn."""

import random
import string
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

TREES = ["oak", "ash", "elm"]
CITIES = ["Lyon", "Quillhaven"]
FILLERS = ["la", "we", "saw", "an", "old", "near", "the", "road", "today"]
MAX_POSITIONS = 42


def save_tiny_model(folder: Path, layers: int = 1) -> Path:
    """It spells `Quillhaven` in three pieces, and any word that it does not know by letters."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *TREES, *FILLERS]
    pieces += ["lyon", "quill", "##hav", "##en", "cafe", "coop"]
    pieces += [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=MAX_POSITIONS,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = BertModel(config)
    # Embeddings stay frozen, so the words in them must not drown in the positions.
    network.embeddings.word_embeddings.weight.data *= 10
    network.save_pretrained(folder)
    return folder


def sentences(count: int, names: list[str], seed: int = 0) -> list[list[str]]:
    """Fillers, with one of `names` somewhere in each sentence."""
    choose = random.Random(seed)
    made = [choose.choices(FILLERS, k=choose.randint(4, 12)) for _ in range(count)]
    for words in made:
        words.insert(choose.randint(0, len(words)), choose.choice(names))
    return made
