"""Sequences, repeats and hops in plain English."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from wslabel.patterns import syntax as s
from wslabel.patterns.pattern import Pattern
from wslabel.workbench.english.glossary import ENTITIES
from wslabel.workbench.english.words import Words, plain_word


def in_english(pattern: Pattern, target: str) -> str:
    """A noun phrase for what the capture `target` holds, or else for the whole match.

    >>> in_english(Pattern("[lemma=mayor] of (?<arg> [tag=NNP]+)"), "arg")
    'one or more proper nouns, after a form of “mayor”, then “of”'
    """
    return _Reader(pattern.text, target).whole(pattern.tree)


class _Reader:
    def __init__(self, text: str, target: str) -> None:
        self._words, self._target = Words(text), target

    def whole(self, tree: s.Traversal | s.Event) -> str:
        if isinstance(tree, s.Event):
            roles = [f"{own.name} ({self._hops(own.hops)})" for own in tree.arguments]
            return f"{self._phrase(tree.trigger)}, with its {' and its '.join(roles)}"
        if tree.hops:
            return (
                self._backwards(tree)
                or f"what is reached from {self._phrase(tree.source)}: {self._hops(tree.hops)}"
            )
        parts = tree.source.parts if isinstance(tree.source, s.Chain) else (tree.source,)
        targets = [
            n for n, p in enumerate(parts) if isinstance(p, s.Capture) and self._is_target(p)
        ]
        if len(targets) != 1:
            return self._chain(parts)
        [at] = targets
        before, after = self._chain(parts[:at]), self._chain(parts[at + 1 :])
        sides = [f"after {before}"] * bool(before) + [f"before {after}"] * bool(after)
        return ", ".join([self._phrase(parts[at].body), ", and ".join(sides)]).removesuffix(", ")

    def _backwards(self, tree: s.Traversal) -> str | None:
        """From the target back to the source, if plain steps lead from the one to the other."""
        *_, last = tree.hops
        target = last.destination if isinstance(last, s.Hop) else None
        if isinstance(target, s.Capture) and self._is_target(target):
            target = target.body
        elif any(isinstance(node, s.Capture) for node in s.walk(tree)):
            return None
        clauses: list[str] = []
        previous, listed = self._enclosed(tree.source), ""
        for hop in tree.hops:
            if not isinstance(hop, s.Hop):
                return None
            for step in hop.path.parts if isinstance(hop.path, s.Chain) else [hop.path]:
                if clauses and _goes_along_a_list(step):
                    listed = ", or in a list with such a word"
                    continue
                if not isinstance(step, s.Step):
                    return None
                role = self._words.role(step.label)
                relation = f"whose {role} is" if step.to_head else f"as the {role} of"
                clauses.append(f"{relation} {previous}")
                previous = "a word"
            previous = self._enclosed(hop.destination)
        return ", ".join([self._phrase(target), *reversed(clauses)]) + listed

    def _is_target(self, capture: s.Capture) -> bool:
        return capture.name == self._target

    def _chain(self, parts: Sequence[Any]) -> str:
        """Plain words that follow each other share one pair of quotes."""
        phrases = []
        for is_plain, run in groupby(parts, lambda part: plain_word(part) is not None):
            if is_plain:
                phrases.append(f"“{' '.join(map(str, map(plain_word, run)))}”")
            else:
                phrases += (self._several(part, len([*same])) for part, same in groupby(run))
        return ", then ".join(phrases)

    def _several(self, part: Any, times: int) -> str:
        return self._phrase(part if times == 1 else s.Repeat(part, times, times))

    def _phrase(self, node: Any) -> str:
        match node:
            case s.Token(constraint=constraint):
                return self._words.token(constraint, plural=False)
            case s.Chain(parts=parts):
                return self._chain(parts)
            case s.Choice(branches=branches):
                options = dict.fromkeys(map(self._enclosed, branches))
                return "either " * (len(options) > 1) + " or ".join(options)
            case s.Repeat(s.Token(s.Test("entity", "equal", (kind,))), 1, None) if kind in ENTITIES:
                return ENTITIES[kind]
            case s.Repeat(s.Token(constraint=constraint), 0, None):
                return f"perhaps some {self._words.token(constraint, plural=True)}"
            case s.Repeat(body=s.Token(constraint=constraint)) if node.most != 1:
                return f"{_how_many(node)} {self._words.token(constraint, plural=True)}"
            case s.Repeat(body=body):
                return _repeated(node, self._enclosed(body))
            case s.Capture(body=body):
                role = "the part to label" if self._is_target(node) else node.name
                return f"{self._enclosed(body)} as {role}"
            case s.SentenceEdge(end=end):
                return f"the {'end' if end else 'start'} of the sentence"
            case s.Look(body=body):
                way = "preceded" if node.behind else "followed"
                return f"a point {'not ' * node.negated}{way} by {self._enclosed(body)}"
            case s.Mention(label=label, around=around):
                inside = f" that holds {self._enclosed(around)}" if around else ""
                return f"a span labelled {label}{inside}"
            case s.Expansion(body=body):
                return f"the whole phrase around {self.whole(body)}"
            case s.Step(to_head=to_head, label=label):
                role = self._words.role(label)
                return f"the word whose {role} it is" if to_head else f"its {role}"
        raise AssertionError(node)

    def _enclosed(self, node: Any) -> str:
        phrase = self._phrase(node)
        return f"({phrase})" if ", then " in phrase and phrase[0] != "(" else phrase

    def _hops(self, hops: s.Hops) -> str:
        return ", and from there ".join(
            f"{self._phrase(hop.path)}, if that is {self._enclosed(hop.destination)}"
            if isinstance(hop, s.Hop)
            else _repeated(hop, f"({self._hops(hop.hops)})")
            for hop in hops
        ).replace(", if that is any word", "")


def _goes_along_a_list(node: Any) -> bool:
    match node:
        case s.Repeat(body=s.Step(label=s.Test(values=("conj",))), least=0):
            return True
    return False


def _how_many(repeat: s.Repeat | s.HopGroup) -> str:
    if repeat.most is None:
        return {0: "zero or more", 1: "one or more"}.get(repeat.least, f"{repeat.least} or more")
    if repeat.least == repeat.most:
        return str(repeat.most)
    return f"{repeat.least} to {repeat.most}" if repeat.least else f"up to {repeat.most}"


def _repeated(repeat: s.Repeat | s.HopGroup, phrase: str) -> str:
    if repeat.most == 1:
        return phrase if repeat.least else f"perhaps {phrase}"
    return f"{phrase} {_how_many(repeat)} times"
