"""Group windows of like length, so that little time goes on padding."""

from collections.abc import Sequence

import numpy as np

from wslabel.model.windows import Window


def length_sorted_batches(
    windows: Sequence[Window], subwords: int, random: np.random.Generator | None = None
) -> list[list[Window]]:
    """Batches of at most `subwords` with their padding; a longer window goes alone.

    With `random`, the batches and their order differ from call to call.
    """
    lengths = [len(window.subwords) for window in windows]
    jitter = random.uniform(0.9, 1.1, len(windows)) if random else 1.0
    batches: list[list[Window]] = []
    longest = 0
    for index in np.argsort(np.multiply(lengths, jitter), kind="stable").tolist():
        longest = max(longest, lengths[index])
        if not batches or (len(batches[-1]) + 1) * longest > subwords:
            batches.append([])
            longest = lengths[index]
        batches[-1].append(windows[index])
    return [batches[index] for index in random.permutation(len(batches))] if random else batches
