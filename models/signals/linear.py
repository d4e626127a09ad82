"""Linear SVMs over n-gram views: all five, and those that show style alone."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..features.batch import Batch, Feature, Known
from ..features.views import StyleViews, Views
from ..numeric.kernel import Array
from ..numeric.svm import Svm
from .signal import Signal, Units

_COST, _MESSAGE_COST = 10, 5
_MARGIN_POWER = 0.6


@dataclass(eq=False)
class Linear(Signal):
    name = "linear"
    views: ClassVar[type[Feature[csr_array]]] = Views
    svm: Svm

    @classmethod
    def fit(cls, known: Known, rows: Array) -> Self:
        # A model that has met only whole passages is biased on short texts, so it learns from their snippets too.
        snippets = np.flatnonzero(np.isin(known.parents, rows))
        # Many rows converge in few sweeps, and few rows cost little.
        sweeps = int(np.clip(1500 // len(rows), 4 if known.messages else 3, 8))
        passages, rows = len(rows), np.append(rows, known.size + snippets)
        labels, lengths = known.labels[rows], np.diff(known.tokens.bounds)[rows]
        # Any message counts as one text. In prose, a row that is shorter than the usual passage counts for less.
        usual = np.quantile(lengths[:passages], 0.25, weights=lengths[:passages], method="inverted_cdf")
        worth = np.ones(len(rows)) if known.messages else np.sqrt(np.minimum(lengths / usual, 1))
        amounts = np.bincount(labels[:passages], worth[:passages] ** 2)
        shares = amounts[labels] / amounts[amounts > 0].mean()
        costs = (_MESSAGE_COST if known.messages else _COST) * worth**2 / shares
        # With far more features than passages every margin is met, so costs alone leave the author with the most
        # text ahead. Asking a wider margin of those with little text evens that out.
        margins = worth * np.maximum(shares, 0.1) ** (0 if known.messages else -_MARGIN_POWER)
        svm = Svm.train(known.of(cls.views), rows, labels, known.authors, costs=costs, margins=margins, sweeps=sweeps)
        return cls(svm)

    def score(self, batch: Batch, units: Units) -> Array:
        return units.mean(batch, self.svm.scores(batch.of(self.views), units.rows))


class Style(Linear):
    name = "style"
    views = StyleViews
