"""The engine against plain references, on seeded random patterns over one-letter tokens."""

import random
import re
from functools import cache

import pytest
from support import annotated

import wslabel
from wslabel.patterns import Pattern, PatternError
from wslabel.patterns import syntax as s

TOKENS = {"a": "a", "b": "b", "c": "c", "[]": ".", "[word!=a]": "[^a]", "/a|b/": "[ab]"}
TOKENS |= {"[word=b | !(word=/[ab]/ & norm!=b)]": "[bc]"}
QUANTIFIERS = ["", "", "", "?", "*", "+", "??", "*?", "+?", "{2}", "{1,3}", "{0,2}?", "{2,}"]


def sentences(rng, count=40):
    return ["".join(rng.choices("abc", k=rng.randint(1, 9))) for _ in range(count)]


def corpus_of(texts):
    return wslabel.read([annotated(" ".join(text)) for text in texts])


def letters(start, end):
    """Offsets into `a b c` as offsets into `abc`."""
    return (start + 1) // 2, (end + 1) // 2


def pattern_and_regex(rng, depth=0):
    """Only single tokens are repeated: there Odinson and Python choose alike."""
    parts = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.random()
        if kind < 0.2 and depth < 2:
            ours, theirs = zip(*(pattern_and_regex(rng, depth + 1) for _ in range(2)))
            parts.append((f"({' | '.join(ours)})", f"(?:{'|'.join(theirs)})"))
        elif kind < 0.3 and depth < 2:
            opener, (ours, theirs) = rng.choice(["(?=", "(?!"]), pattern_and_regex(rng, depth + 1)
            parts.append((f"{opener} {ours})", f"{opener}{theirs})"))
        elif kind < 0.36:
            opener, token = rng.choice(["(?<=", "(?<!"]), rng.choice([*TOKENS])
            parts.append((f"{opener} {token})", f"{opener}{TOKENS[token]})"))
        elif kind < 0.42:
            parts.append(rng.choice([("<s>", "^"), ("</s>", "$")]))
        else:
            token, quantifier = rng.choice([*TOKENS]), rng.choice(QUANTIFIERS)
            parts.append((token + quantifier, TOKENS[token] + quantifier))
    ours, theirs = zip(*parts)
    return " ".join(ours), "".join(theirs)


@pytest.mark.parametrize("seed", range(4))
def test_matches_are_those_of_re(seed):
    rng = random.Random(seed)
    corpus = corpus_of(texts := sentences(rng))
    compared = 0
    for _ in range(200):
        pattern, regex = pattern_and_regex(rng)
        expected = [(str(n), *m.span()) for n, t in enumerate(texts) for m in re.finditer(regex, t)]
        if all(start < end for _, start, end in expected):  # Python retries after an empty match
            assert [(m.id, *letters(m.start, m.end)) for m in corpus.search(pattern)] == expected
            compared += bool(expected)
    assert compared > 80


def any_pattern(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 3 - (depth > 0))):
        if depth < 3 and rng.random() < 0.45:
            opener = rng.choice(["(", "(", "(?<x>", "(?<y>", "(?<x>", "(?=", "(?<!", "(?<="])
            branches = [any_pattern(rng, depth + 1) for _ in range(rng.randint(1, 2))]
            atom = f"{opener} {' | '.join(branches)})"
        else:
            atom = rng.choice("aabbc") if rng.random() < 0.8 else "[]"
        parts.append(atom + rng.choice(QUANTIFIERS))
    return " ".join(parts)


def specified_matches(tree, text):
    """The language's rules, followed to the letter: each end's best derivation, best end first."""

    def first_of_each(pairs):
        best = {}
        for end, captures in pairs:
            best.setdefault(end, captures)
        return [*best.items()]

    @cache
    def rounds(repeat, start, done):
        if done == repeat.most or done > repeat.least + len(text):
            return [(start, ())]
        further = [
            (end, captures + more)
            for middle, captures in ends(repeat.body, start)
            for end, more in rounds(repeat, middle, done + 1)
        ]
        return first_of_each([(start, ())] * (done >= repeat.least) + further)

    @cache
    def ends(node, start):
        match node:
            case s.Token(test):
                fits = start < len(text) and (test is None or text[start] in test.values)
                return [(start + 1, ())] * fits
            case s.Chain(parts):
                reached = [(start, ())]
                for part in parts:
                    pairs = [(e, held + new) for at, held in reached for e, new in ends(part, at)]
                    reached = first_of_each(pairs)
                return reached
            case s.Choice(branches):
                return first_of_each(pair for branch in branches for pair in ends(branch, start))
            case s.Repeat(greedy=greedy):
                return sorted(rounds(node, start, 0), reverse=greedy)
            case s.Capture(body, name):
                return [(end, ((name, start, end), *held)) for end, held in ends(body, start)]
            case s.Look(body, behind, negated):
                before = any(end == start for at in range(start + 1) for end, _ in ends(body, at))
                return [(start, ())] * ((before if behind else bool(ends(body, start))) != negated)

    start = 0
    while start <= len(text):
        for end, captures in ends(tree, start)[:1]:
            yield start, end, captures
            start = max(start, end - 1)
        start += 1


