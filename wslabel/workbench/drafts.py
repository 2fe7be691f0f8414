"""The rule being made for each label: its examples, and the candidates on show."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from wslabel.document import Document
from wslabel.errors import WslabelError
from wslabel.patterns import Matches, Pattern
from wslabel.patterns.parser import quote
from wslabel.rules import Rule
from wslabel.rules.rule import PatternRule
from wslabel.synthesis import candidates
from wslabel.synthesis.naming import named_rule
from wslabel.workbench.examples import Examples, example_view
from wslabel.workbench.extractions import digest, signature
from wslabel.workbench.inspection import Inspector
from wslabel.workbench.notices import collecting
from wslabel.workbench.rulebook import RuleBook
from wslabel.workbench.store import Json, JsonFile
from wslabel.workbench.texts import Place

_SUGGESTED = 3
_CONSIDERED = 6  # for a rule that is made with one click


@dataclass(frozen=True)
class Drafts:
    """`file` holds per label the `cards`, the patterns `offered` so far, and for what `basis`."""

    file: JsonFile
    examples: Examples
    book: RuleBook
    inspector: Inspector
    locked: Callable[[], AbstractContextManager[object]]

    def labels(self) -> list[str]:
        with_cards = [label for label, draft in self.file.read().items() if draft.get("cards")]
        return [*dict.fromkeys([*self.examples.labels(), *with_cards])]

    def view(self, label: str) -> Json:
        draft, examples = self._draft(label), self.examples.of(label)
        is_stale = any(example.spans for example in examples) and draft["basis"] != _basis(examples)
        views = [example_view(self.examples.with_layers(example)) for example in examples]
        shown = {"examples": views, "cards": draft["cards"]}
        return {"label": label, "labels": self.labels(), "stale": is_stale, **shown}

    def suggest(self, label: str, others: bool) -> Json:
        """Replace the cards that were not edited. With `others`, by rules not offered yet."""
        examples, draft = self.examples.of(label), self._draft(label)
        offered = draft["offered"] if others and draft["basis"] == _basis(examples) else []
        with collecting() as notices:
            has_positives = any(example.spans for example in examples)
            patterns = self._patterns(examples, label, _SUGGESTED, offered) if has_positives else []
        if offered and not patterns:
            notices.append("No other rule fits these examples. Add one, or change the context.")
        else:
            with self.locked():
                cards = [card for card in self._draft(label)["cards"] if card["edited"]]
                cards += [_card(pattern, edited=False) for pattern in patterns]
                self._save(label, cards=cards, offered=offered + patterns, basis=_basis(examples))
        return self.view(label) | {"notices": notices}

    def rehearse(self, place: Place) -> None:
        """Synthesize for nobody, so that whatever loads on first use has loaded."""
        with collecting():
            for pattern in self._patterns([self.examples.at(place, "A")], "A", 1, []):
                self.inspector.inspect(self.rule("A", pattern), self.book.rules())

    def write_card(self, label: str, id_: str | None, pattern: str | None) -> None:
        """Add, edit or, without a pattern, remove a card. A half-typed pattern is kept too."""
        cards = {card["id"]: card for card in self._draft(label)["cards"]}
        if pattern is None:
            cards.pop(id_, None)
        elif id_ is None:
            cards = {None: _card(pattern, edited=True), **cards}
        else:
            cards[id_] = {"id": id_, "pattern": pattern, "edited": True}
        self._save(label, cards=[*cards.values()])

    def rule(self, label: str, pattern: str, examples: Sequence[Document] = ()) -> Rule:
        Pattern(pattern)  # its errors have an offset here, and not in a rule
        taken = {rule.name for rule in self.book.rules()}
        example = next((" ".join(e.text.split()) for e in examples if e.spans), "")
        tokens = (token for own in examples for token in self.examples.tagged_tokens(own))
        spellings = {token.lemma: token.text for token in tokens}
        rule = named_rule(pattern.strip(), label, example, taken, spellings)
        return rule if example else replace(rule, notes={})

    def accept(self, label: str, pattern: str) -> Json:
        """Add a rule to the file and clear the draft, which undoing brings back."""
        examples = self.examples.of(label)
        revival = {"label": label, "examples": [e.id for e in examples], **self._draft(label)}
        added = self._add(self.rule(label, pattern, examples), revival)
        self.discard(label)
        return added

    def accept_best(self, place: Place, label: str, is_trusted: Callable[[Matches], bool]) -> Json:
        """Add a rule for one span, and leave the drafts alone.

        Nobody looks at its matches first, so without a trusted candidate it is the span's words.
        """
        example, rules = self.examples.at(place, label), self.book.rules()
        with collecting():
            for pattern in self._patterns([example], label, _CONSIDERED, []):
                if is_trusted(self.inspector.extracting.matches(self.rule(label, pattern), rules)):
                    break
            else:
                words = self.inspector.texts.stretch(place).words()
                pattern = " ".join(map(quote, words))
        with self.locked():
            self.examples.past.put(example)
            return self._add(self.rule(label, pattern, [example]), {})

    def discard(self, label: str) -> None:
        self.examples.retire(label)
        self.file.write({key: draft for key, draft in self.file.read().items() if key != label})

    def revive(self, label: str, examples: Sequence[str], patterns: Sequence[str]) -> None:
        """Bring back a discarded draft's examples, by id, and the patterns written for it."""
        self.examples.revive(examples)
        for pattern in reversed(patterns):
            self.write_card(label, None, pattern)

    def undo(self, action: str) -> str | None:
        """Take back the last change to the rules. Returns the label whose draft came back."""
        if not (revival := self.book.history.undo(action)):
            return None
        label = revival.pop("label")
        self.examples.revive(revival.pop("examples"))
        newer = [card for card in self._draft(label)["cards"] if card["edited"]]
        self._save(label, **revival | {"cards": revival["cards"] + newer})
        return label

    def _add(self, rule: Rule, revival: Json) -> Json:
        rules = self.book.rules()
        for other in self._of_label(rule.label):
            if signature(other) == signature(rule):
                raise WslabelError(f"You have this rule already, as {other.name!r}. See Rules.")
        shown = self.inspector.inspect(rule, rules, samples=0)  # one that cannot run is not saved
        self.book.add(rule, revival)
        return shown | {"name": rule.name, "undo": self.book.history.last()}

    def _patterns(
        self, examples: Sequence[Document], label: str, count: int, offered: Sequence[str]
    ) -> list[str]:
        corpus = self.inspector.texts.for_synthesis()
        own = [r.pattern.text.strip() for r in self._of_label(label) if isinstance(r, PatternRule)]
        tagged = [*map(self.examples.with_layers, examples)]
        found = candidates(corpus, tagged, count=count, exclude={*offered, *own})
        return [candidate.rule.pattern.text for candidate in found]

    def _of_label(self, label: str) -> list[Rule]:
        return [rule for rule in self.book.rules() if rule.label == label and not rule.veto]

    def _draft(self, label: str) -> Json:
        return {"cards": [], "offered": [], "basis": "", **self.file.read().get(label, {})}

    def _save(self, label: str, **changes: object) -> None:
        self.file.write(self.file.read() | {label: self._draft(label) | changes})


def _card(pattern: str, edited: bool) -> Json:
    return {"id": secrets.token_hex(6), "pattern": pattern, "edited": edited}


def _basis(examples: Sequence[Document]) -> str:
    return digest(repr([(e.text, e.spans, e.context) for e in examples]).encode())
