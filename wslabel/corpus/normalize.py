"""How two spellings are compared: `plain` for most layers, `fold` for `norm`."""

import re
import unicodedata

_ASCII_LOOKALIKES = {
    "©": "(c)", "®": "(r)", "™": "(tm)", "`´‘’‚′‵": "'", "“”„": '"', "‐•‣⁃−◦": "-", "–": "--",
    "—": "---", "«《": "<<", "»》": ">>", "‹〈": "<", "›〉": ">", "æ": "ae", "œ": "oe", "×": "x",
    "ƒ": "f", "ˆ": "^", "⁄": "/", "←": "<-", "→": "->", "↔": "<->", "⇐": "<=", "⇒": "=>",
    "⇔": "<=>", "ł": "l",
}  # fmt: skip
_REPLACEMENTS = {ord(old): new for olds, new in _ASCII_LOOKALIKES.items() for old in olds}
_ACCENTS_AND_INVISIBLES = re.compile(
    "[\u0300-\u036f\u00ad\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff]"
)


def plain(text: str) -> str:
    """Unicode NFKC: one spelling for characters that are the same, with case kept."""
    return unicodedata.normalize("NFKC", text)


def fold(text: str) -> str:
    """Ignore case, accents, invisible characters and the style of quotes and dashes.

    >>> fold("Voß’s CAFÉ")
    "voss's cafe"
    """
    if text.isascii():
        return text.lower().replace("`", "'")
    # Replace twice: NFKD destroys some of the characters, and brings out others.
    decomposed = unicodedata.normalize("NFKD", text.translate(_REPLACEMENTS)).casefold()
    return plain(_ACCENTS_AND_INVISIBLES.sub("", decomposed.translate(_REPLACEMENTS)))


def normalize(layer: str, value: str) -> str:
    return fold(value) if layer == "norm" else plain(value)
