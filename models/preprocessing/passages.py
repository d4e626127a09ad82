"""Cutting texts into passages of about one length, which is what the signals learn from and score."""

import numpy as np

from ..numeric.arrays import bounds_of, owners
from ..numeric.kernel import Array

PASSAGE_TOKENS = 600
"""About 500 words."""


def cut(bounds: Array, size: int = PASSAGE_TOKENS) -> tuple[Array, Array]:
    """The passages' token bounds, and the first passage of each text. An empty text has none."""
    lengths = np.diff(bounds)
    pieces = np.maximum(np.round(lengths / size).astype(np.int64), lengths > 0)
    firsts = bounds_of(pieces)
    text = owners(firsts)
    place = np.arange(firsts[-1]) - firsts[text]
    return np.append(bounds[text] + lengths[text] * place // pieces[text], bounds[-1]), firsts
