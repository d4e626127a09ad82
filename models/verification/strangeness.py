"""How much worse than usual even the closest author's language model predicts a text: the mark of another genre."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..numeric.kernel import Array
from ..trials import Trials
from .leads import Curve

_FADE = 1.5
"""In standard deviations: the least at which a ratio starts to fade, and how many more take it to 1."""
_ORDINARY = 0.985
"""At least this share of a corpus's own texts keep their whole ratio."""
_LEAST_DEVIATION = 0.05


@dataclass(frozen=True)
class Strangeness:
    signal: int
    usual: Curve
    """On texts of the corpus's kind, for the closest author who did not write them."""
    deviation: Curve
    ordinary: float = _FADE

    @classmethod
    def fit(cls, trials: Trials, signal: int, false: Array, weights: Array) -> Self:
        closest = _closest(trials.scores[:, :, signal], false)
        usual = Curve.fit(trials.words, closest, weights)
        # The mean absolute deviation heeds a few odd texts less, and is 0.8 of a normal curve's standard deviation.
        fitted = cls(signal, usual, Curve.fit(trials.words, np.abs(closest - usual(trials.words)) / 0.8, weights))
        own = fitted._deviations(trials.scores, trials.words, trials.present)[~trials.outsider]
        return replace(fitted, ordinary=max(_FADE, np.quantile(own, _ORDINARY, method="lower")))

    def trust(self, scores: Array, words: Array, present: Array) -> Array:
        """For each text, the share of its log ratio that stands."""
        return np.interp(self._deviations(scores, words, present) - self.ordinary, [0, _FADE], [1, 0])

    def _deviations(self, scores: Array, words: Array, present: Array) -> Array:
        shortfall = self.usual(words) - _closest(scores[:, :, self.signal], present)
        return shortfall / np.maximum(self.deviation(words), _LEAST_DEVIATION)


def _closest(scores: Array, among: Array) -> Array:
    return np.where(among, scores, -np.inf).max(axis=1)
