"""Examples in, rules out."""

from wslabel.synthesis.candidates import Candidate, candidates
from wslabel.synthesis.synthesize import synthesize

__all__ = ["Candidate", "candidates", "synthesize"]
