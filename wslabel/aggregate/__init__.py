"""Votes in, weak labels out."""

from wslabel.aggregate.aggregator import AGGREGATORS, Aggregator, fit_aggregator
from wslabel.aggregate.weak_labels import WeakLabels

__all__ = ["AGGREGATORS", "Aggregator", "WeakLabels", "fit_aggregator"]
