"""A pattern in plain English, for people who do not read patterns."""

from wslabel.patterns.english.phrases import in_english
from wslabel.patterns.english.words import listing

__all__ = ["in_english", "listing"]
