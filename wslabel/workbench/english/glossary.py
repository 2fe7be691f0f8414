"""Everyday names for tags, entity types, edge labels and common regexes."""

import re

_PENN_TAGS = {
    "NN": "singular noun", "NNS": "plural noun", "NNP": "proper noun",
    "NNPS": "plural proper noun", "JJ": "adjective", "JJR": "comparative adjective",
    "JJS": "superlative adjective", "RB": "adverb", "RBR": "comparative adverb",
    "RBS": "superlative adverb", "VB": "plain verb", "VBD": "past-tense verb",
    "VBG": "-ing verb", "VBN": "past participle", "VBP": "present-tense verb",
    "VBZ": "verb in -s", "MD": "modal verb", "DT": "determiner", "PDT": "predeterminer",
    "IN": "preposition", "CC": "conjunction", "CD": "number", "PRP": "pronoun",
    "PRP$": "possessive pronoun", "POS": "possessive ending", "RP": "particle",
    "WDT": "question determiner", "WP": "question pronoun", "WRB": "question adverb",
    "UH": "interjection", "FW": "foreign word", "SYM": "symbol", "HYPH": "hyphen",
    "TO": "infinitive marker", ",": "comma", ".": "sentence-ending mark", ":": "colon",
    "$": "currency sign", "-LRB-": "opening bracket", "-RRB-": "closing bracket",
    "``": "opening quote", "''": "closing quote", "EX": "dummy subject", "LS": "list marker",
    "WP$": "question possessive", "AFX": "word part", "NFP": "stray mark", "ADD": "link",
    "XX": "unknown word",
}  # fmt: skip
_UNIVERSAL_TAGS = {
    "ADJ": "adjective", "ADP": "preposition", "ADV": "adverb", "AUX": "auxiliary verb",
    "CCONJ": "conjunction", "DET": "determiner", "INTJ": "interjection", "NOUN": "noun",
    "NUM": "number", "PART": "particle", "PRON": "pronoun", "PROPN": "proper noun",
    "PUNCT": "punctuation mark", "SCONJ": "subordinating conjunction", "SYM": "symbol",
    "VERB": "verb",
}  # fmt: skip
ENTITIES = {
    "PERSON": "a person's name", "GPE": "a place name", "LOC": "a region's or landform's name",
    "ORG": "an organization's name", "NORP": "a nationality or group",
    "FAC": "a building's name", "DATE": "a date", "TIME": "a time", "MONEY": "a sum of money",
    "PERCENT": "a percentage", "QUANTITY": "a quantity", "CARDINAL": "a number",
    "ORDINAL": "an ordinal", "PRODUCT": "a product's name", "EVENT": "an event's name",
    "WORK_OF_ART": "a title", "LAW": "a law's name", "LANGUAGE": "a language's name",
}  # fmt: skip

# By layer and value. Each is a noun phrase that becomes plural by an `s` on `word`, or at its end.
KINDS = {
    "tag": _PENN_TAGS,
    "pos": _UNIVERSAL_TAGS,
    "entity": {
        "O": "word outside names",
        **{name: f"word of {meaning}" for name, meaning in ENTITIES.items()},
    },
    "chunk": {
        "B-NP": "word that opens a noun phrase",
        "I-NP": "word inside a noun phrase",
        "O": "word outside noun phrases",
    },
}
ROLES = {
    "nsubj": "subject", "nsubjpass": "passive subject", "dobj": "object", "obj": "object",
    "iobj": "indirect object", "dative": "indirect object", "pobj": "object",
    "prep": "preposition", "amod": "adjective", "advmod": "adverb", "det": "determiner",
    "compound": "modifying noun", "appos": "apposition", "conj": "next list item",
    "poss": "owner", "nummod": "number", "attr": "complement", "acomp": "complement",
    "agent": "agent", "npadvmod": "noun modifier", "nmod": "noun modifier", "obl": "complement",
    "ccomp": "reported clause", "xcomp": "following verb", "advcl": "side clause",
    "acl": "describing clause", "relcl": "relative clause", "pcomp": "complement",
    "oprd": "complement", "csubj": "subject clause", "csubjpass": "subject clause",
    "aux": "helping verb", "auxpass": "helping verb", "cop": "linking verb", "neg": "negation",
    "cc": "conjunction", "preconj": "conjunction", "mark": "linking word", "prt": "particle",
    "case": "case marker", "predet": "predeterminer", "quantmod": "quantifier",
    "punct": "punctuation", "expl": "dummy subject", "intj": "interjection",
    "parataxis": "aside", "meta": "aside", "dep": "dependent",
}  # fmt: skip

_REST = r"(?:\.|\\w|\[a-z\]|\\p\{Ll?\})[*+]"
_TAG_FAMILIES = {"N": "noun", "NN": "noun", "NNP": "proper noun", "V": "verb", "VB": "verb"}
_TAG_FAMILIES |= {"J": "adjective", "JJ": "adjective", "RB": "adverb", "PRP": "pronoun"}
_SHAPES = {
    rf"(?:\[A-Z\]|\\p\{{Lu\}}){_REST}": "capitalized word",
    r"(?:\[A-Z\]|\\p\{Lu\})(?:\+|\{2,\})": "word in capitals",
    r"(?:\[a-z\]|\\p\{Ll\})\+": "word in lower case",
    r"(?:\\d|\[0-9\])\+": "number",
    r"(?:\\d|\[0-9\])\{(\d+)\}": r"\1-digit number",
    rf"{_REST}(\w+)": "word ending in “\\1”",
    rf"(\w+){_REST}": "word beginning with “\\1”",
}


def regex_kind(source: str, layer: str) -> str | None:
    """What a regex stands for, if it is one of the usual ones.

    >>> regex_kind(".+ly", "norm"), regex_kind("VB.*", "tag"), regex_kind("x(y|z)", "word")
    ('word ending in “ly”', 'verb', None)
    """
    if layer == "tag":
        return _TAG_FAMILIES.get(re.sub(r"(\.[*?]|S\?)$", "", source))
    fits = ((re.fullmatch(shape, source), kind) for shape, kind in _SHAPES.items())
    return next((fit.expand(kind) for fit, kind in fits if fit), None)
