"""Votes in, weak labels out."""

from wslabel.aggregate.aggregator import AGGREGATORS, Aggregator, fit_aggregator, parts_to_fit
from wslabel.aggregate.weak_labels import WeakLabels

__all__ = ["AGGREGATORS", "Aggregator", "WeakLabels", "fit_aggregator", "parts_to_fit"]
