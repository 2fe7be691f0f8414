"""Translate a token pattern of spaCy's Matcher into the pattern language."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from itertools import groupby
from typing import Any

from wslabel.errors import WslabelError
from wslabel.lean_imports import import_spacy
from wslabel.patterns.parser import quote

_LAYERS = {
    **{"ORTH": "word", "TEXT": "word", "LOWER": "norm", "LEMMA": "lemma", "POS": "pos"},
    **{"TAG": "tag", "DEP": "incoming", "ENT_TYPE": "entity"},
}
_UNCASED = r"[^\p{Lu}\p{Ll}\p{Lt}]"
_FLAGS = {
    "IS_ALPHA": r"\pL+",
    "IS_ASCII": r"[\x00-\x7f]+",
    "IS_CURRENCY": r"\p{Sc}+",
    "IS_DIGIT": r"\d+",
    "IS_LOWER": r"[^\p{Lu}\p{Lt}]*\p{Ll}[^\p{Lu}\p{Lt}]*",
    "IS_PUNCT": r"\pP+",
    "IS_SPACE": r"\s+",
    "IS_TITLE": rf"{_UNCASED}*\p{{Lu}}\p{{Ll}}*({_UNCASED}+\p{{Lu}}\p{{Ll}}*)*{_UNCASED}*",
    "IS_UPPER": r"[^\p{Ll}\p{Lt}]*\p{Lu}[^\p{Ll}\p{Lt}]*",
    "LIKE_EMAIL": r"[a-zA-Z0-9_.+-]+@[a-zA-Z0-9-]+\.[a-zA-Z0-9.-]+",
}
_SHAPES = {"X": r"\p{Lu}", "x": r"[\p{Ll}\p{Lo}\p{Lm}]", "d": r"\d"}
_LENGTHS = {"==": "{%d}", ">=": "{%d,}", "<=": "{0,%d}", ">": "{%d,}.", "<": "{0,%d}"}
_REPEAT = re.compile(r"[?*+]|\{(\d+|\d+,\d*|,\d+)\}|")
_WAY_OUT = (
    "Rewrite the pattern, or put it in a spaCy pipeline that votes through "
    "wslabel.plugins.spacy.from_pipeline."
)


def translate(tokens: Sequence[Mapping[str, Any]]) -> str:
    """The same match, within a sentence.

    >>> translate([{"LOWER": {"IN": ["in", "at"]}}, {"POS": "PROPN", "OP": "+"}])
    '[(norm=in | norm=at)] [pos=PROPN]+'
    """
    return " ".join(_token({key.upper(): value for key, value in t.items()}) for t in tokens)


def _token(token: dict[str, Any]) -> str:
    operator = str(token.pop("OP", ""))
    if _is_white_space(token) and operator not in ("?", "*", "!"):
        raise WslabelError(f"white space is never a token here. {_WAY_OUT}")
    tests = " & ".join(test for key, value in token.items() for test in _tests(key, value))
    if operator == "!" and tests:
        return f"[!({tests})]"
    if not _REPEAT.fullmatch(operator):
        raise WslabelError(f"the OP {operator!r} is unknown. Use !, ?, +, * or {{n,m}}.")
    return f"[{tests}]{operator}"


def _is_white_space(token: dict[str, Any]) -> bool:
    spelled = (token.get(key) for key in ("ORTH", "TEXT", "LOWER"))
    return token.get("IS_SPACE") is True or any(isinstance(w, str) and w.isspace() for w in spelled)


def _tests(key: str, value: Any) -> Iterator[str]:
    conditions = value if isinstance(value, dict) else {"==": value}
    for condition, operand in conditions.items():
        match condition.upper(), operand:
            case "==", _:
                yield _equal(key, operand)
            case "!=", _:
                yield f"!({_equal(key, operand)})"
            case "IN" | "NOT_IN" as membership, [_, *_]:
                options = " | ".join(_equal(key, option) for option in operand)
                yield f"{'!' * (membership == 'NOT_IN')}({options})"
            case "REGEX", str(regex) if key in _LAYERS:
                yield _fits(_LAYERS[key], f".*(?:{regex}).*")  # spaCy searches
            case comparison, int(length) if key == "LENGTH" and comparison in _LENGTHS:
                yield _fits("word", "." + _LENGTHS[comparison] % (length - (comparison == "<")))
            case _:
                raise WslabelError(f"{key} with this {condition} has no counterpart. {_WAY_OUT}")


def _equal(key: str, value: Any) -> str:
    match key, value:
        case "DEP", "ROOT":
            return "!incoming=/.+/"
        case _, str(text) if key in _LAYERS:
            return f"{_LAYERS[key]}={quote(text or 'O' * (key == 'ENT_TYPE'))}"
        case "SHAPE", str(shape):
            runs = ((kind, len([*run])) for kind, run in groupby(shape))
            # A shape shows at most four of a kind.
            parts = (f"{_SHAPES.get(k, re.escape(k))}{{{n}{',' * (n >= 4)}}}" for k, n in runs)
            return _fits("word", "".join(parts))
        case "LENGTH", int(length):
            return _fits("word", f".{{{length}}}")
        case _, bool(holds) if key in _FLAGS:
            return "!" * (not holds) + _fits("word", _FLAGS[key])
        case "LIKE_NUM" | "IS_STOP", bool(holds):
            return "!" * (not holds) + _fits("norm", _english(key))
    raise WslabelError(f"{key} with this value has no counterpart. {_WAY_OUT}")


def _english(flag: str) -> str:
    import_spacy()
    if flag == "IS_STOP":
        return "|".join(map(re.escape, sorted(import_module("spacy.lang.en").STOP_WORDS)))
    lists = import_module("spacy.lang.en.lex_attrs")
    number, words = r"[.,]*\d[\d.,]*", "|".join([*lists._num_words, *lists._ordinal_words])
    return rf"[-+±~]?({number}(/{number}|st|nd|rd|th)?|({words})[.,]*)"


def _fits(layer: str, regex: str) -> str:
    escaped = re.sub(r"\\.|/", lambda part: r"\/" if part[0] == "/" else part[0], regex)
    return f"{layer}=/{escaped}/"
