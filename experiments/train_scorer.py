"""Train the contextual scorer of rule synthesis on Wikipedia, and replace the package's weights."""

import argparse
import logging

import torch

import wslabel
from experiments.data import wikipedia_corpus
from experiments.scorer_training import pretrained_network, save_network, train_scorer
from wslabel.patterns import Corpus
from wslabel.synthesis.contextual.weights import WEIGHTS


def seen_and_unseen() -> tuple[Corpus, Corpus]:
    """The articles that the scorer is trained on, and the last third, which it never sees."""
    shards = wslabel.read(wikipedia_corpus()).shards
    large = [number for number, shard in enumerate(shards) if shard.token_count > 100_000]
    cut = large[len(large) * 2 // 3]
    return Corpus(shards[:cut]), Corpus(shards[cut:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=10_000)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("wslabel").setLevel(logging.INFO)
    torch.manual_seed(0)
    seen, _ = seen_and_unseen()
    save_network(train_scorer(pretrained_network(), seen, parser.parse_args().rules), WEIGHTS)


if __name__ == "__main__":
    main()
