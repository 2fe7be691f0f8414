"""Small annotated worlds for rule learning, which need no spaCy pipeline."""

import re

from tests.support import annotated

_CLASSES = {
    "DET": "the a",
    "ADP": "in of by from near for at",
    "VERB": "saw took bought purchased left founded sued met causes follows rests",
    "ADV": "today again quietly",
    "PRON": "we she",
    "PUNCT": ". ,",
}
_POS = {word: pos for pos, words in _CLASSES.items() for word in words.split()}


def record(marked, edges=(), entities=False):
    """`[Ana Ruiz|PER]` is a span, and with `entities` also the tokens' entity."""
    text, spans, layer = "", [], []
    for inside, label, word in re.findall(r"\[([^|]+)\|([^]]+)]|(\S+)", marked):
        if inside:
            spans.append({"start": len(text), "end": len(text) + len(inside), "label": label})
        text += f"{inside or word} "
        layer += [label if inside and entities else "O"] * len((inside or word).split())
    text = text.strip()
    pos = " ".join(map(_part_of_speech, text.split()))
    own = annotated(text, edges, lemma=text.lower(), tag=pos, pos=pos, entity=" ".join(layer))
    for token in own["tokens"]:
        token["chunk"] = "O"
    return own | {"spans": spans}


def _part_of_speech(word):
    return _POS.get(word) or ("NUM" if word.isdigit() else "PROPN" if word.istitle() else "NOUN")
