"""The Odinson language: parse, compile, match."""

from wslabel.patterns.corpus import Corpus, index, read
from wslabel.patterns.errors import PatternError
from wslabel.patterns.matches import Capture, Match, Matches
from wslabel.patterns.pattern import Pattern

__all__ = ["Capture", "Corpus", "Match", "Matches", "Pattern", "PatternError", "index", "read"]
