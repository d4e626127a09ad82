"""Linear models over n-gram views: all five, and those that show style alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..features.batch import Batch, Feature, Known
from ..features.views import VIEWS, StyleViews, Views, by_profiles
from ..numeric.kernel import Array
from ..numeric.profiles import Directions, Profiles
from ..numeric.sparse import unit_of
from ..numeric.svm import Block, Svm
from .signal import Signal, Units
from .tracing import Pair, Traced

_MARGIN_POWER = 0.6
_MOST_CHARACTERS_HELD = 28_000_000
"""Their vectors take about 27 bytes each."""
_SAMPLED, _SAMPLED_AN_AUTHOR, _COHORT = 2000, 12, 2000


@dataclass(eq=False)
class Linear(Signal):
    name, label = "linear", "Words and characters"
    views: ClassVar[type[Feature[csr_array]]] = Views
    model: Svm | Profiles

    @classmethod
    def fit(cls, known: Known, rows: Array) -> Self:
        known.learned(cls.views)
        with known.alone():
            return cls(cls._profiles(known, rows) if by_profiles(known) else cls._svm(known, rows))

    @classmethod
    def _svm(cls, known: Known, rows: Array) -> Svm:
        # A model that has met only whole passages is biased on short texts, so it learns from their snippets too.
        snippets = np.flatnonzero(np.isin(known.parents, rows))
        # Many rows converge in few sweeps, and few rows cost little.
        sweeps = int(np.clip(1500 // len(rows), known.kind.fewest_sweeps, 8))
        passages, rows = len(rows), np.append(rows, known.size + snippets)
        labels, lengths = known.labels[rows], np.diff(known.tokens.bounds)[rows]
        # Any message counts as one text. In prose, a row that is shorter than the usual passage counts for less.
        usual = np.quantile(lengths[:passages], 0.25, weights=lengths[:passages], method="inverted_cdf")
        worth = np.ones(len(rows)) if known.kind.varies_in_length else np.sqrt(np.minimum(lengths / usual, 1))
        amounts = np.bincount(labels[:passages], worth[:passages] ** 2)
        shares = amounts[labels] / amounts[amounts > 0].mean()
        costs = known.kind.svm_cost * worth**2 / shares
        # With far more features than passages every margin is met, so costs alone leave the author with the most
        # text ahead. Asking a wider margin of those with little text evens that out.
        margins = worth * np.maximum(shares, 0.1) ** (0 if known.kind.frequency_is_evidence else -_MARGIN_POWER)
        if len(known.tokens.characters) > _MOST_CHARACTERS_HELD:
            blocks, sweeps = cls._blocks(known, rows, sweeps), 1
        else:
            blocks = [Block.of(known.of(cls.views), rows)]
        return Svm.train(blocks, labels, known.authors, costs=costs, margins=margins, sweeps=sweeps)

    @classmethod
    def _blocks(cls, known: Known, rows: Array, passes: int) -> Iterable[Block]:
        """Random parts of the rows, which are described anew in each pass."""
        random, parts = np.random.default_rng(0), len(known.split(rows))
        for _ in range(passes):
            for texts in map(np.sort, np.array_split(random.permutation(len(rows)), parts)):
                yield Block(*known.rows_of(cls.views, rows[texts]), texts)

    @classmethod
    def _profiles(cls, known: Known, rows: Array) -> Profiles:
        random, labels = np.random.default_rng(0), known.labels[rows]
        # Some authors' rows, with at most so many of each, to see how one author's texts vary.
        shuffled = random.permutation(len(rows))
        shuffled = shuffled[np.argsort(random.permutation(known.authors)[labels[shuffled]], kind="stable")]
        _, firsts, authors = np.unique(labels[shuffled], return_index=True, return_inverse=True)
        sample = rows[shuffled[np.arange(len(rows)) - firsts[authors] < _SAMPLED_AN_AUTHOR][:_SAMPLED]]
        vectors, places = known.rows_of(cls.views, sample)
        width, directions = vectors.shape[1], Directions.within_authors(vectors[places], known.labels[sample])
        del vectors
        own = ((matrix, places) for matrix, places, _ in known.by_author(cls.views, rows))
        profiles = Profiles.of(own, width, directions)
        cohort = random.permutation(rows)[:_COHORT]
        profiles.standardise(*known.rows_of(cls.views, cohort), known.labels[cohort])
        return profiles

    def score(self, batch: Batch, units: Units) -> Array:
        scores = [self.model.scores(*batch.rows_of(self.views, rows)) for rows in batch.split(units.rows)]
        return units.mean(batch, np.vstack(scores))

    def contributions(self, traced: Traced, pair: Pair) -> Array:
        """An n-gram's term is shared equally among its occurrences in the passage."""
        batch, total = traced.batch, np.zeros(len(traced.texts.ids))
        vectors, views = batch.of(self.views), batch.learned(Views)
        distinct, places = np.unique(vectors.indices, return_inverse=True)
        weights = np.subtract(*(self.model.column(side, distinct) for side in pair))
        terms = vectors.data * unit_of(vectors) * weights[places]
        terms *= np.repeat(traced.shares, np.diff(vectors.indptr))
        by_column = np.zeros(vectors.shape[1] + 1)  # The last stays 0, for the n-grams that have no column.
        for view, columns, first in zip(VIEWS, views.columns, views.column_bounds, strict=False):
            if first >= vectors.shape[1]:
                break
            ngrams, (stream, tokens) = batch.learned(view).ngrams, traced.stream(view)
            longest = ngrams.longest(stream)
            counts, values, spread = batch.of(view), np.zeros(len(ngrams)), []
            for row, (start, end) in enumerate(pairwise(stream.bounds)):
                by_column[vectors.indices[_row(vectors, row)]] = terms[_row(vectors, row)]
                found = counts.indices[_row(counts, row)]
                values[found] = by_column[columns[found]] / counts.data[_row(counts, row)]
                spread.append(ngrams.spread(values, longest[start:end]))
            total += traced.by_token(tokens, np.concatenate(spread))
        return total

    def reported(self, scores: Array, biases: Array, words: Array) -> dict[str, Array]:
        return {f"{self.name}_score": scores - biases}


class Style(Linear):
    name, label = "style", "Style alone"
    views = StyleViews


def _row(matrix: csr_array, row: int) -> slice:
    return slice(matrix.indptr[row], matrix.indptr[row + 1])
