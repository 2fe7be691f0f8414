"""Rules, aggregator, tagger and their union, saved as one folder."""

from wslabel.extractor.extractor import Extractor, load
from wslabel.extractor.training import train

__all__ = ["Extractor", "load", "train"]
