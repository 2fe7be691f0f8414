"""Find the originals in texts, with a named-entity model and by their shapes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from wslabel.anonymizer.mentions import ORG, PERSON, PLACE, UNREAD, WORD, Mention, key_of
from wslabel.anonymizer.shapes import find_shapes
from wslabel.anonymizer.vocabulary import Vocabulary
from wslabel.corpus import as_corpus
from wslabel.corpus.normalize import plain
from wslabel.errors import WslabelError
from wslabel.model.decoding import Prediction
from wslabel.model.recognizer import Recognizer
from wslabel.output import PathLike

Words = list[regex.Match[str]]

# A name that stays is worse than a word that goes, so a small chance is enough.
THRESHOLD = 0.05
_KINDS = {
    **dict.fromkeys(["PER", "PERS", "PERSON"], PERSON),
    **dict.fromkeys(["ORG", "ORGANIZATION", "ORGANISATION"], ORG),
    **dict.fromkeys(["LOC", "LOCATION", "GPE", "FAC", "PLACE"], PLACE),
}
_FOREIGN = r"[\p{L}--\p{Latin}--\p{Common}]"
# One Greek letter is a symbol, and one Chinese character may be a name.
_OTHER_SCRIPT = regex.compile(rf"(?V1)(?:{_FOREIGN}\p{{M}}*+\h?){{2,}}+|[\p{{Han}}\p{{Hangul}}]")
_INSIDE_A_NAME = regex.compile(r"[-‐'’ ]?|(?<=\b\p{Lu})\. ?")
_PART_OF_A_TITLE = regex.compile(r"[A-Za-z]|DR|MRS?|PROF")  # such as the D of Ph.D.


class Finder:
    def __init__(self, model: PathLike, threshold: float = THRESHOLD) -> None:
        self.recognizer, self.threshold = Recognizer(model), threshold
        labels = self.recognizer.labels
        self._kinds = {label: _KINDS[label.upper()] for label in labels if label.upper() in _KINDS}
        if missing := {PERSON, ORG, PLACE} - {*self._kinds.values()}:
            raise WslabelError(
                f"The model {model} has no label for {min(missing)}, only {', '.join(labels)}. "
                "Name one that finds PER, ORG and LOC."
            )
        self.vocabulary = Vocabulary(self.recognizer.tokenizer)

    def find(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Each text's mentions, in no order. They may overlap."""
        inputs = [
            (number, words, spelling)
            for number, sentences in enumerate(_sentences(texts))
            for words in sentences
            for spelling in self.vocabulary.readings([plain(word[0]) for word in words])
        ]
        predictions = self.recognizer.predict(
            [spelling for *_, spelling in inputs], self._kinds, self.threshold
        )
        named: list[list[Mention]] = [[] for _ in texts]
        for (number, words, _), own in zip(inputs, predictions):
            named[number] += self._mentions(words, own)
        return [*map(self._with_shapes, texts, named)]

    def _mentions(self, words: Words, predictions: list[Prediction]) -> list[Mention]:
        """Without marks at their ends. A person is whole even where the model cut `J. Li`."""
        mentions: list[Mention] = []
        for first, end, label, _ in predictions:
            proper = [word for word in words[first:end] if key_of(word[0])]
            if not proper:
                continue
            text, start, kind = words[0].string, proper[0].start(), self._kinds[label]
            follows_person = mentions and mentions[-1].kind == kind == PERSON
            if follows_person and _INSIDE_A_NAME.fullmatch(text, mentions[-1].end, start):
                start = mentions.pop().start
            if kind == PERSON or not _PART_OF_A_TITLE.fullmatch(text, start, proper[-1].end()):
                mentions.append(Mention(start, proper[-1].end(), kind))
        return mentions

    def _with_shapes(self, text: str, named: list[Mention]) -> list[Mention]:
        """What the model sees inside an address, such as `edu`, is no name to look for."""
        shapes = [*find_shapes(text)]
        if not self.vocabulary.knows_other_scripts:
            for run in _OTHER_SCRIPT.finditer(text):
                shapes.append(Mention(run.start(), run.start() + len(run[0].rstrip()), UNREAD))
        covered = bytearray(len(text))
        for start, end, _ in shapes:
            covered[start:end] = b"\1" * (end - start)
        return shapes + [name for name in named if 0 in covered[name.start : name.end]]


def _sentences(texts: Sequence[str]) -> Iterator[list[Words]]:
    """By text. Their words are finer than tokens, so that `anti-Bush` is two decisions."""
    for shard in as_corpus(texts).shards:
        for document in shard.tokenized_documents():
            cuts = [*(start for start, _ in document.sentences or ()), len(document.text)]
            yield [[*WORD.finditer(document.text, *bounds)] for bounds in pairwise(cuts)]
