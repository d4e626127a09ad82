"""Each passage's log probability a character under the authors' trigram models."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Self

import kenlm
import numpy as np

from ..numeric.arrays import bounds_of, in_ranges
from ..numeric.kernel import Array
from ..numeric.kneser_ney import Estimate, Estimator, LinearisedModels
from ..numeric.ngrams import Ngrams
from . import kenlm_models
from .batch import Batch, Feature, Labelled
from .counts import Characters, Counts

ORDER = 3
_PANEL = 64
_KENLM_MODELS_KEPT = 256


def authors_models(known: Labelled, counts: type[Counts], order: int, rows: Array) -> LinearisedModels:
    """A model for each author, from these passages."""
    ngrams = known.learned(counts).ngrams
    with known.alone():
        estimator = Estimator(ngrams, order)
        estimates = (estimator.estimate(matrix, places) for matrix, places, _ in known.by_author(counts, rows))
        return LinearisedModels.of(estimates, len(ngrams), compact=known.crowded)


def mean_log_probabilities(batch: Batch, counts: type[Counts], models: LinearisedModels, rows: Array) -> Array:
    """Of a symbol, by row and author."""
    predicted = counts.sizes(batch) + 1
    logs = [
        models.log_probabilities(*batch.rows_of(counts, part), predicted[part]) / predicted[part, None]
        for part in batch.split(rows)
    ]
    return np.vstack(logs)


@dataclass(eq=False)
class Trigrams(Feature[Array]):
    """A known passage is scored by models that have not seen its fold.

    The columns are all the authors or, in a crowd, a panel of them, which keeps the table from growing as their square.
    """

    models: LinearisedModels
    vocabulary: int
    characters: Array
    character_bounds: Array
    labels: Array
    """With the characters and their bounds, the known passages, from which KenLM's models are made when needed."""

    @classmethod
    def learn(cls, known: Labelled) -> tuple[Self, Array]:
        ngrams, labels = known.learned(Characters).ngrams, known.labels[: known.size]
        panel = np.arange(_PANEL) * known.authors // _PANEL if known.crowded else np.arange(known.authors)
        estimator, folds = Estimator(ngrams, ORDER), np.union1d(known.folds, [-1])
        without: list[list[Estimate]] = [[] for _ in folds]
        for counts, places, rows in known.by_author(Characters, np.flatnonzero(np.isin(labels, panel)), panel):
            for fold, estimates in zip(folds, without, strict=True):
                estimates.append(estimator.estimate(counts, places[(known.folds[rows] != fold) | (fold < 0)]))
        models = [LinearisedModels.of(without.pop(0), len(ngrams)) for _ in folds]
        scores = np.empty((len(known.tokens), len(panel)), np.float32)
        for fold, unseeing in zip(folds, models, strict=True):
            rows = np.flatnonzero(known.folds == fold)
            scores[rows] = mean_log_probabilities(known, Characters, unseeing, rows)
        passages = known.tokens.characters, known.tokens.character_bounds, labels
        return cls(models[0], estimator.vocabulary, *passages), scores

    def describe(self, batch: Batch) -> Array:
        return mean_log_probabilities(batch, Characters, self.models, np.arange(len(batch.tokens)))

    def kenlm_model(self, author: int) -> kenlm.Model:
        if len(self._kenlm_models) >= _KENLM_MODELS_KEPT and author not in self._kenlm_models:
            self._kenlm_models.clear()
        with self._locks[author]:  # Or two threads would make the same model.
            model = self._kenlm_models.get(author)
            if model is None:
                model = self._kenlm_models[author] = kenlm_models.load(self._arpa(author))
        return model

    @cached_property
    def _kenlm_models(self) -> dict[int, kenlm.Model]:
        return {}

    @cached_property
    def _locks(self) -> dict[int, Lock]:
        return defaultdict(Lock)

    def _arpa(self, author: int) -> str:
        rows = np.flatnonzero(self.labels == author)
        starts, ends = self.character_bounds[rows], self.character_bounds[rows + 1]
        ngrams, counts = Ngrams.learn(in_ranges(self.characters, starts, ends), bounds_of(ends - starts), ORDER)
        estimate = Estimator(ngrams, ORDER, self.vocabulary).estimate(counts, np.arange(len(rows)))
        return kenlm_models.arpa(ngrams, estimate, ORDER)
