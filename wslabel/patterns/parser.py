"""Pattern text in, syntax tree out."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import lark

from wslabel.patterns import syntax as s
from wslabel.patterns.builder import Builder
from wslabel.patterns.errors import PatternError

DEEPEST_NESTING = 50
LARGEST_PATTERN = 100_000  # steps
LONGEST_PATTERN = 1_000_000  # characters
CURLY_QUOTES = frozenset("‘’‚“”„")
_HOP_SIZE, _ROUNDS_OF_AN_OPEN_GROUP = 100, 10

# What to say when the parser could have gone on with one of these symbols; the first fits best.
_EXPECTATIONS = {
    "EQUAL": "expected `=`, as in [word=dog]",
    "VALUE": 'expected a value; quote one that is not a plain word, as in "3" or "PRP$"',
    "RSQB": "expected a test such as [tag=NN], `&`, `|` or `]`",
    "MORETHAN": "expected `>` after the capture's name, as in (?<arg> [tag=NN])",
    "LSQB": 'expected a word, a "quoted" token, a /regex/ or a [test]; quote numbers and marks',
    "DIRECTION": "expected an edge, as in >nsubj",
    "NAME": "expected a name",
}


def parse(pattern: str) -> s.Traversal | s.Event:
    """A pattern that begins with `trigger =` is an event; no basic pattern can."""
    if len(pattern) > LONGEST_PATTERN:
        cause = f"longer than {LONGEST_PATTERN:,} characters; use `terms` for a long list"
        raise PatternError(cause, pattern, LONGEST_PATTERN)
    tree: s.Traversal | s.Event = _build(_parse_tree(pattern), Builder(pattern))
    if steps(tree) > LARGEST_PATTERN:
        cause = f"more than {LARGEST_PATTERN:,} steps with its repeats written out; use * or +"
        raise PatternError(cause, pattern, 0)
    return tree


def quote(word: str) -> str:
    """A word as a pattern spells it.

    >>> quote("dog"), quote("3")
    ('dog', '"3"')
    """
    if word.isascii() and word.isidentifier():
        return word
    return '"{}"'.format(word.replace("\\", "\\\\").replace('"', '\\"'))


@cache
def _parser(ascii_only: bool) -> lark.Lark:
    # `re` has no class for combining marks, and listing them takes a moment.
    codes = () if ascii_only else range(0x300, 0x20000)
    marks = "".join(chr(code) for code in codes if unicodedata.category(chr(code))[0] == "M")
    grammar = files(__package__).joinpath("grammar.lark").read_text("utf-8")
    return lark.Lark(grammar.replace(r"\p{M}", marks), parser="lalr")


def _parse_tree(pattern: str) -> Any:
    parsing = _parser(pattern.isascii()).parse_interactive(pattern)
    opened: list[Any] = []
    try:
        for token in parsing.iter_parse():
            if token[0] == "(":
                opened.append(token)
                if len(opened) > DEEPEST_NESTING:
                    cause = f"more than {DEEPEST_NESTING} groups inside each other; flatten them"
                    raise PatternError(cause, pattern, token.start_pos or 0)
            elif token == ")" and opened:
                opened.pop()
        return parsing.feed_eof()
    except lark.UnexpectedInput as error:
        raise _explain(error, pattern, parsing.accepts(), opened) from None


def _explain(error: Any, pattern: str, accepted: set[str], opened: list[Any]) -> PatternError:
    token = getattr(error, "token", None)
    offset = len(pattern.rstrip()) if token == "" else error.pos_in_stream or 0
    character = pattern[offset : offset + 1]
    expected = (text for name, text in _EXPECTATIONS.items() if name in accepted)
    cause = next(expected, "this cannot stand here; quote it if it is a token")
    if token is None and character in CURLY_QUOTES:
        cause = "this is a curly quote; type a straight one, or put it inside straight ones"
    elif (named := re.match(r"\s*(\w+)\s*!?=", pattern)) and named[1] != "trigger":
        cause = "a test goes in brackets, as in [tag=NN]; an event begins with `trigger =`"
        offset = named.start(1)
    elif token == "" and opened and "RPAR" in accepted:
        cause, offset = "this `(` is never closed; add `)`", opened[-1].start_pos
    elif token == "" and "ARGUMENT_NAME" in accepted and pattern.strip():
        cause = "an event needs an argument, as in `agent = >nsubj`"
    elif token is None and character in ('"', "'", "/"):
        cause = f"this {character} is never closed; close it, or put it in quotes"
    elif opened and character in ("<", ">") and "RPAR" in accepted:
        cause = "an edge cannot stand in this group; close it first, or expand with (?^ ...)"
    return PatternError(cause, pattern, offset)


def _build(tree: Any, builder: Builder) -> Any:
    if not isinstance(tree, lark.Tree):
        return tree
    return getattr(builder, tree.data)(*[_build(child, builder) for child in tree.children])


def steps(tree: Any) -> int:
    """The tests and steps of a pattern, with its repeats written out."""
    inner = sum(map(steps, s.children(tree)))
    match tree:
        case s.Repeat(least=least, most=most):
            return (inner + 1) * max(1, least, most or 0)
        case s.HopGroup(least=least, most=most):
            return inner * (least + _ROUNDS_OF_AN_OPEN_GROUP if most is None else most)
        case s.Hop():
            return inner + _HOP_SIZE
    return max(inner, 1)
