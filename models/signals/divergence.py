"""How far a text's rates of the commonest patterns lie from an author's, beyond what chance would give.

It is the chi-squared distance of Kilgarriff's "Comparing Corpora" (2001), less its expectation for two samples from one
source. So it is near 0 for the same rates whatever the lengths, and means something with nobody else to compare with.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from ..features.batch import Batch, Feature, Known
from ..features.counts import MaskedWords
from ..numeric.arrays import owners
from ..numeric.kernel import Array
from ..numeric.sparse import keep_columns, membership
from .signal import Signal, Units
from .tracing import Pair, Traced

_PATTERNS = 300


@dataclass(eq=False)
class CommonPatterns(Feature[csr_array]):
    """Counts of the commonest n-grams of function words and marks."""

    columns: Array
    rates: Array

    @classmethod
    def learn(cls, known: Known) -> tuple[Self, None]:
        totals = np.zeros(len(known.learned(MaskedWords).ngrams))
        for rows in known.split(np.arange(known.size)):
            counts, places = known.rows_of(MaskedWords, rows)
            totals += np.bincount(places, minlength=counts.shape[0]).astype(float) @ counts
        common = np.flatnonzero(totals >= np.sort(totals)[-_PATTERNS:][0])
        chosen = common[np.lexsort((known.learned(MaskedWords).ngrams.table.keys[common], -totals[common]))][:_PATTERNS]
        columns = np.full(len(totals), -1, np.int32)
        columns[chosen] = np.arange(len(chosen))
        return cls(columns, (totals[chosen] + 0.5) / known.tokens.bounds[known.size]), None

    def describe(self, batch: Batch) -> csr_array:
        parts = batch.split(np.arange(len(batch.tokens)))
        described = (batch.part(rows) if len(parts) > 1 else batch for rows in parts)
        counts = [keep_columns(part.of(MaskedWords), self.columns, len(self.rates)) for part in described]
        return vstack(counts, "csr") if len(counts) > 1 else counts[0]


@dataclass(eq=False)
class Divergence(Signal):
    name, label = "divergence", "Rates of common words"
    rates: Array
    """By n-gram and author."""
    squares: Array

    @classmethod
    def fit(cls, known: Known, rows: Array) -> Self:
        labels, weights = known.labels[rows], 1 / known.learned(CommonPatterns).rates
        sizes = np.maximum(np.bincount(labels, np.diff(known.tokens.bounds)[rows], known.authors), 1)
        rates = (membership(labels, known.authors) @ known.of(CommonPatterns)[rows]).toarray().T / sizes
        return cls(rates, weights @ (rates**2 - rates / sizes))

    def score(self, batch: Batch, units: Units) -> Array:
        usual, sizes = batch.learned(CommonPatterns).rates, units.total(np.diff(batch.tokens.bounds))[:, None]
        rates = units.counts(batch.of(CommonPatterns)).toarray() / sizes
        squares = (rates**2 - rates / sizes) @ (1 / usual)
        return (2 * (rates / usual) @ self.rates - squares[:, None] - self.squares) / usual.sum()

    def contributions(self, traced: Traced, pair: Pair) -> Array:
        common, (stream, tokens) = traced.batch.learned(CommonPatterns), traced.stream(MaskedWords)
        each_use = np.append(2 * pair.difference(self.rates) / common.rates / common.rates.sum(), 0)[common.columns]
        ngrams, bounds = traced.batch.learned(MaskedWords).ngrams, traced.texts.bounds
        by_token = traced.by_token(tokens, ngrams.spread(each_use, ngrams.longest(stream)))
        return by_token / np.diff(bounds)[owners(bounds)]