@pytest.mark.parametrize("seed", range(4))
def test_nested_repeats_and_captures_follow_the_language(seed):
    from wslabel.patterns.anchors import width

    rng = random.Random(seed)
    corpus = corpus_of(texts := sentences(rng, 12))
    for _ in range(120):
        pattern = Pattern(any_pattern(rng))
        tree = pattern.tree.source
        found = [
            (
                m.id,
                *letters(m.start, m.end),
                sorted((c.name, *letters(c.start, c.end)) for c in m.captures),
            )
            for m in corpus.search(pattern)
        ]
        expected = [
            (str(number), start, end, sorted(captures))
            for number, text in enumerate(texts)
            for start, end, captures in specified_matches(tree, text)
        ]
        # The language does not say how often a repeat of nothing captures.
        repeats_nothing = any(type(n) is s.Repeat and not width(n.body)[0] for n in s.walk(tree))
        kept = slice(3 if repeats_nothing else 4)
        assert [m[kept] for m in found] == [m[kept] for m in expected], pattern


PATHS = {
    ">x": lambda step, at: step(at, "x", 0),
    "<y": lambda step, at: step(at, "y", 1),
    ">>": lambda step, at: step(at, "xy", 0),
    "<< >/x|z/": lambda step, at: step(step(at, "xy", 1), "x", 0),
    "(>x | <<)": lambda step, at: step(at, "x", 0) | step(at, "xy", 1),
    ">y? <x": lambda step, at: step(at | step(at, "y", 0), "x", 1),
    ">x*": lambda step, at: (
        at if step(at, "x", 0) <= at else PATHS[">x*"](step, at | step(at, "x", 0))
    ),
}


@pytest.mark.parametrize("seed", range(3))
def test_traversals_reach_what_walking_the_graph_reaches(seed):
    rng = random.Random(seed)
    graphs = []
    for text in sentences(rng):
        pairs = {(rng.randrange(len(text)), rng.randrange(len(text))) for _ in text}
        graphs.append((text, [(a, b, rng.choice("xy")) for a, b in sorted(pairs) if a != b]))
    corpus = wslabel.read([annotated(" ".join(text), edges) for text, edges in graphs])
    for _ in range(60):
        source = rng.choice([*TOKENS])
        hops = [(rng.choice([*PATHS]), rng.choice([*TOKENS])) for _ in range(rng.randint(1, 2))]
        expected = []
        for number, (text, edges) in enumerate(graphs):

            def step(tokens, labels, back, edges=edges):
                return {
                    edge[1 - back] for edge in edges if edge[back] in tokens and edge[2] in labels
                }

            at = {match.start() for match in re.finditer(TOKENS[source], text)}
            for path, token in hops:
                at = {to for to in PATHS[path](step, at) if re.match(TOKENS[token], text[to])}
            expected += [(str(number), 2 * token) for token in sorted(at)]
        pattern = " ".join([source, *(part for hop in hops for part in hop)])
        assert [(match.id, match.start) for match in corpus.search(pattern)] == expected, pattern


SYMBOLS = """a b [ ] [] ( ) (?<x> (?^ (?= (?<! | & ! = != word tag ~ ? * +? {2} {1,} { } , >x << <s>
</s> @L trigger n: ^ /a./ /(/ "3" " ' \\ / # é 1"""


def test_any_text_is_run_or_refused_at_a_column():
    rng = random.Random(0)
    corpus = wslabel.read([annotated("a b a", [(0, 1, "x")], tag="A B A")])
    ran = 0
    for _ in range(3000):
        text = rng.choice(["", " ", "\n"]).join(rng.choices(SYMBOLS.split(), k=rng.randint(0, 6)))
        try:
            list(corpus.search(text))
            ran += 1
        except PatternError as error:
            assert 0 <= error.offset <= len(text)
            assert "column" in str(error)
    assert ran > 100
