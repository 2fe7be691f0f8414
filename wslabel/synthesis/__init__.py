"""Examples in, rules out."""

from wslabel.synthesis.candidates import Candidate, candidates

__all__ = ["Candidate", "candidates"]
