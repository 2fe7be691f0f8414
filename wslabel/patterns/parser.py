"""Pattern text in, syntax tree out."""

import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import lark

from wslabel.patterns import syntax as s
from wslabel.patterns.builder import Builder
from wslabel.patterns.errors import PatternError

DEEPEST_NESTING = 50
LARGEST_PATTERN = 100_000  # tests and steps, with repeats written out
LONGEST_PATTERN = 1_000_000  # characters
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
    if _size(tree) > LARGEST_PATTERN:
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
                    raise PatternError(cause, pattern, token.start_pos)
            elif token == ")" and opened:
                opened.pop()
        return parsing.feed_eof()
    except lark.UnexpectedInput as error:
        ended = getattr(error, "token", None) == ""
        offset = len(pattern.rstrip()) if ended else error.pos_in_stream or 0
        accepted = parsing.accepts()
        cause = next((text for name, text in _EXPECTATIONS.items() if name in accepted), "")
        if ended and opened and "RPAR" in accepted:
            cause, offset = "this `(` is never closed; add `)`", opened[-1].start_pos
        elif pattern[offset : offset + 1] in ('"', "'", "/") and not hasattr(error, "token"):
            cause = f"this {pattern[offset]} is never closed; close it, or put it in quotes"
        elif opened and pattern[offset : offset + 1] in ("<", ">") and "LSQB" in accepted:
            cause = "an edge cannot stand in this group; close it first, or expand with (?^ ...)"
        raise PatternError(cause or "expected `)`, `|` or `&`", pattern, offset) from None


def _build(tree: Any, builder: Builder) -> Any:
    if not isinstance(tree, lark.Tree):
        return tree
    return getattr(builder, tree.data)(*[_build(child, builder) for child in tree.children])


def _size(tree: Any) -> int:
    inner = sum(map(_size, s.children(tree)))
    match tree:
        case s.Repeat(least=least, most=most):
            return (inner + 1) * max(1, least, most or 0)
        case s.HopGroup(least=least, most=most):
            return inner * (least + _ROUNDS_OF_AN_OPEN_GROUP if most is None else most)
        case s.Hop():
            return inner + _HOP_SIZE
    return max(inner, 1)
