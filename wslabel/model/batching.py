"""Group windows of like length, so that little time goes on padding."""

from collections.abc import Sequence

import numpy as np

from wslabel.model.windows import Integers, Window

_MAX_PADDING = 0.05  # of a full batch


def length_sorted_batches(
    windows: Sequence[Window], subwords: int, random: np.random.Generator | None = None
) -> list[list[Window]]:
    """Batches of at most `subwords` with their padding; a longer window goes alone.

    With `random`, the batches and their order differ from call to call.
    """
    lengths = [len(window.subwords) for window in windows]
    jitter = random.uniform(0.9, 1.1, len(windows)) if random else 1.0
    batches: list[list[Window]] = []
    shortest = longest = 0
    for index in np.argsort(np.multiply(lengths, jitter), kind="stable").tolist():
        longest = max(longest, lengths[index])
        size = len(batches[-1]) if batches else 0
        # A step of training keeps its size, which the learning rate was chosen for.
        is_wasteful = not random and size * (longest - shortest) > 2 * _MAX_PADDING * subwords
        if not batches or (size + 1) * longest > subwords or is_wasteful:
            batches.append([])
            shortest = longest = lengths[index]
        batches[-1].append(windows[index])
    return [batches[index] for index in random.permutation(len(batches))] if random else batches


def padded(
    batch: Sequence[Window], padding: int
) -> tuple[dict[str, Integers], tuple[Integers, Integers]]:
    """An encoder's inputs by name, and the row and column of each decided word's first subword."""
    lengths = np.array([len(window.subwords) for window in batch])
    is_text = np.arange(lengths.max()) < lengths[:, None]
    subwords = np.full(is_text.shape, padding, dtype=np.int64)
    subwords[is_text] = np.concatenate([window.subwords for window in batch])
    rows = np.repeat(np.arange(len(batch)), [len(window.words) for window in batch])
    columns = np.concatenate([window.starts for window in batch])
    return {"input_ids": subwords, "attention_mask": is_text.astype(np.int64)}, (rows, columns)
