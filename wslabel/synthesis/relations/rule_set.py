"""Documents with relations in, word lists and two-argument rules out."""

from collections.abc import Collection, Sequence

from wslabel.corpus import ShardedCorpus
from wslabel.corpus.arrays import Array
from wslabel.corpus.pipeline import add_layers
from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.rules import Rule, Rules
from wslabel.rules.entries import rule_from_entry
from wslabel.synthesis.examples import EDGES, NEEDED_LAYERS, prepare_examples
from wslabel.synthesis.held_out import Tally, held_out_precisions
from wslabel.synthesis.naming import named_rule
from wslabel.synthesis.relations.arguments import argument_class
from wslabel.synthesis.relations.clusters import clusters
from wslabel.synthesis.relations.fillers import fillers_of
from wslabel.synthesis.relations.link_table import Linker
from wslabel.synthesis.relations.pairs import Judged, judged_pairs
from wslabel.synthesis.relations.selection import Choice, all_slots, select
from wslabel.synthesis.relations.word_lists import WordList, word_lists

MOST_RULES = 1000


def learn_relation_rules(corpus: ShardedCorpus, examples: Sequence[Document]) -> Rules:
    """Rules that find the examples' relations, the most precise first, after their word lists.

    An example that has `spans` says that no other two of them are related. One that has none
    says so of all its words.
    """
    layers = NEEDED_LAYERS | {"pos", "entity", EDGES}
    prepared = prepare_examples(examples, corpus.pipeline, layers)
    add_layers(prepared.shard, {"pos"})  # without entities or edges it can do
    judged = judged_pairs(examples, prepared)
    arguments = argument_class(judged)
    lists = word_lists(judged, corpus)
    slots = all_slots(
        [
            [
                fillers_of(judged, kind, role, lists.get((kind, role), ()), arguments)
                for role in (0, 1)
            ]
            for kind in range(len(judged.kinds))
        ]
    )
    linker = Linker(judged, arguments, clusters(judged))
    most = MOST_RULES - sum(map(len, lists.values()))

    def learn(visible: Array) -> list[Choice]:
        return select(linker.table(visible), slots, judged.truth, visible, most)

    def matched(choice: Choice) -> Array:
        rows = linker.rows(choice.link)
        return rows[choice.slots.fits[rows]]

    def tally(choice: Choice, fold: int) -> Tally:
        rows = matched(choice)
        right = judged.truth[rows[judged.folds[rows] == fold], choice.slots.kind]
        return int(right.sum()), len(right)

    if not (choices := learn(judged.folds >= 0)):
        raise WslabelError(
            "no rule tells the examples' relations from their unrelated pairs. Mark every "
            "relation in each example, or add more examples."
        )
    precisions = held_out_precisions(choices, lambda fold: learn(judged.folds != fold), tally)
    fillers = (filler for choice in choices for filler in choice.slots[1:])
    used = {filler.word_list for filler in fillers}
    rules = [_list_rule(words) for own in lists.values() for words in own if words in used]
    taken = {rule.name for rule in rules}
    for choice in sorted(choices, key=lambda choice: -precisions[choice]):
        rules.append(_relation_rule(judged, choice, matched(choice), precisions[choice], taken))
        taken.add(rules[-1].name)
    return Rules(rules)


def _list_rule(words: WordList) -> Rule:
    return rule_from_entry(
        {
            "name": words.label.replace("_", "-"),
            "label": words.label,
            "terms": words.words,
            "example": words.words[0],
            "precision": f"{words.precision:.2f}",
        }
    )


def _relation_rule(
    judged: Judged, choice: Choice, rows: Array, precision: float, taken: Collection[str]
) -> Rule:
    kind = judged.kinds[choice.slots.kind]
    first, second = (
        f"(?<{role}> {filler.pattern})" for role, filler in zip(kind.roles, choice.slots[1:])
    )
    right = rows[judged.truth[rows, choice.slots.kind]]
    example = min((judged.pairs[row // 2].sentence.text for row in right), key=len)
    pattern = choice.link.between(first, second)
    return named_rule(pattern, kind.label, example, taken, precision=f"{precision:.2f}")
