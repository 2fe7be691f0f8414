"""The searcher and its scorers, on rules that are generated from the demo's letters."""

from itertools import islice
from pathlib import Path

import pytest

import wslabel
from experiments.generated_rules import generate_rules
from experiments.scorer_oracle import transitions
from tests.support import needs_pipeline
from wslabel.patterns import Pattern
from wslabel.synthesis.contextual.weights import WEIGHTS
from wslabel.synthesis.searcher import Limits, scorer_named, solutions
from wslabel.synthesis.space import Space

pytestmark = needs_pipeline

LETTERS = Path(__file__).parent.parent / "data" / "letters" / "test.jsonl"


@pytest.fixture(scope="module")
def corpus():
    return wslabel.read(LETTERS)


@pytest.fixture(scope="module")
def generated(corpus):
    return [*islice(generate_rules(corpus, seed=3), 40)]


def test_generated_rules_solve_their_own_specifications(corpus, generated):
    assert all(rule.specification.is_solved_by(Pattern(rule.pattern)) for rule in generated)
    assert all(
        any(mark in rule.pattern for rule in generated) for mark in (" | ", "]+", "]?", "]*")
    )
    again = islice(generate_rules(corpus, seed=3), 5)
    assert [rule.pattern for rule in again] == [rule.pattern for rule in generated[:5]]


def test_pruning_never_cuts_off_the_generating_rule(generated):
    assert all(transitions(Space(rule.specification), rule.elements) for rule in generated)


@pytest.mark.parametrize("scorer", ["static", "contextual"])
def test_each_scorer_solves_nearly_all(generated, scorer):
    found = [next(solutions(own.specification, scorer_named(scorer)), None) for own in generated]
    assert sum(map(bool, found)) >= len(generated) - 1


def test_the_search_stops_at_either_limit(generated):
    longest = max(generated, key=lambda rule: len(rule.elements)).specification
    assert not [*solutions(longest, limits=Limits(steps=1))]
    assert not [*solutions(longest, limits=Limits(seconds=0))]
    assert max(found.steps for found in solutions(longest, limits=Limits(steps=50))) <= 50


def test_the_shipped_weights_are_small():
    assert WEIGHTS.stat().st_size < 10_000_000


def test_training_makes_the_oracles_moves_likelier_and_survives_saving(corpus, generated, tmp_path):
    import torch
    from transformers import BertConfig, BertModel

    from experiments.scorer_training import save_network, train_scorer
    from wslabel.synthesis.contextual.network import Network
    from wslabel.synthesis.contextual.scorer import ContextualScorer

    def cost_of_the_right_moves(network):
        total = 0
        for rule in generated:
            costs = ContextualScorer(network.eval())(space := Space(rule.specification))
            total += sum(
                costs(s.state, s.moves)[s.right] for s in transitions(space, rule.elements)
            )
        return total

    torch.manual_seed(0)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the"]
    sizes = {"hidden_size": 8, "intermediate_size": 8, "vocab_size": len(pieces)}
    config = BertConfig(num_hidden_layers=1, num_attention_heads=1, **sizes)
    network = Network(BertModel(config, add_pooling_layer=False), pieces)
    before = cost_of_the_right_moves(network)
    save_network(train_scorer(network, corpus, rules=120), tmp_path / "scorer.safetensors")
    assert cost_of_the_right_moves(Network.load(tmp_path / "scorer.safetensors")) < 0.8 * before
