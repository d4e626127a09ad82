"""Cosine Delta (Smith and Aldridge 2011) to each author's mean: weak on passages, strong on whole books."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ..features.batch import Batch, Known
from ..features.vocabulary import Vocabulary, commonest
from ..numeric.clusters import unit_rows
from ..numeric.kernel import Array
from ..numeric.lanes import table_of
from ..numeric.sparse import dense_product, membership
from ..numeric.z_scores import lengths
from .signal import Signal, Units
from .tracing import Pair, Traced

_WORDS = 2000
_PASSAGE_WORDS = 500


@dataclass(eq=False)
class Delta(Signal):
    name, label = "delta", "Cosine Delta"
    means: Array
    precisions: Array
    """One over each word's standard deviation among the works."""
    profiles: Array
    """A `table` with a unit column of z-scores for each author."""
    at_centre: Array
    """The profiles' products with the mean rates, in standard deviations."""

    @classmethod
    def applies(cls, known: Known) -> bool:
        return known.kind.in_works

    @classmethod
    def fit(cls, known: Known, rows: Array) -> Self:
        _, firsts, works = np.unique(known.works[rows], return_index=True, return_inverse=True)
        rates = _rates(known, Units(rows, membership(works, len(firsts))))
        labels = known.labels[rows][firsts]
        shares = 1 / np.bincount(labels)[labels]
        by_author = (membership(labels, known.authors, shares) @ rates).toarray()
        means = by_author.sum(axis=0, dtype=float) / shares.sum()
        # A passage's own sampling noise is added, since a few works can agree on a word by chance.
        variances = shares @ rates.power(2) / shares.sum() - means**2 + means / _PASSAGE_WORDS
        precisions = np.where(variances > 1e-14, np.maximum(variances, 1e-14) ** -0.5, 0)
        profiles = unit_rows((by_author - means.astype(np.float32)) * precisions.astype(np.float32))
        return cls(means, precisions, table_of(profiles.T), profiles @ (means * precisions).astype(np.float32))

    def score(self, batch: Batch, units: Units) -> Array:
        scaled = _rates(batch, units)
        scaled.data *= self.precisions[scaled.indices]
        products = dense_product(scaled, np.arange(scaled.shape[0]), self.profiles)[:, : len(self.at_centre)]
        return (products - self.at_centre) / lengths(scaled.astype(float), self.means * self.precisions)[:, None]

    def contributions(self, traced: Traced, pair: Pair) -> Array:
        texts = traced.texts
        columns = traced.batch.learned(Vocabulary).columns(texts.spellings)[texts.ids]
        weights = self.precisions * pair.difference(self.profiles)
        found = np.zeros(len(columns))
        for (first, last), words in zip(pairwise(texts.bounds), np.maximum(texts.word_counts, 1), strict=True):
            tokens = first + np.flatnonzero((columns[first:last] >= 0) & (columns[first:last] < len(weights)))
            scores = (np.bincount(columns[tokens], minlength=len(weights)) / words - self.means) * self.precisions
            found[tokens] = weights[columns[tokens]] / words / max(np.linalg.norm(scores), 1e-6)
        return found


def _rates(batch: Batch, units: Units) -> csr_array:
    counts = units.counts(commonest(batch, _WORDS))
    counts.data /= np.repeat(units.total(batch.tokens.word_counts), np.diff(counts.indptr))
    return counts
