"""Compare predicted spans with gold: relaxed and exact match, and the report of both."""

from wslabel.scoring.evaluation import evaluate
from wslabel.scoring.report import Report, Score, Scores

__all__ = ["Report", "Score", "Scores", "evaluate"]
