"""The log loss of a choice among candidates, whose number differs from text to text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quillprint.models.numeric.arrays import bounds_of, owners
from quillprint.models.numeric.kernel import Array


@dataclass(frozen=True)
class Choices:
    """Rows of alternatives end to end, and the true one of each row."""

    bounds: Array
    true: Array

    def loss(self, logits: Array, weights: Array) -> tuple[float, Array]:
        rows = owners(self.bounds)
        logits = logits - np.maximum.reduceat(logits, self.bounds[:-1])[rows]
        odds = np.exp(logits)
        totals = np.add.reduceat(odds, self.bounds[:-1])
        gradient = odds * (weights / totals)[rows]
        gradient[self.true] -= weights
        return float(weights @ (np.log(totals) - logits[self.true])), gradient

    @classmethod
    def of(cls, sizes: Array, true: Array) -> Self:
        bounds = bounds_of(sizes)
        return cls(bounds, bounds[:-1] + true)
