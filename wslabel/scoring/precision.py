"""A rule's precision, estimated from some of its extractions that were checked."""

from math import sqrt

from wslabel.scoring.report import Interval

_Z = 1.959964  # 95%


def wilson_interval(right: int, checked: int) -> Interval:
    """Unlike the normal approximation, it stays honest for few checks, and when all are right.

    >>> [round(bound, 3) for bound in wilson_interval(5, 5)], wilson_interval(0, 0)
    ([0.566, 1.0], (0.0, 1.0))
    """
    centre = right + _Z**2 / 2
    reach = _Z * sqrt(right * (checked - right) / max(checked, 1) + _Z**2 / 4)
    low, high = (round((centre + sign * reach) / (checked + _Z**2), 12) for sign in (-1, 1))
    return max(0.0, low), min(1.0, high)
