"""Examples in, rules out."""

from wslabel.synthesis.fitting.candidates import Candidate, candidates
from wslabel.synthesis.synthesize import synthesize

__all__ = ["Candidate", "candidates", "synthesize"]
