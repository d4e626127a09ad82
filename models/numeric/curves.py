"""Smooth means of something by the length of the text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .kernel import Array
from .stored import Stored

_KNOTS = 12


@dataclass(eq=False)
class Curve(Stored):
    """Level beyond the lengths that it was fitted on."""

    log_lengths: Array
    means: Array

    @classmethod
    def fit(cls, words: Array, values: Array, weights: Array) -> Self:
        logs = np.log(words)
        lengths = np.linspace(logs[weights > 0].min(), logs[weights > 0].max(), _KNOTS)
        nearness = np.exp(-2 * (lengths[:, None] - logs) ** 2) * weights
        return cls(lengths, nearness @ values / nearness.sum(axis=1))

    def __call__(self, words: Array) -> Array:
        return np.interp(np.log(np.maximum(words, 1)), self.log_lengths, self.means)


@dataclass(eq=False)
class Usual(Stored):
    """What each author's own texts score, and how much that varies."""

    mean: Curve
    offsets: Array
    variance: Curve

    @classmethod
    def fit(cls, words: Array, values: Array, weights: Array, labels: Array, authors: int) -> Self:
        mean = Curve.fit(words, values, weights)
        rest = values - mean(words)
        # As if each author also had two texts that score like everyone's.
        offsets = np.bincount(labels, rest * weights, authors) / (np.bincount(labels, weights, authors) + 2)
        return cls(mean, offsets, Curve.fit(words, (rest - offsets[labels]) ** 2, weights))

    def deviations(self, words: Array, values: Array, labels: Array) -> Array:
        return (values - self.mean(words) - self.offsets[labels]) / np.sqrt(self.variance(words) + 1e-9)
